"""Gaps that go with the outcome. A pile of filled values would mark one class in every gene."""

import numpy as np

from genesel.core.balance import class_weights
from genesel.core.matrix import has_gaps
from genesel.kernels.arrays import Floats, Ints

UNEVEN = 0.05  # between the shares of missing values in two bands of the outcome


def without_telling_gaps(X: Floats, bands: Ints, cohorts: Ints | None = None) -> Floats:
    """In a cohort whose gaps go with the outcome, each gets one of its gene's values at random."""
    if not has_gaps(X):
        return X
    X, parts = X.copy(), np.zeros_like(bands) if cohorts is None else cohorts
    for rows in parts == np.unique(parts)[:, None]:
        own, gaps = X[rows], np.isnan(X[rows])
        shares = np.bincount(bands[rows], class_weights(bands[rows]) * gaps.mean(axis=1))
        if np.ptp(shares[np.unique(bands[rows])]) >= UNEVEN:
            places = np.random.default_rng(0).random(own.shape) * (~gaps).sum(axis=0)
            drawn = np.take_along_axis(np.sort(own, axis=0), places.astype(np.int64), axis=0)
            X[rows] = np.where(gaps, drawn, own)
    return X
