"""Some rows and columns of a matrix, without reading one that is still in its file."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from genesel.core.matrix import Matrix
from genesel.kernels.arrays import Ints, Mask


def part(matrix: Any, rows: Mask, columns: Mask) -> Matrix:
    """Of an array, a sparse matrix or a view of a file. Nothing is copied if it is all of it."""
    if rows.all() and columns.all():
        return matrix
    if isinstance(matrix, np.ndarray):
        return np.compress(columns, matrix if rows.all() else matrix[rows], axis=1)
    return _Part(matrix, np.flatnonzero(rows), np.flatnonzero(columns))


@dataclass(frozen=True, eq=False)
class _Part:
    whole: Matrix
    rows: Ints
    columns: Ints

    @property
    def shape(self) -> tuple[int, ...]:
        return len(self.rows), len(self.columns)

    def __getitem__(self, rows: Any, /) -> Any:
        block = self.whole[self.rows[rows]]
        return block if len(self.columns) == block.shape[1] else block[:, self.columns]
