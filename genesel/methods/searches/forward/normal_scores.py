"""Genes as normal scores: only the order of the samples is left, so the scale is immaterial."""

from statistics import NormalDist

import numpy as np

from genesel.kernels.arrays import Floats, Ints
from genesel.kernels.jit import kernel
from genesel.kernels.ordering import sorted_keys
from genesel.kernels.vectors import at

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
            tied = at(shares, at(keys, start) & mask)
            stop = start + 1
            while stop < n and at(keys, stop) | mask == at(keys, start) | mask:
                tied += at(shares, at(keys, stop) & mask)
                stop += 1
            score = at(quantiles, int(min(max(below + tied / 2, margin), 1 - margin) * STEPS))
            while start < stop:
                out[np.uint64(at(keys, start) & mask)] = score  # unsigned, to spare a test
                start += 1
            below += tied
            mean += tied * score
            square += tied * score * score
        variance = square - mean * mean
        scale = variance**-0.5 if variance > 1e-12 else 0.0
        for row in range(n):
            out[row] = (out[row] - mean) * scale
