"""Cox's model: its likelihood with Efron's rule for tied times, and its fit."""

from typing import NamedTuple

import numpy as np

from genesel.core.outcome import Survival
from genesel.kernels.arrays import Floats, Ints

_MOST_STEPS = 100
_CLOSE = 1e-12  # of log-likelihood, left to gain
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
        self._order = np.argsort(self._moment, kind="stable")
        self._starts = np.searchsorted(self._moment[self._order], np.arange(len(moments)))
        self._borders = np.flatnonzero(np.diff(moments // n)) + 1
        self._died, n_groups = self.events > 0, groups.max() + 1
        self._turns = np.unique((self._moment * n_groups + groups)[self._died]) // n_groups
        tied = np.bincount(self._turns)[self._turns]
        self._gone = (np.arange(len(tied)) - np.searchsorted(self._turns, self._turns)) / tied
        self._turn_weights = self._by_moment(self.events)[self._turns] / tied

    def log_likelihood(self, risks: Floats) -> float:
        risks = _at_most_zero(risks)
        totals = self._at_risk((self.weights * np.exp(risks))[:, None])[:, 0]
        return float(self.events @ risks - self._turn_weights @ np.log(totals))

    def expected(self, risks: Floats) -> Floats:
        """Each row's expected events, times its weight. `events` less these is the gradient."""
        hazards, totals = self._hazards(risks)
        return (hazards * self._lived_through(self._turn_weights[:, None] / totals))[:, 0]

    def baseline_hazard(self, risks: Floats, time: float) -> float:
        """The events expected by then of a patient whose risk is 0, if there are no strata."""
        steps = self._turn_weights / self._hazards(risks)[1][:, 0]
        return float(steps[self._times[self._turns] <= time].sum() * np.exp(-risks.max()))

    def derivatives(self, X: Floats, risks: Floats) -> tuple[Floats, Floats]:
        """The gradient and the information, by the coefficients of these columns."""
        hazards, totals = self._hazards(risks)
        means, expected = self._at_risk(hazards * X) / totals, self.expected(risks)
        information = (X.T * expected) @ X - (means.T * self._turn_weights) @ means
        return (self.events - expected) @ X, information

    def contributions(self, X: Floats, risks: Floats) -> Floats:
        """Each row's part in the gradient, which counts its part in the others' risk sets."""
        hazards, totals = self._hazards(risks)
        means = self._at_risk(hazards * X) / totals
        at_event = np.zeros((len(self._starts), X.shape[1]))
        np.add.at(at_event, self._turns, means / np.bincount(self._turns)[self._turns, None])
        own = self.events[:, None] * (X - at_event[self._moment])
        met = hazards * self._lived_through(means * self._turn_weights[:, None] / totals)
        return own - self.expected(risks)[:, None] * X + met

    def fit(self, X: Floats, penalties: Floats) -> CoxFit:
        """By Newton's method, under a ridge penalty for each column."""

        def merit(trial: Floats) -> float:
            return self.log_likelihood(X @ trial) - penalties @ trial**2 / 2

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

    def _by_moment(self, by_row: Floats) -> Floats:
        return np.add.reduceat(by_row[self._order], self._starts)

    def _at_risk(self, by_row: Floats) -> Floats:
        """For each turn, the sum over its risk set, which tied events leave by equal parts."""
        strata = np.split(self._by_moment(by_row), self._borders)
        later = np.concatenate([sums[::-1].cumsum(axis=0)[::-1] for sums in strata])
        leaving = self._by_moment(by_row * self._died[:, None])
        return later[self._turns] - self._gone[:, None] * leaving[self._turns]

    def _lived_through(self, by_turn: Floats) -> Floats:
        """For each row, the sum over the turns in whose risk sets it is."""
        whole, missed = np.zeros((2, len(self._starts), by_turn.shape[1]))
        np.add.at(whole, self._turns, by_turn)
        np.add.at(missed, self._turns, by_turn * self._gone[:, None])
        earlier = np.concatenate([sums.cumsum(axis=0) for sums in np.split(whole, self._borders)])
        return earlier[self._moment] - self._died[:, None] * missed[self._moment]


def _at_most_zero(risks: Floats) -> Floats:
    return np.maximum(risks - risks.max(), -_WIDEST)
