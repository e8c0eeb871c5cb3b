"""Weights under which every class counts alike, and a group's rows count as one sample."""

import numpy as np

from genesel.kernels.arrays import Floats, Ints


def balanced_weights(y: Ints, groups: Ints) -> Floats:
    """A weight for each row. They sum to the number of independent samples."""
    shares = sample_shares(y, groups)
    weights = shares / np.bincount(y, shares)[y]
    return weights * (shares.sum() / weights.sum())


def sample_shares(y: Ints, groups: Ints) -> Floats:
    """Each row's share of its sample: the rows of one group and class share 1."""
    _, sample, copies = np.unique(
        groups * (y.max() + 1) + y, return_inverse=True, return_counts=True
    )
    return 1 / copies[sample]
