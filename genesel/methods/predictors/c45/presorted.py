"""The samples as the kernels read them: each gene's values sorted once, and classes as bits."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genesel.core.errors import InputError
from genesel.core.training import Training
from genesel.kernels.arrays import Floats, Ints
from genesel.kernels.jit import compact_inline, compact_kernel
from genesel.kernels.memory import aligned
from genesel.kernels.subsets import Bits, lowest, pack, padded, popcount
from genesel.kernels.vectors import at
from genesel.settings.classifiers import C45

EPSILON = 1e-6  # J48 takes closer numbers for equal
GAP = 1e-5  # and cuts only between values that are further apart than this

Keys = NDArray[np.uint32]
Grades = NDArray[np.unsignedinteger]

_GENES_AT_ONCE = 256


class ClassRows(NamedTuple):
    """Rows stand class by class, so a class has only a few words of a set of rows."""

    rows: Bits
    of_row: Ints


class Presorted(NamedTuple):
    """A set of rows is `Bits`, like a set of genes.

    J48 cuts only between values more than GAP apart. Whole numbers tell that in two ways:
    - A value's *reach* is the first rank that lies so far above it.
    - Two values' *grades* differ by `spacing` or more if they are so far apart. Grades take half
      the bits, but fail for a *chained* gene: one with a long run of values, each near the next.

    If GAP were 1 and spacing 10:   value  0  0.5   2   9
                                    rank   0   1    2   3
                                    reach  2   2    3   4
                                    grade  0   0   10  20
    """

    X: Floats
    origin: Ints  # each row's place in X
    classes: ClassRows
    order: NDArray[np.uint16]  # genes by ranks: the row that has that rank
    ranks: NDArray[np.uint16]  # genes by rows
    keys: Keys  # rows by genes: the rank, and in the low `rank_bits` the reach
    rank_bits: int
    grades: Grades  # rows by genes
    spacing: int
    chained: Bits  # genes with so tangled a chain of close values that their grades are wrong


def presort(data: Training) -> Presorted:
    n_rows, n_genes = data.X.shape
    if n_rows > C45.most_samples:
        raise InputError(
            f"C4.5 takes at most {C45.most_samples:,} samples, and there are {n_rows:,}. "
            "Use fewer samples or another classifier."
        )
    X = np.ascontiguousarray(data.X, np.float64).view()
    X.flags.writeable = False  # one signature for the kernels, whatever the caller's array
    origin = data.y.argsort(kind="stable")
    classes = _classes(data.y[origin], data.n_classes)
    order = np.empty((n_genes, n_rows), np.uint16)
    ranks = np.zeros((n_genes, padded(n_rows)), np.uint16)
    keys = aligned((n_rows, padded(n_genes)), np.uint32)
    keys[:, n_genes:] = 1  # rank 0 and reach 1: a gene without a cut
    rank_bits = max(8, n_rows.bit_length())  # fewer would only refine the fixed point past float64
    grades = aligned(keys.shape, np.uint8 if n_rows < 256 else np.uint16)
    spacing = np.iinfo(grades.dtype).max // n_rows
    chained = np.zeros(n_genes, np.bool_)
    for first in range(0, n_genes, _GENES_AT_ONCE):
        genes = slice(first, min(first + _GENES_AT_ONCE, n_genes))
        values = X[origin, genes].T.copy()
        order[genes] = values.argsort()
        new_keys, new_grades = np.empty((2, *values.shape), np.uint32)
        _rank(
            values,
            order[genes],
            ranks[genes],
            new_keys,
            new_grades,
            chained[genes],
            rank_bits,
            spacing,
        )
        keys[:, genes], grades[:, genes] = new_keys.T, new_grades.T
    chained_bits = pack(chained.nonzero()[0], n_genes)
    return Presorted(
        X, origin, classes, order, ranks, keys, rank_bits, grades, spacing, chained_bits
    )


def _classes(y: Ints, n_classes: int) -> ClassRows:
    rows = np.array([pack((y == k).nonzero()[0], len(y)) for k in range(n_classes)])
    return ClassRows(rows, y.astype(np.int64))


@compact_kernel
def _rank(
    values: Floats,
    order: NDArray,
    ranks: NDArray,
    keys: Keys,
    grades: Grades,
    chained: NDArray,
    rank_bits: int,
    spacing: int,
) -> None:
    n_genes, n_rows = values.shape
    for gene in range(n_genes):
        rows, value, graded = order[gene], values[gene], grades[gene]
        reach = far = 0  # `far` values lie more than GAP below this one
        grade = -1
        for rank in range(n_rows):
            row = rows[rank]
            grade += reach < n_rows and value[rows[reach]] <= value[row] + GAP
            while reach < n_rows and value[rows[reach]] <= value[row] + GAP:
                reach += 1
            while value[rows[far]] + GAP < value[row]:
                grade = max(grade, graded[rows[far]] + spacing)
                far += 1
            ranks[gene, row], keys[gene, row], graded[row] = rank, rank << rank_bits | reach, grade
            chained[gene] |= grade - graded[rows[far]] >= spacing


@compact_inline
def of_class(classes: ClassRows, k: int, rows: Bits) -> int:
    count = 0
    for i in range(len(rows)):
        count += popcount(rows[i] & classes.rows[k, i])
    return count


@compact_inline
def majority(classes: ClassRows, rows: Bits) -> tuple[int, int, int]:
    """The rows' first most frequent class, their number, and how many are of other classes."""
    label = most = n = count = last = 0
    for i in range(len(rows)):
        word = rows[i]
        n += popcount(word)
        while word:
            k = at(classes.of_row, 64 * i + lowest(word))
            of_k = word & at(classes.rows, k * len(rows) + i)
            count, last, word = popcount(of_k) + (count if k == last else 0), k, word ^ of_k
            label, most = k if count > most else label, max(count, most)
    return label, n, n - most
