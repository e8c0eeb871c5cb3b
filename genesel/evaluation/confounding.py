"""How far something other than the genes goes together with the outcome."""

from typing import NamedTuple

import numpy as np

from genesel.kernels.arrays import Floats, Ints


class Association(NamedTuple):
    strength: float  # Cramér's V, less its bias (Bergsma): 0 is none, 1 that one gives the other
    chi_squared: float = 0
    freedom: int = 1

    @property
    def p_value(self) -> float:
        from scipy.special import chdtrc

        return float(chdtrc(self.freedom, self.chi_squared))


def association(first: np.ndarray, second: np.ndarray) -> Association:
    """Of two ways to sort the same samples into kinds."""
    (_, rows, row_sizes), (_, columns, column_sizes) = (
        np.unique(kinds, return_inverse=True, return_counts=True) for kinds in (first, second)
    )
    n, shape = len(rows), np.array([len(row_sizes), len(column_sizes)])
    if shape.min() < 2 or shape.max() >= n:
        return Association(0)
    cells, counts = np.unique(rows * shape[1] + columns, return_counts=True)
    margins = row_sizes[cells // shape[1]] * column_sizes[cells % shape[1]]
    phi, freedom = max((counts**2 / margins).sum() - 1, 0), (shape - 1).prod()
    most = (shape - 1 - (shape - 1) ** 2 / (n - 1)).min()
    strength = np.sqrt(np.clip((phi - freedom / (n - 1)) / most, 0, 1))
    return Association(float(strength), n * phi, freedom)


def quartiles(values: Floats) -> Ints:
    return np.searchsorted(np.quantile(values, [0.25, 0.5, 0.75]), values)
