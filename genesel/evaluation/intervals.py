"""95% intervals for any estimate, and for the difference of two on the same samples."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from genesel.evaluation.beta import beta_quantile, t_limit
from genesel.evaluation.estimates import UNBOUNDED, Estimate, Metric
from genesel.evaluation.held_out import HeldOut
from genesel.kernels.arrays import Floats, Ints

TAIL = 0.025
_Z = NormalDist().inv_cdf(1 - TAIL)
_NOTHING = 1e-20  # a variance that is only rounding
# How many times cross-validation's variance exceeds that of independent trials, below and above
# the estimate. Its errors are correlated, the final model has its own luck with the genes, and it
# learns from more samples than a fold's does. Set by benchmarks/interval_coverage.py --tuning.
SHARE_ABOVE = 2.2
# By the share: luck can flatter poor folds, while a good model seldom falls short of its own.
SHARE_BELOW = {0.575: 1.5, 1.0: 0.6}
SCORE_FACTORS = (1.1, 6.0)  # an AUC or the like gains more from a better model
EVEN_FACTORS = (1.6, 1.6)
# Cohorts are taken to differ by this SD in log odds, as firmly as if so many more had shown it.
USUAL_SPREAD, USUAL_WEIGHT = 0.4, 3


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
    factors, influence = _factors(estimate, held), estimate.influence
    own = 0 if estimate.is_share else _variance(influence, held.samples, held.outcome.levels)
    variances = np.maximum(factors * own, _between_groups(influence, held, factors))
    variances = np.maximum(variances, _between_cohorts(estimate, held))
    # A locked model's AUC gets DeLong's interval, and its C the like.
    if np.isinf(most - least) or (held.locked and least == 0 and own > _NOTHING):
        below, above = _Z * np.sqrt(variances)
        return Interval(value, max(value - below, least), min(value + above, most))
    span = most - least
    share, trials = float(np.clip((value - least) / span, 0, 1)), estimate.trials / factors
    if variances.max() > _NOTHING:
        trials = np.minimum(trials, share * (1 - share) * span**2 / variances)
    elif np.isinf(estimate.trials):
        trials = len(np.unique(held.groups)) / factors
    # Clopper and Pearson's limits
    right, wrong = share * trials, (1 - share) * trials
    low = beta_quantile(right[0], wrong[0] + 1, TAIL) if right[0] > 0 else 0
    high = 1 - beta_quantile(wrong[1], right[1] + 1, TAIL) if wrong[1] > 0 else 1
    return Interval(value, float(least + span * low), float(least + span * high))


def difference(metric: Metric, held: HeldOut, rival: HeldOut, chance: float = -np.inf) -> Interval:
    """The lead over a rival's predictions of the same samples.

    A figure below chance counts as chance. Cross-validation drives a useless model there, and a
    lead over that would be no merit.
    """
    first, second = held.estimate(metric), rival.estimate(metric)
    by_sample = np.bincount(rival.samples, second.influence, held.samples.max() + 1)
    influence = first.influence - by_sample[held.samples] * held.weights
    ours, theirs = np.maximum([first.value, second.value], chance).tolist()
    value, low, high = interval(Estimate(ours - theirs, influence, UNBOUNDED), held)
    span = first.bounds[1] - max(first.bounds[0], chance)
    return Interval(value, max(low, -span), min(high, span))


def _factors(estimate: Estimate, held: HeldOut) -> Floats:
    if held.locked:
        return np.ones(2)
    if not estimate.rise or np.isinf(estimate.bounds[1]):
        return np.array(EVEN_FACTORS)
    if not estimate.is_share:
        return np.array(SCORE_FACTORS) * (1, estimate.rise)
    below = np.interp(estimate.value, list(SHARE_BELOW), list(SHARE_BELOW.values()))
    return np.array([below, SHARE_ABOVE * estimate.rise])


def _variance(influence: Floats, samples: Ints, levels: Ints) -> float:
    """Of independent samples. The correction for each class's size is DeLong's."""
    by_sample = np.bincount(samples, influence)
    seen, level = np.bincount(samples) > 0, np.zeros(len(by_sample), np.int64)
    level[samples] = levels
    sizes = np.bincount(level, seen)[level]
    return float(by_sample**2 @ (sizes / np.maximum(sizes - 1, 1)))


def _between_groups(influence: Floats, held: HeldOut, factors: Floats) -> Floats:
    """The variance that the groups' spread shows, widened as by Student's t."""
    n_groups, variance = _spread(influence, held.groups)
    if n_groups in (1, np.count_nonzero(np.bincount(held.samples))):
        return np.zeros(2)
    return variance * np.maximum(factors, _widening(n_groups - 1))


def _between_cohorts(estimate: Estimate, held: HeldOut) -> float:
    """Likewise. Two or three cohorts hardly show a spread, so the usual one has a say."""
    if held.cohorts is None or not held.by_cohort:
        return 0
    n_cohorts, seen = _spread(estimate.influence, held.cohorts)
    usual, (least, most) = _spread(estimate.influence, held.groups)[1], estimate.bounds
    if np.isfinite(span := most - least):
        slope = (estimate.value - least) * (most - estimate.value) / span
        usual += (USUAL_SPREAD * slope) ** 2 / n_cohorts
    freedom = n_cohorts - 1 + USUAL_WEIGHT
    return ((n_cohorts - 1) * seen + USUAL_WEIGHT * usual) / freedom * _widening(freedom)


def _spread(influence: Floats, clusters: Ints) -> tuple[int, float]:
    count = int(np.count_nonzero(np.bincount(clusters)))
    return count, np.square(np.bincount(clusters, influence)).sum() * count / max(count - 1, 1)


def _widening(freedom: int) -> float:
    return (t_limit(freedom, TAIL) / _Z) ** 2
