"""Weights under which every class counts alike, and replicates count as one sample."""

import numpy as np

from genesel.core.matrix import evenly
from genesel.kernels.arrays import Floats, Ints

_WITNESSES = 100  # genes that show how alike the rows of a group are


def class_weights(y: Ints, shares: Floats | None = None) -> Floats:
    """A weight for each row. Those of a class sum to 1, in proportion to the rows' shares."""
    return (1 if shares is None else shares) / np.bincount(y, shares)[y]


def balanced_weights(y: Ints, groups: Ints, likeness: float = 1.0) -> Floats:
    """A weight for each row. They sum to the number of independent samples."""
    shares = sample_shares(y, groups, likeness)
    weights = class_weights(y, shares)
    return weights * (shares.sum() / weights.sum())


def sample_shares(y: Ints, groups: Ints, likeness: float = 1.0) -> Floats:
    """Each row's worth in independent samples, if rows of one group and class correlate so much.

    At 1 they share one sample, and at 0 each is one.
    """
    if _all_apart(groups):
        return np.ones(len(y))
    sample, copies = _samples(y, groups)
    return 1 / (1 + (copies[sample] - 1) * likeness)


def groups_by_class(y: Ints, groups: Ints, n_classes: int) -> Ints:
    """The independent samples of each class."""
    return np.bincount(np.unique(groups * n_classes + y) % n_classes, minlength=n_classes)


def likeness_in_groups(X: Floats, y: Ints, groups: Ints) -> float:
    """The correlation between rows of one group and class, on average over groups and genes."""
    if _all_apart(groups) or not X.shape[1]:
        return 1.0
    sample, copies = _samples(y, groups)
    if len(copies) == len(y):
        return 1.0
    values, m = X.take(evenly(X.shape[1], _WITNESSES), axis=1), copies[sample]
    values = values - values[0]  # so that a constant gene is exactly 0
    in_groups = (m > 1) / np.maximum(m - 1, 1) / np.count_nonzero(copies > 1)
    in_group = in_groups @ _squared_deviations(values, sample, 1 / m)
    in_class = (1 / m / len(copies)) @ _squared_deviations(values, y, 1 / m)
    varying = in_class > 1e-20 * np.square(values).max(axis=0)
    return max(0.0, 1 - np.mean(in_group[varying] / in_class[varying])) if varying.any() else 1.0


def _all_apart(groups: Ints) -> bool:
    return np.bincount(groups).max(initial=0) <= 1


def _samples(y: Ints, groups: Ints) -> tuple[Ints, Ints]:
    """A number for each row's group and class, and how many rows have each number."""
    return np.unique(groups * (y.max() + 1) + y, return_inverse=True, return_counts=True)[1:]


def _squared_deviations(values: Floats, parts: Ints, shares: Floats) -> Floats:
    weights = class_weights(parts, shares)
    means = np.column_stack([np.bincount(parts, weights * gene) for gene in values.T])
    return np.square(values - means[parts])
