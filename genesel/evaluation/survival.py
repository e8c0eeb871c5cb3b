"""How well risks order survival times, and how far apart the risk groups are."""

import math

import numpy as np

from genesel.core.hazards import RiskSets
from genesel.core.numbering import renumbered
from genesel.core.outcome import Outcome, Survival
from genesel.evaluation.estimates import (
    UNBOUNDED,
    Estimate,
    unknown,
    weighted_mean,
    within_cohorts,
)
from genesel.evaluation.held_out import HeldOut, Question
from genesel.evaluation.intervals import UNKNOWN, Interval, interval
from genesel.evaluation.kaplan_meier import Curve, followed_until, kaplan_meier, log_rank
from genesel.evaluation.pairs import blocks, concordance, patient_shares, widened
from genesel.kernels.arrays import Floats, Ints, Mask

RISK, GROUP, SURVIVAL = range(3)  # the columns of the scores
CHANCE = 0.5
# Two folds that agree by chance each predict the other. So on noise, the log-rank z of one
# cross-validation has a variance of about 1.55, of which repeats average a part away.
# `benchmarks/outcomes.py noise` checks these figures.
_LASTING_VARIANCE, _PASSING_VARIANCE = 0.8, 0.75
_TRIALS_PER_EVENT = 3  # a C near 1 has hardly any variance, but is known no better than this
_NO_PENALTY = 1e-9  # but that a constant column does no harm
_BOUNDLESS = 10  # log hazard ratios for a standard deviation: beyond this, no finite one fits
_FEWEST_IN_A_BIN, _MOST_BINS = 30, 5


def times_of(held: HeldOut) -> Survival:
    assert isinstance(held.outcome, Survival)
    return held.outcome


@within_cohorts
def c_index(held: HeldOut) -> Estimate:
    outcome, weights = times_of(held), _shares_in_folds(held)
    return _concordance(held, _stages(outcome), weights * outcome.event, weights)


def harrells_c(outcome: Survival, risks: Floats) -> float:
    """Of one model's risks for independent patients."""
    ones = np.ones(len(outcome))
    stages = _stages(outcome)
    return concordance(0 * stages, stages, risks, ones * outcome.event, ones).value


@within_cohorts
def auc(held: HeldOut, horizon: float) -> Estimate:
    """Those with an event by the horizon against those who outlived it (Uno 2007)."""
    cases, others = followed_until(times_of(held), _shares_in_folds(held), horizon)
    return _concordance(held, (others > 0).astype(np.int64), cases, others)


@within_cohorts
def brier(held: HeldOut, horizon: float) -> Estimate:
    """Of survival at the horizon (Graf 1999)."""
    cases, others = followed_until(times_of(held), patient_shares(held), horizon)
    if not others.any():
        return unknown(held)
    errors = np.square((others > 0) - held.scores[:, SURVIVAL])
    return weighted_mean(errors, cases + others)._replace(rise=0)


COMPARED = {"c_index": c_index}


def figures(held: HeldOut, question: Question) -> dict[str, Interval]:
    found = {"c_index": interval(held.estimate(c_index), held)}
    if question.horizon is not None:
        found["auc"] = interval(auc(held, question.horizon), held)
        found["brier"] = interval(brier(held, question.horizon), held)
    found["calibration_slope"] = interval(_coefficient(held, held.scores[:, [RISK]]), held)
    found["hazard_ratio"] = hazard_ratio(held)
    if held.covariates is not None:
        found["hazard_ratio_adjusted"] = hazard_ratio(held, held.covariates)
    return found | {"log_rank_p": Interval(log_rank_p(held), np.nan, np.nan)}


def effects(X: Floats, outcome: Outcome, question: Question) -> Floats:
    """The log hazard ratio for a standard deviation of each column."""
    assert isinstance(outcome, Survival)
    sets, found = RiskSets(outcome, np.ones(len(X)), np.arange(len(X))), np.full(X.shape[1], np.nan)
    for gene in np.flatnonzero((np.ptp(X, axis=0) > 0) & outcome.event.any()):
        column = (X[:, [gene]] - X[:, gene].mean()) / X[:, gene].std()
        found[gene] = sets.fit(column, np.array([_NO_PENALTY])).coefficients[0]
    return np.where(np.abs(found) < _BOUNDLESS, found, np.nan)


