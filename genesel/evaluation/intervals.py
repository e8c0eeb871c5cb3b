"""95% intervals for any estimate, and for the difference of two on the same samples."""

from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv, ndtri, stdtrit

from genesel.evaluation.estimates import UNBOUNDED, Estimate, Metric
from genesel.evaluation.held_out import HeldOut
from genesel.kernels.arrays import Floats, Ints

TAIL = 0.025
_Z = float(ndtri(1 - TAIL))
# Cross-validation's errors are correlated, and the final model has its own luck with the genes.
VARIANCE_FACTOR = 1.6


class Interval(NamedTuple):
    """All are NaN where the samples cannot give the figure."""

    estimate: float
    low: float
    high: float


UNKNOWN = Interval(np.nan, np.nan, np.nan)


def interval(estimate: Estimate, held: HeldOut) -> Interval:
    value, (least, most) = estimate.value, estimate.bounds
    if np.isnan(value):
        return UNKNOWN
    factor = 1 if held.locked else VARIANCE_FACTOR
    own = factor * _variance(estimate.influence, held.samples, held.outcome.levels)
    between = _between_clusters(estimate.influence, held, factor)
    plain = held.locked and not estimate.is_share and own > 1e-20
    if plain or np.isinf(most - least):
        reach = _Z * np.sqrt(max(own, between))
        return Interval(value, max(value - reach, least), min(value + reach, most))
    share = float(np.clip((value - least) / (most - least), 0, 1))
    variance = (between if estimate.is_share else max(own, between)) / (most - least) ** 2
    trials = estimate.trials / factor
    if variance > 1e-20:
        trials = min(trials, share * (1 - share) / variance)
    if np.isinf(trials):
        trials = len(np.unique(held.groups)) / factor
    low, high = (least + (most - least) * limit for limit in _binomial(share, trials))
    return Interval(value, low, high)


def difference(metric: Metric, held: HeldOut, rival: HeldOut) -> Interval:
    """The lead over a rival's predictions of the same samples."""
    first, second = held.estimate(metric), rival.estimate(metric)
    by_sample = np.bincount(rival.samples, second.influence, held.samples.max() + 1)
    influence = first.influence - by_sample[held.samples] * held.weights
    value, low, high = interval(Estimate(first.value - second.value, influence, UNBOUNDED), held)
    span = first.bounds[1] - first.bounds[0]
    return Interval(value, max(low, -span), min(high, span))


def _binomial(share: float, trials: float) -> tuple[float, float]:
    """Clopper and Pearson's limits."""
    right, wrong = share * trials, (1 - share) * trials
    low = betaincinv(right, wrong + 1, TAIL) if right > 0 else 0
    high = betaincinv(right + 1, wrong, 1 - TAIL) if wrong > 0 else 1
    return float(low), float(high)


def _variance(influence: Floats, samples: Ints, levels: Ints) -> float:
    """Of independent samples. The correction for each class's size is DeLong's."""
    by_sample = np.bincount(samples, influence)
    seen, level = np.bincount(samples) > 0, np.zeros(len(by_sample), np.int64)
    level[samples] = levels
    sizes = np.bincount(level, seen)[level]
    return float(by_sample**2 @ (sizes / np.maximum(sizes - 1, 1)))


def _between_clusters(influence: Floats, held: HeldOut, factor: float) -> float:
    """The variance that the spread of groups or of cohorts shows, widened as by Student's t."""
    n_samples, largest = np.count_nonzero(np.bincount(held.samples)), 0.0
    for clusters in (held.groups, held.cohorts):
        if clusters is not None and 1 < (n := np.count_nonzero(np.bincount(clusters))) < n_samples:
            variance = np.square(np.bincount(clusters, influence)).sum() * n / (n - 1)
            largest = max(largest, variance * max(factor, (stdtrit(n - 1, 1 - TAIL) / _Z) ** 2))
    return largest
