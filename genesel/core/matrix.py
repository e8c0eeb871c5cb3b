"""Expression values, samples by genes: dense, sparse, or still in their file.

Code that may meet a large table takes it in blocks of rows, and never asks for all of it dense.
"""

from collections.abc import Iterator
from typing import Any, Protocol

import numpy as np

from genesel.kernels.arrays import Floats, Ints

BLOCK_VALUES = 2**24  # zeros included


class Matrix(Protocol):
    """A float64 array in C order, SciPy's `csr_array`, or a view of a file that gives those.

    NaN is missing, and nothing is infinite. A sparse matrix has no gaps.
    """

    @property
    def shape(self) -> tuple[int, ...]: ...

    def __getitem__(self, rows: Any, /) -> Any:
        """These rows, a slice or ascending numbers, in memory."""


def row_blocks(matrix: Matrix) -> Iterator[slice]:
    n_rows, n_columns = matrix.shape
    height = max(1, BLOCK_VALUES // max(n_columns, 1))
    return (slice(start, min(start + height, n_rows)) for start in range(0, n_rows, height))


def dense(block: Any, columns: Ints | None = None) -> Floats:
    """Columns of rows that are in memory. An array is not copied if they are all of it."""
    whole = columns is None or (len(columns) == block.shape[1] and (np.diff(columns) > 0).all())
    if isinstance(block, np.ndarray):
        return block if whole else block.take(columns, axis=1)  # type: ignore[arg-type]
    return (block if whole else block[:, columns]).astype(np.float64).toarray()


def row_sums(block: Any) -> Floats:
    """Of the values that are present."""
    if not isinstance(block, np.ndarray):
        return block.sum(axis=1, dtype=np.float64)
    sums = block.sum(axis=1)
    gaps = np.isnan(sums)
    sums[gaps] = np.nansum(block[gaps], axis=1)
    return sums


def means(X: Floats) -> Floats:
    """Each column's, of the values that are present; 0 for one without any."""
    return np.nansum(X, axis=0) / np.maximum(np.count_nonzero(~np.isnan(X), axis=0), 1)


def has_gaps(block: Any) -> bool:
    return isinstance(block, np.ndarray) and bool(np.isnan(block.sum()))


def evenly(count: int, most: int) -> Ints:
    """At most so many of `count` positions, evenly spread."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.int64)


def glimpse(matrix: Matrix, most_rows: int, most_columns: int) -> Floats:
    """Rows and columns from all over the table: enough to tell what it holds."""
    n_rows, n_columns = matrix.shape
    rows = slice(None) if n_rows <= most_rows else evenly(n_rows, most_rows)
    return dense(matrix[rows], evenly(n_columns, most_columns))
