"""The last stage for survival and for values: a score, rescaled as unseen samples bore it out."""

from dataclasses import dataclass

import numpy as np

from genesel.core.hazards import RiskSets
from genesel.core.outcome import Survival, Values
from genesel.core.training import Training
from genesel.kernels.arrays import Floats
from genesel.methods.predictors.contract import Fitted
from genesel.methods.predictors.linear import LinearModel
from genesel.methods.predictors.regression import centred, row_weights, scales_of
from genesel.methods.predictors.straightening import Straightening

SLOPES = (0.05, 20.0)  # never 0 or less: the order of the samples is the predictor's


@dataclass(frozen=True, eq=False)
class RiskForecast:
    slope: float
    cut: float  # the training samples' median risk: the high-risk group lies above it
    horizon: float
    baseline: float  # survival at the horizon for a risk of 0

    def __call__(self, scores: Floats) -> tuple[Floats, Floats]:
        risks = self.slope * scores[:, 0]
        survival = self.baseline ** np.exp(risks.clip(-50, 50))
        return np.column_stack([risks, risks > self.cut, survival]), risks


@dataclass(frozen=True, eq=False)
class ValueForecast:
    scale: Straightening  # on which the line is straight
    slope: float
    intercept: float

    def __call__(self, scores: Floats) -> tuple[Floats, Floats]:
        values = self.scale.undone(self.intercept + self.slope * self.scale(scores))
        return values, values[:, 0]


def risk_columns(scores: Floats) -> dict[str, np.ndarray]:
    """What a `RiskForecast` gave, by name. A row of NaN has no group."""
    risks, high, survival = scores.T
    groups = np.select([high == 0, high == 1], ["low", "high"], "")
    return {"risk": risks, "risk_group": groups, "survival": survival}


def fit_forecast(
    data: Training, predictor: Fitted, unseen: Floats | None, horizon: float | None
) -> RiskForecast | ValueForecast:
    """Without `unseen` scores, the predictor's own are believed."""
    own, weights = predictor.scores(data.inputs), row_weights(data)
    if isinstance(data.outcome, Survival):
        horizon = horizon or data.outcome.usual_horizon
        return _risk_forecast(data, weights, own, unseen, horizon)
    assert isinstance(data.outcome, Values)
    values, slope = data.outcome.values[:, None], 1.0
    if isinstance(predictor, LinearModel):
        scale = predictor.outcome
    else:
        scale = Straightening.of(values, weights, may_log=False)
    if unseen is not None:
        column, factor = _standardised(scale(unseen), weights, data)
        slope = float(
            np.clip(weights @ (column * scale(values))[:, 0] / weights.sum() * factor, *SLOPES)
        )
    gap = scale(values) - slope * scale(own)
    return ValueForecast(scale, slope, float(np.average(gap[:, 0], weights=weights)))


def _risk_forecast(
    data: Training, weights: Floats, own: Floats, unseen: Floats | None, horizon: float
) -> RiskForecast:
    assert isinstance(data.outcome, Survival)
    slope, scores = 1.0, own
    if unseen is not None:
        column, factor = _standardised(scores := unseen, weights, data)
        sets = RiskSets(data.outcome, weights, data.groups, data.cohorts)
        slope = float(np.clip(sets.fit(column, np.ones(1)).coefficients[0] * factor, *SLOPES))
    everyone = RiskSets(data.outcome, weights, data.groups)
    hazard = everyone.baseline_hazard(slope * scores[:, 0], horizon)
    return RiskForecast(slope, _cut(slope * own[:, 0], weights), horizon, float(np.exp(-hazard)))


def _standardised(scores: Floats, weights: Floats, data: Training) -> tuple[Floats, float]:
    deviations = centred(scores, weights, data.cohorts)
    factor = scales_of(scores, deviations, weights)[0]
    return deviations * factor, factor


def _cut(risks: Floats, weights: Floats) -> float:
    """Midway between the two neighbouring risks that part the samples most evenly."""
    levels, level = np.unique(risks, return_inverse=True)
    below = np.bincount(level, weights).cumsum() / weights.sum()
    last = int(np.abs(below - 0.5).round(9).argmin())
    return float(levels[last : last + 2].mean())
