"""From logits to probabilities."""

import numpy as np

from genesel.kernels.arrays import Floats


def softmax(logits: Floats, axis: int = -1) -> Floats:
    odds = logits - logits.max(axis=axis, keepdims=True)
    np.exp(odds, out=odds)
    odds /= odds.sum(axis=axis, keepdims=True)
    return odds
