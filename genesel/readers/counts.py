"""Telling raw read counts from other expression values."""

import numpy as np
from numpy.typing import ArrayLike

FEWEST_GENES = 200  # the total of a small panel measures biology, not depth
FEWEST_ZEROS = 0.1


def looks_like_counts(values: ArrayLike) -> bool:
    """Whether a samples-by-genes table holds non-negative whole numbers with many zeros."""
    table = np.asarray(values)
    if table.ndim != 2 or table.shape[1] < FEWEST_GENES:
        return False
    # Row by row: most tables fail at once, and none is copied whole.
    if any(np.any((row < 0) | (np.floor(row) < row)) for row in table):
        return False
    zeros, positives = np.count_nonzero(table == 0), np.count_nonzero(table > 0)
    if not positives or zeros < FEWEST_ZEROS * (zeros + positives):
        return False
    # Genes scaled to one range, like genotypes and flags, share their maximum.
    maxima = np.fmax.reduce(table, axis=0)
    expressed = maxima[maxima > 0]
    return bool(np.mean(expressed == expressed.max()) < 0.5)
