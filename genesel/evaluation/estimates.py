"""A figure together with each prediction's part in its error, from which intervals follow."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import wraps
from typing import Concatenate, NamedTuple, ParamSpec

import numpy as np

from genesel.evaluation.held_out import HeldOut
from genesel.kernels.arrays import Floats

Arguments = ParamSpec("Arguments")
UNBOUNDED = (-np.inf, np.inf)


class Estimate(NamedTuple):
    value: float  # NaN if these samples cannot give it
    # By row, summing to 0: how far each moves the value. For a mean, (x - mean) / n.
    influence: Floats
    bounds: tuple[float, float] = (0, 1)
    trials: float = np.inf  # it is known no better than a share of so many samples
    is_share: bool = False  # of the trials, so that a binomial interval is exact
    rise: float = 1  # how prone it is to rise when a model learns from more samples; 0 if not


Metric = Callable[[HeldOut], Estimate]


def unknown(held: HeldOut) -> Estimate:
    return Estimate(np.nan, np.zeros(len(held)))


def weighted_mean(values: np.ndarray, weights: Floats, bounds: tuple = (0, 1)) -> Estimate:
    total = weights.sum()
    if total == 0:
        return Estimate(np.nan, weights)
    mean = min(float(weights @ values / total), bounds[1])
    return Estimate(mean, weights * (values - mean) / total, bounds)


def mean_of(estimates: Iterable[Estimate]) -> Estimate:
    """Those that are known count alike."""
    every = list(estimates)
    known = [estimate for estimate in every if not np.isnan(estimate.value)] or every[:1]
    return _averaged(known, sum(e.influence for e in known) / len(known))  # type: ignore[arg-type]


def within_cohorts(
    metric: Callable[Concatenate[HeldOut, Arguments], Estimate],
) -> Callable[Concatenate[HeldOut, Arguments], Estimate]:
    """Make a metric the mean of its values in each cohort, so that none gains from their gaps."""

    @wraps(metric)
    def mean(held: HeldOut, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Estimate:
        every = [(rows, metric(own, *args, **kwargs)) for rows, own in held.by_cohort.values()]
        known = [(rows, estimate) for rows, estimate in every if not np.isnan(estimate.value)]
        if not known:  # no cohorts, or none with two outcomes to compare
            return metric(replace(held, cohorts=None) if every else held, *args, **kwargs)
        whole = _averaged([estimate for _, estimate in known], np.zeros(len(held)))
        for rows, estimate in known:
            gap = (estimate.value - whole.value) / len(rows)
            whole.influence[rows] = (estimate.influence + gap) / len(known)
        return whole

    return mean


def _averaged(estimates: list[Estimate], influence: Floats) -> Estimate:
    spread = sum(1 / estimate.trials for estimate in estimates)
    return estimates[0]._replace(
        value=float(np.mean([estimate.value for estimate in estimates])),
        influence=influence,
        rise=float(np.mean([estimate.rise for estimate in estimates])),
        trials=len(estimates) ** 2 / spread if spread else np.inf,
    )
