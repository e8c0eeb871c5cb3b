"""Each outcome's loss, as a function of a linear model's sums: outputs by samples."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from genesel.core.hazards import RiskSets
from genesel.core.outcome import Classes, Survival
from genesel.core.probabilities import softmax
from genesel.core.training import Training
from genesel.kernels.arrays import Floats, Ints

_LEAST_CURVATURE = 0.01  # keeps a step finite where the fit is perfect


class Slopes(NamedTuple):
    loss: float
    slopes: Floats  # by each sum
    curvatures: Floats  # likewise, and no less than the true ones


Loss = Callable[[Floats], Slopes]


def loss_of(data: Training, weights: Floats) -> Loss:
    if isinstance(data.outcome, Classes):
        return partial(_log_loss, data.y, weights)
    if isinstance(data.outcome, Survival):
        return partial(_cox_loss, RiskSets(data.outcome, weights, data.groups, data.cohorts))
    return partial(_squares, data.outcome.values, weights)


def _log_loss(y: Ints, weights: Floats, sums: Floats) -> Slopes:
    shares, truth = softmax(sums, axis=0), np.arange(len(sums))[:, None] == y
    curvatures = weights * np.maximum(2 * shares * (1 - shares), _LEAST_CURVATURE)
    loss = -weights @ np.log(shares[y, np.arange(len(y))] + 1e-300)
    return Slopes(float(loss), weights * (shares - truth), curvatures)


def _squares(values: Floats, weights: Floats, sums: Floats) -> Slopes:
    errors = sums - values
    return Slopes(float(weights @ errors[0] ** 2) / 2, weights * errors, weights[None])


def _cox_loss(sets: RiskSets, sums: Floats) -> Slopes:
    expected = sets.expected(sums[0])[None]
    curvatures = expected + _LEAST_CURVATURE * sets.weights
    return Slopes(-sets.log_likelihood(sums[0]), expected - sets.events, curvatures)
