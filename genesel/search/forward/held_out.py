"""How a path does on rows that were left out, and the size that follows from it."""

import numpy as np

from genesel.search.forward.separation import class_means
from genesel.training import Floats, Ints, Training


def credit_by_size(axes: Floats, y: Ints, weights: Floats) -> Floats:
    """Sizes by held-out rows: the probability that the path's first genes give the true class."""
    held = weights == 0
    means = class_means(axes, y, weights)
    distances = ((axes[:, None, held] - means.T[:, :, None]) ** 2).cumsum(axis=0)
    odds = np.exp((distances.min(axis=1, keepdims=True) - distances) / 2)
    truth = np.unique(y[~held])[:, None] == y[held]
    return (odds * truth).sum(axis=1) / odds.sum(axis=1)


def smallest_good(credit: Floats, weights: Floats, fewest: int) -> int:
    if fewest >= len(credit):
        return fewest
    shares = weights / weights.sum()
    credit = credit[fewest - 1 :]
    shortfall = credit[(credit @ shares).argmax()] - credit
    mean = shortfall @ shares
    error = np.sqrt((shortfall - mean[:, None]) ** 2 @ shares**2)
    return fewest + int((mean <= np.maximum(error, 0.005)).argmax())


def correct_when_left_out(axes: Floats, data: Training) -> int:
    """The rows that are nearest to their own class's mean, taken without their group."""
    group = np.unique(data.groups, return_inverse=True)[1]
    counts = np.zeros((group.max() + 1, data.n_classes, 1))
    sums = np.zeros((*counts.shape[:2], len(axes)))
    np.add.at(counts, (group, data.y), 1)
    np.add.at(sums, (group, data.y), axes.T)
    others = counts.sum(axis=0) - counts
    means = (sums.sum(axis=0) - sums) / np.maximum(others, 1)
    distances = ((axes.T[:, None] - means[group]) ** 2).sum(axis=2)
    present = others[group, :, 0] > 0
    nearest = np.where(present, distances, np.inf).argmin(axis=1)
    return int(((nearest == data.y) & present.any(axis=1)).sum())
