"""The model for survival: Cox's, with a ridge penalty, and a baseline for each cohort."""

from functools import partial

import numpy as np

from genesel.core.hazards import RiskSets
from genesel.core.outcome import Survival
from genesel.core.training import Training
from genesel.kernels.arrays import Floats
from genesel.methods.predictors.lbfgs import minimise
from genesel.methods.predictors.regression import excess_events, row_weights
from genesel.methods.predictors.weighted_sum import Ridge, WeightedSum
from genesel.settings.classifiers import Cox

MOST_FOR_NEWTON = 200  # columns: a step takes the cube of their number
_FLAT = 1e-11  # about twice the log-likelihood that is left to gain


def fit(data: Training, settings: Cox, seed: int) -> WeightedSum:
    assert isinstance(data.outcome, Survival)
    weights = row_weights(data)
    sets = RiskSets(data.outcome, weights, data.groups, data.cohorts)
    return Ridge(data, weights).fitted(
        partial(_coefficients, sets),
        excess_events(data, weights),
        information=sets.events.sum(),
    )


def _coefficients(sets: RiskSets, X: Floats, penalties: Floats) -> Floats:
    if X.shape[1] <= MOST_FOR_NEWTON:
        return sets.coefficients(X, penalties)
    # In these units the loss curves about alike in all directions.
    units = (penalties + np.einsum("s,sc,sc->c", sets.events, X, X)) ** -0.5

    def loss(point: Floats) -> tuple[float, Floats]:
        own = units * point
        risks, pull = X @ own, penalties * own
        gradient = (sets.expected(risks) - sets.events) @ X + pull
        return pull @ own / 2 - sets.log_likelihood(risks), units * gradient

    return units * minimise(loss, np.zeros(len(units)), 1.0, _FLAT)
