"""Genes as normal scores: only the order of the samples is left, so the scale is immaterial."""

from statistics import NormalDist

import numpy as np

from genesel.kernels.arrays import Floats, Ints
from genesel.kernels.jit import kernel
from genesel.kernels.ordering import sorted_keys

STEPS = 4095  # odd, so that the median is the middle of a step
_QUANTILES = np.array([NormalDist().inv_cdf((step + 0.5) / STEPS) for step in range(STEPS)])


def normal_scores(X: Floats, weights: Floats) -> Floats:
    """Genes by samples, each gene with mean 0 and variance 1 under the weights, or all 0.

    Ties share a score. A sample without weight is placed among the others, and does not move them.
    """
    keys, mask = sorted_keys(np.array(X.T, order="C"))
    scores = np.empty(keys.shape)
    _fill(scores, keys, mask, weights / weights.sum(), _QUANTILES)
    return scores


@kernel
def _fill(scores: Floats, all_keys: Ints, mask: int, shares: Floats, quantiles: Floats) -> None:
    n = len(shares)
    margin = 0.5 / n
    for gene in range(len(scores)):
        keys, out = all_keys[gene], scores[gene]
        below = mean = square = 0.0
        start = 0
        while start < n:
            tied = shares[keys[start] & mask]
            stop = start + 1
            while stop < n and keys[stop] | mask == keys[start] | mask:
                tied += shares[keys[stop] & mask]
                stop += 1
            score = quantiles[int(min(max(below + tied / 2, margin), 1 - margin) * STEPS)]
            for position in range(start, stop):
                out[keys[position] & mask] = score
            below += tied
            mean += tied * score
            square += tied * score * score
            start = stop
        variance = square - mean * mean
        scale = variance**-0.5 if variance > 1e-12 else 0.0
        for row in range(n):
            out[row] = (out[row] - mean) * scale
