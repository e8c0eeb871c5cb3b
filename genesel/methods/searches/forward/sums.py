"""Sums over parts of the rows, at a cost that does not grow with the number of parts."""

import numpy as np

from genesel.kernels.arrays import Floats, Ints
from genesel.kernels.jit import kernel


@kernel
def sums_by_part(scores: Floats, parts: Ints, weights: Floats, n_parts: int) -> Floats:
    """Parts by genes, from genes by rows."""
    sums = np.zeros((n_parts, len(scores)))
    for row in range(len(parts)):
        part, weight = sums[parts[row]], weights[row]
        for gene in range(len(scores)):
            part[gene] += weight * scores[gene, row]
    return sums


def class_means(scores: Floats, y: Ints, weights: Floats) -> Floats:
    """Classes by genes. A class without weight has 0."""
    totals = np.bincount(y, weights)
    return sums_by_part(scores, y, weights / np.maximum(totals, 1e-300)[y], len(totals))
