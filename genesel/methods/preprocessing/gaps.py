"""The training rows' gaps, filled so that being missing is no signal."""

import numpy as np

from genesel.core.balance import class_weights
from genesel.core.matrix import has_gaps
from genesel.kernels.arrays import Floats, Ints
from genesel.methods.preprocessing.steps import Filling, medians

UNEVEN = 0.05  # between the shares of missing values in two bands of the outcome


def without_gaps(X: Floats, bands: Ints) -> Floats:
    """A gap gets its gene's median or, if gaps go with the outcome, one of its values at random.

    A pile of medians in one class would mark that class in every gene.
    """
    if not has_gaps(X):
        return X
    gaps = np.isnan(X)
    shares = np.bincount(bands, class_weights(bands) * gaps.mean(axis=1))[np.unique(bands)]
    if np.ptp(shares) < UNEVEN:
        return Filling(medians(X))(X)
    places = np.random.default_rng(0).random(X.shape) * (len(X) - gaps.sum(axis=0))
    drawn = np.take_along_axis(np.sort(X, axis=0), places.astype(np.int64), axis=0)
    return np.where(gaps, np.nan_to_num(drawn), X)
