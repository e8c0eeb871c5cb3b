"""The samples as the kernels read them: each gene's values sorted once, and classes as bits."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genesel.errors import InputError
from genesel.kernels.jit_compact import inline, kernel
from genesel.kernels.subsets import Bits, pack, popcount
from genesel.training import Floats, Ints, Training

EPSILON = 1e-6  # J48 takes closer numbers for equal
GAP = 1e-5  # and cuts only between values that are further apart than this
MOST_SAMPLES = 2**16 - 1

Keys = NDArray[np.uint32]

_GENES_AT_ONCE = 256


class Samples(NamedTuple):
    """A set of rows is `Bits`, like a set of genes.

    A value's reach is the first rank that lies more than GAP above it.
    """

    X: Floats
    classes: Bits  # the rows of each class
    order: NDArray[np.uint16]  # genes by ranks: the row that has that rank
    ranks: NDArray[np.uint16]  # genes by rows
    keys: Keys  # rows by genes: the rank, and in the low `rank_bits` the reach
    rank_bits: int
    chained: Ints  # genes with a run of close values whose ends are not close


def prepare(data: Training) -> Samples:
    n_rows, n_genes = data.X.shape
    if n_rows > MOST_SAMPLES:
        raise InputError(
            f"C4.5 takes at most {MOST_SAMPLES:,} samples, and there are {n_rows:,}. "
            "Use fewer samples or another classifier."
        )
    X = np.ascontiguousarray(data.X, np.float64).view()
    X.flags.writeable = False  # one signature for the kernels, whatever the caller's array
    classes = np.array([pack((data.y == k).nonzero()[0], n_rows) for k in range(data.n_classes)])
    order = np.empty((n_genes, n_rows), np.uint16)
    ranks = np.zeros((n_genes, padded(n_rows)), np.uint16)
    keys = aligned((n_rows, padded(n_genes)), np.uint32)
    keys[:, n_genes:] = 1  # rank 0 and reach 1: a gene without a cut
    rank_bits = max(8, n_rows.bit_length())  # fewer would only refine the fixed point past float64
    chained = np.zeros(n_genes, np.bool_)
    for first in range(0, n_genes, _GENES_AT_ONCE):
        genes = slice(first, min(first + _GENES_AT_ONCE, n_genes))
        values = X[:, genes].T.copy()
        order[genes] = values.argsort()
        reaches = np.empty(values.shape, np.uint32)
        _rank(values, order[genes], ranks[genes], reaches, chained[genes])
        keys[:, genes] = (ranks[genes, :n_rows].astype(np.uint32) << rank_bits | reaches).T
    return Samples(X, classes, order, ranks, keys, rank_bits, chained.nonzero()[0].copy())


def padded(n_genes: int) -> int:
    """Room for whole words of genes."""
    return -(-n_genes // 64) * 64


def aligned(shape: tuple[int, ...], dtype: type) -> NDArray:
    """Zeros that start on a cache line, where vectors load and store fastest."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    memory = np.zeros(size + 64, np.uint8)
    return memory[-memory.ctypes.data % 64 :][:size].view(dtype).reshape(shape)


@kernel
def _rank(
    values: Floats, order: NDArray, ranks: NDArray, reaches: NDArray, chained: NDArray
) -> None:
    n_genes, n_rows = values.shape
    for gene in range(n_genes):
        reach = 0
        for rank in range(n_rows):
            row = order[gene, rank]
            close_to_last = reach > rank
            while reach < n_rows and values[gene, order[gene, reach]] <= values[gene, row] + GAP:
                chained[gene] |= close_to_last
                reach += 1
            ranks[gene, row], reaches[gene, row] = rank, reach


@inline
def shared(rows: Bits, others: Bits) -> int:
    count = 0
    for i in range(len(rows)):
        count += popcount(rows[i] & others[i])
    return count


@inline
def majority(classes: Bits, rows: Bits) -> tuple[int, int, int]:
    """The rows' first most frequent class, their number, and how many are of other classes."""
    label = most = n = 0
    for k in range(len(classes)):
        count = shared(rows, classes[k])
        n += count
        if count > most:
            label, most = k, count
    return label, n, n - most
