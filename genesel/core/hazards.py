"""Cox's model: its likelihood with Efron's rule for tied times, and its fit."""

from typing import NamedTuple

import numpy as np

from genesel.core.outcome import Survival
from genesel.kernels.arrays import Floats, Ints, Mask
from genesel.kernels.jit import kernel

_MOST_STEPS = 100
_CLOSE = 1e-7  # of log-likelihood, left to gain before the last step
_WIDEST = 300.0  # between log hazards, so that no sum of hazards is rounded to 0


class CoxFit(NamedTuple):
    coefficients: Floats
    information: Floats  # the inverse of their covariance


class RiskSets:
    """Who was still at risk at each event. Rows meet only those of their own stratum.

    The rows of a group are copies of one patient, not tied events. A row may have no weight.
    """

    def __init__(
        self, outcome: Survival, weights: Floats, groups: Ints, strata: Ints | None = None
    ):
        n = len(outcome)
        self.weights, self.events = weights, weights * outcome.event
        self._times, times = np.unique(outcome.time, return_inverse=True)
        # A moment is a time in a stratum, and a turn is one patient's event at a moment.
        keys = times if strata is None else strata * n + times
        moments, self._moment = np.unique(keys, return_inverse=True)
        died, n_groups = self.events > 0, groups.max() + 1
        self._turns = np.unique((self._moment * n_groups + groups)[died]) // n_groups
        tied = np.bincount(self._turns)[self._turns]
        gone = (np.arange(len(tied)) - np.searchsorted(self._turns, self._turns)) / tied
        self._turn_weights = np.bincount(self._moment, self.events)[self._turns] / tied
        self._layout = self._moment, died, moments // n, self._turns, gone

    def log_likelihood(self, risks: Floats) -> float:
        risks = _at_most_zero(risks)
        totals = self._at_risk((self.weights * np.exp(risks))[:, None])[:, 0]
        return float(self.events @ risks - self._turn_weights @ np.log(totals))

    def expected(self, risks: Floats) -> Floats:
        """Each row's expected events, times its weight. `events` less these is the gradient."""
        return self._expected(*self._hazards(risks))

    def baseline_hazard(self, risks: Floats, time: float) -> float:
        """The events expected by then of a patient whose risk is 0, if there are no strata."""
        steps = self._turn_weights / self._hazards(risks)[1][:, 0]
        return float(steps[self._times[self._turns] <= time].sum() * np.exp(-risks.max()))

    def derivatives(self, X: Floats, risks: Floats) -> tuple[Floats, Floats]:
        """The gradient and the information, by the coefficients of these columns."""
        hazards, totals = self._hazards(risks)
        means, expected = self._at_risk(hazards * X) / totals, self._expected(hazards, totals)
        information = (X.T * expected) @ X - (means.T * self._turn_weights) @ means
        return (self.events - expected) @ X, information

    def contributions(self, X: Floats, risks: Floats) -> Floats:
        """Each row's part in the gradient, which counts its part in the others' risk sets."""
        hazards, totals = self._hazards(risks)
        means = self._at_risk(hazards * X) / totals
        at_event = np.zeros((len(X), X.shape[1]))
        np.add.at(at_event, self._turns, means / np.bincount(self._turns)[self._turns, None])
        own = self.events[:, None] * (X - at_event[self._moment])
        met = hazards * self._lived_through(means * self._turn_weights[:, None] / totals)
        return own - self.expected(risks)[:, None] * X + met

    def fit(self, X: Floats, penalties: Floats) -> CoxFit:
        """By Newton's method, under a ridge penalty for each column."""

        def merit(trial: Floats) -> float:
            return self.log_likelihood(X @ trial) - float(penalties @ trial**2) / 2

        coefficients = np.zeros(X.shape[1])
        best = merit(coefficients)
        for _ in range(_MOST_STEPS):
            gradient, information = self.derivatives(X, X @ coefficients)
            gradient -= penalties * coefficients
            information += np.diag(penalties)
            step = np.linalg.solve(information, gradient)
            while gradient @ step > _CLOSE and (new := merit(coefficients + step)) < best:
                step /= 2
            coefficients += step
            if gradient @ step <= _CLOSE:
                return CoxFit(coefficients, information)
            best = new
        raise ArithmeticError("Cox's model did not converge.")

    def coefficients(self, X: Floats, penalties: Floats) -> Floats:
        return self.fit(X, penalties).coefficients

    def _hazards(self, risks: Floats) -> tuple[Floats, Floats]:
        hazards = (self.weights * np.exp(_at_most_zero(risks)))[:, None]
        return hazards, self._at_risk(hazards)

    def _expected(self, hazards: Floats, totals: Floats) -> Floats:
        return (hazards * self._lived_through(self._turn_weights[:, None] / totals))[:, 0]

    def _at_risk(self, by_row: Floats) -> Floats:
        return _over_risk_sets(np.ascontiguousarray(by_row), *self._layout)

    def _lived_through(self, by_turn: Floats) -> Floats:
        return _over_turns(np.ascontiguousarray(by_turn), *self._layout)


def _at_most_zero(risks: Floats) -> Floats:
    return np.maximum(risks - risks.max(), -_WIDEST)


@kernel
def _over_risk_sets(
    by_row: Floats, moments: Ints, died: Mask, strata: Ints, turns: Ints, gone: Floats
) -> Floats:
    """For each turn, the sum over its risk set, which tied events leave by equal parts."""
    width = by_row.shape[1]
    later, leaving = np.zeros((len(strata), width)), np.zeros((len(strata), width))
    for row, moment in enumerate(moments):
        for column in range(width):
            later[moment, column] += by_row[row, column]
            leaving[moment, column] += by_row[row, column] * died[row]
    for moment in range(len(strata) - 1, 0, -1):
        if strata[moment - 1] == strata[moment]:
            for column in range(width):
                later[moment - 1, column] += later[moment, column]
    sums = np.empty((len(turns), width))
    for turn, moment in enumerate(turns):
        for column in range(width):
            sums[turn, column] = later[moment, column] - gone[turn] * leaving[moment, column]
    return sums


@kernel
def _over_turns(
    by_turn: Floats, moments: Ints, died: Mask, strata: Ints, turns: Ints, gone: Floats
) -> Floats:
    """For each row, the sum over the turns in whose risk sets it is."""
    width = by_turn.shape[1]
    earlier, missed = np.zeros((len(strata), width)), np.zeros((len(strata), width))
    for turn, moment in enumerate(turns):
        for column in range(width):
            earlier[moment, column] += by_turn[turn, column]
            missed[moment, column] += by_turn[turn, column] * gone[turn]
    for moment in range(1, len(strata)):
        if strata[moment - 1] == strata[moment]:
            for column in range(width):
                earlier[moment, column] += earlier[moment - 1, column]
    sums = np.empty((len(moments), width))
    for row, moment in enumerate(moments):
        for column in range(width):
            sums[row, column] = earlier[moment, column] - died[row] * missed[moment, column]
    return sums
