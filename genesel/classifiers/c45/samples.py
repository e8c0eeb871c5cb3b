"""The samples as the kernels read them: each gene's values sorted once, and classes as bits."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genesel.errors import InputError
from genesel.kernels.jit import inline, kernel
from genesel.kernels.subsets import Bits, pack, popcount
from genesel.training import Floats, Ints, Training

EPSILON = 1e-6  # J48 takes closer numbers for equal
GAP = 1e-5  # and cuts only between values that are further apart than this
MOST_SAMPLES = 2**16 - 1

Keys = NDArray[np.uint32]

_GENES_AT_ONCE = 256


class Samples(NamedTuple):
    """A set of rows is `Bits`, like a set of genes."""

    X: Floats
    classes: Bits  # the rows of each class
    order: NDArray[np.uint16]  # genes by ranks: the row that has that rank
    # Rows by genes: the value's rank, then its reach, the first rank more than GAP above it.
    keys: Keys
    rank_bits: int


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
    keys = aligned((n_rows, padded(n_genes)), np.uint32)
    keys[:, n_genes:] = 1  # rank 0 and reach 1: a gene without a cut
    rank_bits = max(8, n_rows.bit_length())
    for first in range(0, n_genes, _GENES_AT_ONCE):
        values = X[:, first : first + _GENES_AT_ONCE].T.copy()
        ranked = values.argsort()
        order[first : first + _GENES_AT_ONCE] = ranked
        keys[:, first : first + len(values)] = _keys(values, ranked, rank_bits).T
    return Samples(X, classes, order, keys, rank_bits)


def padded(n_genes: int) -> int:
    """Room for whole words of genes."""
    return -(-n_genes // 64) * 64


def aligned(shape: tuple[int, ...], dtype: type) -> NDArray:
    """Zeros that start on a cache line, where vectors load and store fastest."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    memory = np.zeros(size + 64, np.uint8)
    return memory[-memory.ctypes.data % 64 :][:size].view(dtype).reshape(shape)


@kernel
def _keys(values: Floats, ranked: Ints, rank_bits: int) -> Keys:
    keys = np.empty(values.shape, np.uint32)
    n_genes, n_rows = values.shape
    for gene in range(n_genes):
        reach = 0
        for rank in range(n_rows):
            row = ranked[gene, rank]
            while reach < n_rows and values[gene, ranked[gene, reach]] <= values[gene, row] + GAP:
                reach += 1
            keys[gene, row] = rank << rank_bits | reach
    return keys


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
