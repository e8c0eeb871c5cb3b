"""From logits to probabilities."""

import numpy as np

from genesel.kernels.arrays import Floats


def softmax(logits: Floats, axis: int = -1) -> Floats:
    odds = logits - logits.max(axis=axis, keepdims=True)
    np.exp(odds, out=odds)
    odds /= odds.sum(axis=axis, keepdims=True)
    return odds


def expit(log_odds: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-log_odds))


def logit(shares: Floats | float) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(shares) - np.log1p(-shares)
