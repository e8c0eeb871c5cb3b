"""The model for survival: Cox's, with a ridge penalty, and a baseline for each cohort."""

from genesel.core.hazards import RiskSets
from genesel.core.outcome import Survival
from genesel.core.training import Training
from genesel.methods.predictors.regression import excess_events, row_weights
from genesel.methods.predictors.weighted_sum import Ridge, WeightedSum
from genesel.settings.classifiers import Cox


def fit(data: Training, settings: Cox, seed: int) -> WeightedSum:
    assert isinstance(data.outcome, Survival)
    weights = row_weights(data)
    sets = RiskSets(data.outcome, weights, data.groups, data.cohorts)
    return Ridge(data, weights).fitted(
        sets.coefficients,
        excess_events(data, weights),
        information=sets.events.sum(),
    )
