"""The last stage for survival and for values: a score, rescaled as unseen samples bore it out."""

from dataclasses import dataclass, replace

import numpy as np

from genesel.core.hazards import RiskSets
from genesel.core.outcome import Survival, Values
from genesel.core.training import Training
from genesel.kernels.arrays import Floats
from genesel.methods.predictors.contract import Fitted
from genesel.methods.predictors.linear import LinearModel, ridge_solution
from genesel.methods.predictors.regression import (
    COVARIATE_PENALTY,
    centred,
    covariate_columns,
    row_weights,
    scales_of,
    unexplained,
)
from genesel.methods.predictors.weighted_sum import Solver, WeightedSum

SLOPES = (0.05, 20.0)  # never 0 or less: the order of the samples is the predictor's


@dataclass(frozen=True, eq=False)
class RiskForecast:
    cut: float  # the training samples' median risk: the high-risk group lies above it
    horizon: float
    baseline: float  # survival at the horizon for a risk of 0

    def __call__(self, scores: Floats) -> tuple[Floats, Floats]:
        risks = scores[:, 0]
        survival = self.baseline ** np.exp(risks.clip(-50, 50))
        return np.column_stack([risks, risks > self.cut, survival]), risks


@dataclass(frozen=True, eq=False)
class ValueForecast:
    def __call__(self, scores: Floats) -> tuple[Floats, Floats]:
        return scores, scores[:, 0]


def risk_columns(scores: Floats) -> dict[str, np.ndarray]:
    """What a `RiskForecast` gave, by name. A row of NaN has no group."""
    risks, high, survival = scores.T
    groups = np.select([high == 0, high == 1], ["low", "high"], "")
    return {"risk": risks, "risk_group": groups, "survival": survival}


def weighs_covariates(data: Training) -> bool:
    """Whether rescaling sets genes against covariates, and so changes the order of samples."""
    has_both = data.covariates is not None and data.X.shape[1] > 0
    return has_both and isinstance(data.outcome, Survival | Values)


def fit_forecast(
    data: Training, predictor: Fitted, unseen: Floats | None, horizon: float | None
) -> tuple[Fitted, RiskForecast | ValueForecast]:
    """The predictor rescaled by the `unseen` scores, if there are any, and what follows it."""
    outcome, weights = data.outcome, row_weights(data)
    if isinstance(outcome, Values):
        if unseen is not None and isinstance(predictor, LinearModel):
            solve = ridge_solution(predictor.outcome(outcome.values[:, None])[:, 0], weights)
            total, _ = _rescaled(predictor.total, predictor.outcome(unseen), solve, data, weights)
            predictor = replace(predictor, total=total).with_mean_of(data, weights)
        return predictor, ValueForecast()

    assert isinstance(outcome, Survival)
    risks = None
    if unseen is not None and isinstance(predictor, WeightedSum):
        solve = RiskSets(outcome, weights, data.groups, data.cohorts).coefficients
        predictor, risks = _rescaled(predictor, unseen, solve, data, weights)
    own, horizon = predictor.scores(data.inputs)[:, 0], horizon or outcome.usual_horizon
    everyone = RiskSets(outcome, weights, data.groups)
    hazard = everyone.baseline_hazard(own if risks is None else risks, horizon)
    return predictor, RiskForecast(_cut(own, weights), horizon, float(np.exp(-hazard)))


def _rescaled(
    total: WeightedSum, unseen: Floats, solve: Solver, data: Training, weights: Floats
) -> tuple[WeightedSum, Floats]:
    """The sum refitted as two parts, and the unseen scores likewise, less their mean.

    The covariates get new weights. What the genes add to them is shrunk by the ridge and flattered
    by the search, so it gets the slope that it showed on the unseen rows.
    """
    known = centred(covariate_columns(data), weights, data.cohorts)
    added = unexplained(unseen, weights, data)
    scale = scales_of(unseen, added, weights)
    columns = np.hstack([added * scale, known])
    first, others = np.split(solve(columns, np.full(columns.shape[1], COVARIATE_PENALTY)), [1])
    slope = float(np.clip(first * scale, *SLOPES)[0])

    own, roots = total.scores(data.inputs)[:, 0], np.sqrt(weights)
    shared = np.linalg.lstsq(known * roots[:, None], own * roots)[0]
    change = np.append(np.zeros(data.X.shape[1]), others - slope * shared)
    rescaled = replace(total, weights=slope * total.weights + change)
    moved = np.average(rescaled.scores(data.inputs)[:, 0] - own, weights=weights)
    risks = slope * added + covariate_columns(data) @ others[:, None]
    return replace(rescaled, intercept=total.intercept - moved), centred(risks, weights, None)[:, 0]


def _cut(risks: Floats, weights: Floats) -> float:
    """Midway between the two neighbouring risks that part the samples most evenly."""
    levels, level = np.unique(risks, return_inverse=True)
    below = np.bincount(level, weights).cumsum() / weights.sum()
    last = int(np.abs(below - 0.5).round(9).argmin())
    return float(levels[last : last + 2].mean())
