"""How the nearest class mean along a path's axes does on rows that were left out."""

import numpy as np

from genesel.kernels.arrays import Floats, Ints
from genesel.kernels.jit import inline, kernel
from genesel.methods.searches.forward.sums import class_means, sums_by_part

NEGLIGIBLE = -20.0  # log odds


def credit_by_size(axes: Floats, y: Ints, shares: Floats) -> Floats:
    """Sizes by the rows without a share: the probability that the first genes give their class."""
    held, means = shares == 0, class_means(axes, y, shares).T.copy()
    priors = np.where(np.bincount(y, shares) > 0, 0.0, -np.inf)
    return _credits(axes.T[held], y[held], means, priors).T


@kernel
def _credits(points: Floats, y: Ints, means: Floats, priors: Floats) -> Floats:
    credits = np.zeros(points.shape)
    for row in range(len(points)):
        logits = priors.copy()
        for axis in range(len(means)):
            place, centres = points[row, axis], means[axis]
            for label in range(len(logits)):
                logits[label] -= (place - centres[label]) ** 2 / 2
            own, odds = logits[y[row]], 0.0
            for label in range(len(logits)):
                if logits[label] - own > NEGLIGIBLE:
                    odds += np.exp(logits[label] - own)
            credits[row, axis] = 1 / odds
    return credits


def correct_when_left_out(axes: Floats, y: Ints, groups: Ints) -> int:
    """The rows that are nearest to their own class's mean, taken without their group."""
    counts, order = np.bincount(y).astype(float), np.argsort(groups, kind="stable")
    sums = sums_by_part(axes, y, np.ones(len(y)), len(counts)).T.copy()
    starts = np.append(0, np.bincount(groups).cumsum())
    return _count_correct(axes.T[order], y[order], starts, sums, counts)


@kernel
def _count_correct(points: Floats, y: Ints, starts: Ints, sums: Floats, counts: Floats) -> int:
    """Rows are in the order of their groups. `sums` are axes by classes."""
    correct = 0
    for group in range(len(starts) - 1):
        first, end = starts[group], starts[group + 1]
        _count_in(sums, counts, points[first:end], y[first:end], -1.0)
        for row in range(first, end):
            scaled = np.zeros(len(counts))  # squared distances, times the squared counts
            for axis in range(len(sums)):
                place, totals = points[row, axis], sums[axis]
                for label in range(len(counts)):
                    scaled[label] += (place * counts[label] - totals[label]) ** 2
            nearest, least = -1, np.inf
            for label in range(len(counts)):
                if counts[label] > 0 and scaled[label] / counts[label] ** 2 < least:
                    nearest, least = label, scaled[label] / counts[label] ** 2
            correct += nearest == y[row]
        _count_in(sums, counts, points[first:end], y[first:end], 1.0)
    return correct


@inline
def _count_in(sums: Floats, counts: Floats, points: Floats, y: Ints, sign: float) -> None:
    for row in range(len(y)):
        counts[y[row]] += sign
        for axis in range(len(sums)):
            sums[axis, y[row]] += sign * points[row, axis]
