"""Survival curves, and the test of whether two differ. A row may weigh less than a patient."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from genesel.core.outcome import Survival
from genesel.evaluation.intervals import TAIL, UNKNOWN, Interval
from genesel.kernels.arrays import Floats, Mask


class Curve(NamedTuple):
    times: Floats  # 0, and then each time that a patient has
    survival: Floats  # from that time on
    low: Floats
    high: Floats

    def at(self, time: float) -> Interval:
        """Unknown beyond the last visit, unless nobody was left."""
        if time > self.times[-1] and self.survival[-1] > 0:
            return UNKNOWN
        step = np.searchsorted(self.times, time, side="right") - 1
        return Interval(*(float(part[step]) for part in self[1:]))


def kaplan_meier(outcome: Survival, weights: Floats) -> Curve:
    """With Greenwood's 95% limits, on the scale of log(-log(survival))."""
    times, at_risk, events = _life_table(outcome, weights)
    left = np.maximum(at_risk - events, 0)
    survival = np.cumprod(left / at_risk)
    with np.errstate(divide="ignore", invalid="ignore"):
        spread = np.sqrt(np.cumsum(events / (at_risk * left))) / -np.log(survival)
        limits = survival ** np.exp(np.outer([-1, 1], NormalDist().inv_cdf(TAIL) * spread))
    return Curve(np.append(0, times), *(np.append(1, part) for part in (survival, *limits)))


def followed_until(outcome: Survival, weights: Floats, horizon: float) -> tuple[Floats, Floats]:
    """Weights for those with an event by the horizon, and for those who outlived it.

    Each also stands for the like patients who were lost to follow-up before.
    """
    times, at_risk, events = _life_table(outcome, weights)
    lost = _life_table(Survival(outcome.time, ~outcome.event), weights)[2]
    followed = np.append(1, np.cumprod(1 - lost / np.maximum(at_risk - events, lost + 1e-12)))
    cases = outcome.event & (outcome.time <= horizon)
    return (
        cases * weights / followed[np.searchsorted(times, outcome.time)],
        (outcome.time > horizon) * weights / followed[np.searchsorted(times, horizon, "right")],
    )


def log_rank(outcome: Survival, weights: Floats, marked: Mask) -> tuple[float, float]:
    """The marked patients' events less those expected of them, and the variance of that."""
    _, at_risk, events = _life_table(outcome, weights)
    _, own_at_risk, own_events = _life_table(outcome, weights * marked)
    share = own_at_risk / at_risk
    untied = np.minimum((at_risk - events) / np.maximum(at_risk - 1, 1e-9), 1)
    return (own_events - events * share).sum(), float((events * share * (1 - share)) @ untied)


def _life_table(outcome: Survival, weights: Floats) -> tuple[Floats, Floats, Floats]:
    times, step = np.unique(outcome.time, return_inverse=True)
    at_risk = np.bincount(step, weights)[::-1].cumsum()[::-1]
    return times, at_risk, np.bincount(step, weights * outcome.event).astype(np.float64)
