"""Weights under which every class counts alike, and a group's rows count as one sample."""

import numpy as np

from genesel.training import Floats, Ints


def balanced_weights(y: Ints, groups: Ints) -> Floats:
    """A weight for each row. They sum to the number of independent samples."""
    _, sample, copies = np.unique(
        groups * (y.max() + 1) + y, return_inverse=True, return_counts=True
    )
    share = 1 / copies[sample]
    weights = share / np.bincount(y, share)[y]
    return weights * (len(copies) / weights.sum())
