"""The training rows of one split: all that ranking, search and classifiers may see."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


def take_columns(table: Floats, columns: Ints) -> Floats:
    """The table itself if that is what the columns amount to, which spares a large copy."""
    whole = len(columns) == table.shape[1] and (np.diff(columns) > 0).all()
    return table if whole else table.take(columns, axis=1)


@dataclass(frozen=True)
class Training:
    X: Floats  # samples by genes, C order, finite; never written to
    y: Ints  # 0 .. n_classes - 1; a class may be absent from an inner fold
    groups: Ints  # rows with one number belong together, and never test each other
    n_classes: int

    def rows(self, rows: NDArray) -> Training:
        return Training(self.X[rows], self.y[rows], self.groups[rows], self.n_classes)

    def columns(self, columns: Ints) -> Training:
        return Training(take_columns(self.X, columns), self.y, self.groups, self.n_classes)
