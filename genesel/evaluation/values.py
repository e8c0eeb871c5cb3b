"""How closely predicted values follow the observed ones."""

import numpy as np

from genesel.core.numbering import midranks
from genesel.core.outcome import Outcome, Values
from genesel.evaluation.estimates import UNBOUNDED, Estimate, unknown, weighted_mean, within_cohorts
from genesel.evaluation.held_out import HeldOut, Question
from genesel.evaluation.intervals import Interval, interval
from genesel.evaluation.pairs import blocks, patient_shares, widened
from genesel.kernels.arrays import Floats

CHANCE = 0.0
_FEWEST = 4  # samples: fewer lie on a line too easily


def observed(held: HeldOut) -> Floats:
    assert isinstance(held.outcome, Values)
    return held.outcome.values


@within_cohorts
def r(held: HeldOut) -> Estimate:
    """Pearson's, within folds: across them, a fold's mean runs against its training rows' mean."""
    return _correlation(held, observed(held), held.scores[:, 0])


@within_cohorts
def spearman(held: HeldOut) -> Estimate:
    return _correlation(held, midranks(observed(held)), midranks(held.scores[:, 0]))


@within_cohorts
def r_squared(held: HeldOut) -> Estimate:
    """One less the squared error over the outcome's variance. It is negative for a poor model."""
    values, weights = observed(held), patient_shares(held)
    if np.ptp(values) == 0:
        return unknown(held)
    error = _squared_error(held)
    deviations = values - np.average(values, weights=weights)
    spread = weighted_mean(deviations**2, weights, (0, np.inf))
    left = error.value / spread.value
    influence = (left * spread.influence - error.influence) / spread.value
    return Estimate(1 - left, influence, (-np.inf, 1))


@within_cohorts
def _squared_error(held: HeldOut) -> Estimate:
    errors = observed(held) - held.scores[:, 0]
    return weighted_mean(errors**2, patient_shares(held), (0, np.inf))


COMPARED = {"r": r}


def figures(held: HeldOut, question: Question) -> dict[str, Interval]:
    return {
        "r": interval(held.estimate(r), held),
        "spearman": interval(spearman(held), held),
        "r_squared": _on_logs(r_squared(held), held, origin=1),
        "rmse": Interval(*np.sqrt(_on_logs(_squared_error(held), held, origin=0)).tolist()),
    }


def effects(X: Floats, outcome: Outcome, question: Question) -> Floats:
    """Each column's correlation with the outcome."""
    assert isinstance(outcome, Values)
    genes, values = X - X.mean(axis=0), outcome.values - outcome.values.mean()
    lengths = np.linalg.norm(genes, axis=0) * np.linalg.norm(values)
    known = (np.ptp(X, axis=0) > 0) & (np.ptp(values) > 0) & (len(X) >= _FEWEST)
    return np.divide(values @ genes, lengths, np.full(len(lengths), np.nan), where=known)


def _on_logs(estimate: Estimate, held: HeldOut, origin: float) -> Interval:
    """The interval of a figure that lies a mean of squares away from the origin, so is skewed."""
    away = estimate.value - origin
    if len(np.unique(held.groups)) == 1 or np.isnan(away):  # no spread to go by
        return Interval(estimate.value, np.nan, np.nan)
    if away == 0:
        return Interval(origin, origin, origin)
    logs = interval(Estimate(0.0, estimate.influence / away, UNBOUNDED), held)
    return Interval(estimate.value, *np.sort(origin + away * np.exp(logs[1:])).tolist())


def _correlation(held: HeldOut, first: Floats, second: Floats) -> Estimate:
    block, shares = blocks(held), patient_shares(held)
    n_patients = shares.sum()
    shares /= n_patients
    scores = []
    for values in (first, second):
        deviations = (
            values - (np.bincount(block, shares * values) / np.bincount(block, shares))[block]
        )
        spread = np.sqrt(shares @ deviations**2)
        if spread <= 1e-12 * np.abs(values).max() or n_patients < _FEWEST - 0.5:
            return unknown(held)
        scores.append(deviations / spread)
    x, y = scores
    value = float(np.clip(shares @ (x * y), -1, 1))
    influence = shares * (x * y - value * (x**2 + y**2) / 2)
    # Few samples show less spread than there is: the variance of normal data is a floor.
    least = (1 - value**2) ** 2 / (n_patients - 3)
    own = np.square(np.bincount(held.groups, influence)).sum()
    influence *= np.sqrt(max(least / own, 1) if own else 1)
    return widened(Estimate(value, influence, (-1, 1), rise=0.5), held)
