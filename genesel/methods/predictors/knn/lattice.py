"""Expression values as whole numbers, on which adding and removing a gene is exact."""

import math

import numpy as np

from genesel.kernels.arrays import Floats, Ints
from genesel.kernels.jit import inline, kernel

_EXACT = 1e-4  # of a step: a smaller rounding is only the float's distance from its decimal


@kernel
def to_lattice(X: Floats, padded: int, shift: int) -> tuple[Ints, float]:
    """Genes by samples, padded with the last sample, and the most that a difference is off.

    Lattice points are multiples of 2**shift around 0, and no distance over all genes exceeds 2**30.
    After the last gene comes a blank one, which changes no distance.
    """
    n, n_genes = X.shape
    low, high = np.empty(n_genes), np.empty(n_genes)
    for gene in range(n_genes):
        low[gene] = high[gene] = X[0, gene]
    for row in range(n):
        for gene in range(n_genes):
            low[gene] = min(low[gene], X[row, gene])
            high[gene] = max(high[gene], X[row, gene])
    diameter = 0.0
    for gene in range(n_genes):
        diameter = math.hypot(diameter, high[gene] - low[gene])
    scale = _steps_per_unit(2.0 ** (30 - shift) / diameter) if diameter else 1.0

    middle = np.empty(n_genes, np.int64)
    for gene in range(n_genes):
        middle[gene] = int((high[gene] - low[gene]) * scale / 2)
    lattice, rounding = np.empty((n_genes + 1, padded), np.int64), 0.0
    for column in range(padded):
        lattice[n_genes, column] = 0
        for gene in range(n_genes):
            steps = (X[min(column, n - 1), gene] - low[gene]) * scale
            lattice[gene, column] = (int(steps + 0.5) - middle[gene]) << shift
            # Only a value that is no step at all may vanish.
            off = abs(steps - int(steps + 0.5)) if steps == 0 or steps > 0.5 else 0.5
            rounding = max(rounding, off)
    return lattice, 0.0 if rounding < _EXACT else 2.0**shift


@inline
def _steps_per_unit(most: float) -> float:
    """As many as fit, of a kind that holds whole numbers and short decimals exactly."""
    scale = 10.0 ** math.floor(math.log10(most))
    while 2 * scale <= most:
        scale *= 2
    return scale
