"""Single cells: told from bulk samples by their values, and never by how these are stored."""

from typing import Any

import numpy as np

from genesel.core.matrix import Matrix, glimpse
from genesel.core.scales import is_linear

FEWEST_CELLS = 200
FEWEST_ZEROS = 0.25  # as a share of all values
SHALLOW = 4  # the median of the counts above 0; in bulk samples it is tens or hundreds
DROPOUT = 0.45  # the chance that a gene seen in one cell is missed in another
LARGEST_LOG = 20
DEPTH = 1e4  # a cell's counts are scaled to this total, as is usual


def looks_like_cells(matrix: Matrix) -> bool:
    """Many samples with many zeros, and either tiny counts or genes that come and go."""
    if matrix.shape[0] < FEWEST_CELLS:
        return False
    X = glimpse(matrix, 200, 4000)
    positive = X[X > 0]
    # Genotypes and flags have only a few levels, and no cell has gaps or values below 0.
    if not (X >= 0).all() or np.mean(X == 0) < FEWEST_ZEROS or len(np.unique(positive)) < 4:
        return False
    seen = np.mean(X > 0, axis=0)
    shallow = are_whole(positive) and np.median(positive) <= SHALLOW
    return bool(shallow or 1 - seen @ seen / seen.sum() >= DROPOUT)


def are_logged(cells: Matrix) -> bool:
    """Whether these are log(1 + normalised counts), as scanpy and Seurat leave them."""
    X = glimpse(cells, 200, 4000)
    return not (are_whole(X) or is_linear(X) or X.max() > LARGEST_LOG)


def as_sparse(block: Any) -> Any:
    """One form for rows that are in memory: a `csr_array` of float64, sorted, with no stored 0."""
    from scipy.sparse import csr_array

    rows = csr_array(block, dtype=np.float64)
    if not (rows.has_canonical_format and rows.data.all()):
        rows = rows.copy()
        rows.sum_duplicates()
        rows.eliminate_zeros()
    return rows


def at_one_depth(cells: Any, logged: bool) -> Any:
    """Counts per 10,000, from and to a `csr_array`."""
    counts = _holding(cells, np.expm1(cells.data)) if logged else cells
    totals = np.repeat(counts.sum(axis=1), np.diff(counts.indptr))
    return _holding(cells, counts.data * DEPTH / totals)


def logs_of(cells: Any) -> Any:
    return _holding(cells, np.log1p(cells.data))


def are_whole(values: np.ndarray) -> bool:
    return bool((values == values.round()).all())


def _holding(cells: Any, values: np.ndarray) -> Any:
    return type(cells)((values, cells.indices, cells.indptr), shape=cells.shape)
