"""Each outcome's loss, as a function of linear models' sums: views by outputs by samples.

A view is a weight for each sample, and has a model of its own.
"""

from typing import Protocol

import numpy as np

from genesel.core.hazards import RiskSets
from genesel.core.outcome import Classes, Survival
from genesel.core.probabilities import softmax
from genesel.core.training import Training
from genesel.kernels.arrays import Floats, Ints

_LEAST_CURVATURE = 0.01  # keeps a step finite where the fit is perfect


class Loss(Protocol):
    def slopes(self, sums: Floats) -> tuple[Floats, Floats]:
        """By each sum, and then curvatures that are no less than the true ones."""

    def left_out(self, sums: Floats) -> float:
        """What each model's loss gains in the first view over its own: a form that suits Cox's."""


def loss_of(data: Training, views: Floats) -> Loss:
    if isinstance(data.outcome, Classes):
        return _LogLoss(data.y, views)
    if isinstance(data.outcome, Survival):
        return _Cox([RiskSets(data.outcome, view, data.groups, data.cohorts) for view in views])
    return _Squares(data.outcome.values, views)


class _LogLoss:
    def __init__(self, y: Ints, views: Floats):
        self.y, self.views = y, views

    def slopes(self, sums: Floats) -> tuple[Floats, Floats]:
        shares, truth = softmax(sums, axis=1), np.arange(sums.shape[1])[:, None] == self.y
        curvatures = np.maximum(2 * shares * (1 - shares), _LEAST_CURVATURE)
        return self.views[:, None] * (shares - truth), self.views[:, None] * curvatures

    def left_out(self, sums: Floats) -> float:
        right = softmax(sums, axis=1)[:, self.y, np.arange(len(self.y))]
        return float(np.vdot(self.views - self.views[0], np.log(right + 1e-300)))


class _Squares:
    def __init__(self, values: Floats, views: Floats):
        self.values, self.views = values, views[:, None]

    def slopes(self, sums: Floats) -> tuple[Floats, Floats]:
        return self.views * (sums - self.values), self.views

    def left_out(self, sums: Floats) -> float:
        return float(np.vdot(self.views[0] - self.views, (sums - self.values) ** 2)) / 2


class _Cox:
    def __init__(self, views: list[RiskSets]):
        self.views = views
        self.events = np.array([[view.events] for view in views])
        self.least = _LEAST_CURVATURE * np.array([[view.weights] for view in views])

    def slopes(self, sums: Floats) -> tuple[Floats, Floats]:
        models = zip(self.views, sums[:, 0], strict=True)
        expected = np.array([[view.expected(risks)] for view, risks in models])
        return expected - self.events, expected + self.least

    def left_out(self, sums: Floats) -> float:
        return sum(
            view.log_likelihood(risks) - self.views[0].log_likelihood(risks)
            for view, risks in zip(self.views[1:], sums[1:, 0], strict=True)
        )
