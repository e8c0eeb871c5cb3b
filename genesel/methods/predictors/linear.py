"""The model for a value: ridge regression, of the value's log if that fits better."""

from dataclasses import dataclass, replace

import numpy as np

from genesel.core.outcome import Values
from genesel.core.training import Training
from genesel.kernels.arrays import Floats
from genesel.methods.predictors.regression import centred, row_weights, unexplained
from genesel.methods.predictors.straightening import Straightening
from genesel.methods.predictors.weighted_sum import Ridge, Solver, WeightedSum
from genesel.settings.classifiers import Linear


@dataclass(frozen=True)
class LinearModel:
    total: WeightedSum
    outcome: Straightening  # the sum is on this scale

    def scores(self, X: Floats) -> Floats:
        return self.outcome.undone(self.total.scores(X))

    def with_mean_of(self, data: Training, weights: Floats) -> "LinearModel":
        """The mean of logs lies below the log of the mean: make up for that, as Duan does."""
        if not self.outcome.logged.any():
            return self
        assert isinstance(data.outcome, Values)
        logs = np.hstack(
            [self.outcome(data.outcome.values[:, None]), self.total.scores(data.inputs)]
        )
        observed, fitted = np.log2(weights @ np.exp2(logs - logs.max()))
        return replace(
            self, total=replace(self.total, intercept=self.total.intercept + observed - fitted)
        )

    def reading(self) -> str:
        own = self.outcome
        value = f"2^total − {own.offsets[0]:.6g}" if own.logged[0] else "the total"
        return f"The prediction is {value}, kept between {own.low[0]:.6g} and {own.high[0]:.6g}."


def fit(data: Training, settings: Linear, seed: int) -> LinearModel:
    assert isinstance(data.outcome, Values)
    values, weights = data.outcome.values[:, None], row_weights(data)
    ridge, scale = Ridge(data, weights), Straightening.of(values, weights)
    if not scale.logged.any():
        return _on_scale(scale, ridge, data)

    scale = replace(scale, high=np.minimum(scale.high, values.max()))  # a power soon runs away
    # Skew may come from the genes, or from effects that multiply: the likelier model tells.
    plain = Straightening.of(values, weights, may_log=False)
    fenced = np.clip(values, scale.low, scale.high)

    def error(model: LinearModel) -> float:
        logged = model.outcome.logged.any()
        pair = np.hstack([scale(values) if logged else fenced, model.total.scores(data.inputs)])
        observed, fitted = centred(pair, weights, data.cohorts).T * np.sqrt(weights)
        left = observed @ observed - (observed @ fitted) ** 2 / max(fitted @ fitted, 1e-300)
        stretch = np.log(2) * np.exp2(np.average(scale(values)[:, 0], weights=weights))
        return left * stretch**2 if logged else left  # as Box and Cox compare scales

    models = (_on_scale(each, ridge, data) for each in (scale, plain))
    return min(models, key=error).with_mean_of(data, weights)


def ridge_solution(target: Floats, weights: Floats) -> Solver:
    def solve(columns: Floats, penalties: Floats) -> Floats:
        weighted = columns.T * weights
        information = weighted @ columns + np.diag(penalties)
        return np.linalg.solve(information, weighted @ target).astype(float)

    return solve


def _on_scale(scale: Straightening, ridge: Ridge, data: Training) -> LinearModel:
    assert isinstance(data.outcome, Values)
    target, weights = scale(data.outcome.values[:, None]), ridge.weights
    solve = ridge_solution(target[:, 0], weights)
    total = ridge.fitted(solve, unexplained(target, weights, data)[:, 0], weights.sum())
    mean = float(np.average(target[:, 0], weights=weights))
    return LinearModel(replace(total, intercept=total.intercept + mean), scale)