def hazard_ratio(held: HeldOut, covariates: Floats | None = None) -> Interval:
    """Of the high-risk group over the low-risk one."""
    columns = held.scores[:, [GROUP]]
    estimate = _coefficient(
        held, columns if covariates is None else np.hstack([columns, covariates])
    )
    return Interval(*np.exp(interval(widened(estimate, held), held)).tolist())


def log_rank_p(held: HeldOut) -> float:
    """Two-sided, for the risk groups within folds and cohorts. Repeats add no evidence."""
    outcome, weights, block = times_of(held), _shares_in_folds(held), blocks(held)
    each = (block == number for number in range(block.max() + 1))
    excess, variance = np.sum(
        [log_rank(outcome[rows], weights[rows], is_high(held)[rows]) for rows in each], axis=0
    )
    if variance <= 1e-9:
        return np.nan
    repeats = weights.sum() / len(np.unique(held.groups))
    spread = 1 if held.locked else _LASTING_VARIANCE + _PASSING_VARIANCE / repeats
    z = excess / np.sqrt(variance * repeats * spread)
    return math.erfc(abs(z) / math.sqrt(2))


def is_high(held: HeldOut) -> Mask:
    return held.scores[:, GROUP] > 0


def curve(held: HeldOut, rows: Mask) -> Curve:
    return kaplan_meier(times_of(held)[rows], patient_shares(held)[rows])


def calibration_curve(held: HeldOut, horizon: float) -> list[tuple[float, Interval]]:
    """Predicted and observed survival at the horizon, in bins of equally many patients."""
    predicted, weights = held.scores[:, SURVIVAL], patient_shares(held)
    n_bins = int(np.clip(weights.sum() // _FEWEST_IN_A_BIN, 2, _MOST_BINS))
    bins = np.searchsorted(np.quantile(predicted, np.arange(1, n_bins) / n_bins), predicted)
    points = [
        (float(np.average(predicted[rows], weights=weights[rows])), curve(held, rows).at(horizon))
        for rows in np.unique(bins)[:, None] == bins
    ]
    return [point for point in points if point[1] is not UNKNOWN]


def _stages(outcome: Survival) -> Ints:
    """An event precedes a last visit at the same time, and tied events are no pair."""
    return 2 * renumbered(outcome.time) + ~outcome.event


def _shares_in_folds(held: HeldOut) -> Floats:
    """The rows of a group share one patient in each block."""
    keys = blocks(held) * (held.groups.max() + 1) + held.groups
    _, patient, copies = np.unique(keys, return_inverse=True, return_counts=True)
    return 1 / copies[patient]


def _concordance(held: HeldOut, stages: Ints, first: Floats, then: Floats) -> Estimate:
    estimate = concordance(blocks(held), stages, held.scores[:, RISK], first, then)
    fewer = min(patient_shares(held)[side > 0].sum() for side in (first, then))
    return estimate._replace(trials=_TRIALS_PER_EVENT * max(fewer, 1), rise=0.7)


def _coefficient(held: HeldOut, columns: Floats) -> Estimate:
    """The first column's, in Cox's model with a baseline for each block."""
    spread = columns.std(axis=0)
    sets = RiskSets(times_of(held), _shares_in_folds(held), held.groups, blocks(held))
    X = (columns - columns.mean(axis=0)) / np.where(spread > 0, spread, 1)
    if not sets.events.any():
        return unknown(held)
    coefficients, information = sets.fit(X, np.full(len(spread), _NO_PENALTY))
    own = np.linalg.inv(information)[0]
    if own[0] > _BOUNDLESS**2:  # nothing to compare, or a group without events
        return unknown(held)
    influence = sets.contributions(X, X @ coefficients) @ own
    return Estimate(coefficients[0] / spread[0], influence / spread[0], UNBOUNDED)
