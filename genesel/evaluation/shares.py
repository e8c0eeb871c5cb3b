"""Shares of samples, and how many independent trials the samples are worth."""

import numpy as np

from genesel.core.numbering import midranks, renumbered
from genesel.evaluation.estimates import Estimate, weighted_mean
from genesel.evaluation.held_out import HeldOut
from genesel.kernels.arrays import Floats, Ints, Mask


def share(held: HeldOut, hit: Mask, weights: Floats) -> Estimate:
    mean = weighted_mean(hit, weights)
    if np.isnan(mean.value):
        return mean
    return mean._replace(trials=effective_samples(held, weights), is_share=True)


def effective_samples(held: HeldOut, weights: Floats) -> float:
    """Kish's number, in which a group's samples of one class count as far as they differ."""
    unit, inflation = held.estimate(_units)
    return weights.sum() ** 2 / (np.square(np.bincount(unit, weights)) @ inflation)


def _units(held: HeldOut) -> tuple[Ints, Floats]:
    """Each row's group and class as one number, and the variance of each such unit's mean.

    Where no group has two classes, groups are replicates. Others may be large and varied.
    """
    if (held.groups == held.samples).all():
        return held.samples, np.ones(held.samples.max() + 1)
    unit = renumbered(held.groups * held.scores.shape[1] + held.codes)
    sizes = np.bincount(unit, held.weights).astype(np.float64)
    mixed = len(sizes) > np.count_nonzero(np.bincount(held.groups))
    alike = _likeness(held, unit, sizes) if mixed else 1
    return unit, alike + (1 - alike) / sizes


def _likeness(held: HeldOut, unit: Ints, sizes: Floats) -> float:
    """The correlation within units of how sure the model is of the true class."""
    sure = held.scores[np.arange(len(held)), held.codes]
    ranks = np.empty(len(held))
    for label in np.unique(held.codes):
        own = sure[rows := held.codes == label]
        ranks[rows] = 2 * midranks(own) / len(own) - 1
    squares = np.square(np.bincount(held.samples, held.weights * ranks)).sum()
    if (pairs := sizes @ (sizes - 1)) < 0.5 or squares < 1e-12:
        return 0
    products = np.square(np.bincount(unit, held.weights * ranks)).sum() - squares
    return float(np.clip(products / pairs / (squares / sizes.sum()), 0, 1))
