"""How a path does on rows that were left out."""

import numpy as np

from genesel.core.training import Training
from genesel.kernels.arrays import Floats, Ints
from genesel.methods.searches.forward.separation import averaging


def credit_by_size(axes: Floats, y: Ints, weights: Floats) -> Floats:
    """Sizes by held-out rows: the probability that the path's first genes give the true class."""
    held = weights == 0
    means = averaging(y, weights) @ axes.T
    distances = ((axes[:, None, held] - means.T[:, :, None]) ** 2).cumsum(axis=0)
    odds = np.exp((distances.min(axis=1, keepdims=True) - distances) / 2)
    truth = np.unique(y[~held])[:, None] == y[held]
    return (odds * truth).sum(axis=1) / odds.sum(axis=1)


def correct_when_left_out(axes: Floats, data: Training) -> int:
    """The rows that are nearest to their own class's mean, taken without their group."""
    group = data.groups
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
