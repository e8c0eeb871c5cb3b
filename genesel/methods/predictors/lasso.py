"""The lasso for any outcome, with the penalty that does best in inner folds: a yardstick."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from genesel.core.balance import balanced_weights
from genesel.core.folds import stratified_folds
from genesel.core.outcome import Classes
from genesel.core.probabilities import softmax
from genesel.core.scales import log_floor, logged_above
from genesel.core.training import Training
from genesel.kernels.arrays import Floats, Ints, Mask
from genesel.kernels.jit import inline, kernel
from genesel.methods.predictors.losses import loss_of
from genesel.methods.predictors.regression import covariate_columns
from genesel.settings.classifiers import TunedLasso

PENALTIES = 0.75 ** np.arange(1, 16)  # as shares of the least that keeps every gene out
PATIENCE = 3  # penalties past the best one, after which the path ends
NEWTON_STEPS = 3
SCREEN = 0.9  # of the penalty: a gene with a gentler slope is not tried
NEWCOMERS = 60  # the most that are tried for an output at one penalty; others wait for the next


@dataclass(frozen=True, eq=False)
class LassoModel:
    floor: float | None  # linear values are logged above this
    weights: Floats  # genes by outputs
    covariate_weights: Floats
    intercepts: Floats
    gives_probabilities: bool

    def scores(self, X: Floats) -> Floats:
        genes, covariates = np.split(X, [len(self.weights)], axis=1)
        genes = logged_above(genes, self.floor)
        sums = np.einsum("sg,go->so", genes, self.weights) + self.intercepts
        sums += np.einsum("sc,co->so", covariates, self.covariate_weights)
        return softmax(sums) if self.gives_probabilities else sums

    def used_genes(self) -> Ints:
        return np.flatnonzero(self.weights.any(axis=1))

    def narrowed(self, keep: Ints) -> LassoModel:
        return replace(self, weights=self.weights[keep])


def fit(data: Training, settings: TunedLasso, seed: int) -> LassoModel:
    floor = log_floor(data.X)
    Z = np.array(logged_above(data.X, floor).T, np.float32, order="C")  # genes by samples
    mean = Z.mean(axis=1, dtype=np.float64).astype(np.float32)
    Z -= mean[:, None]
    sd = np.sqrt(np.einsum("gs,gs->g", Z, Z) / len(data.X))
    sd[sd <= 1e-6 * abs(mean)] = np.inf
    Z /= sd[:, None]
    free = np.vstack([covariate_columns(data).T, np.ones(len(data.X))])

    folds = stratified_folds(data.outcome.strata, data.groups, settings.folds, seed)
    weights = balanced_weights(data.y, data.groups)
    left_out = range(-1, folds.max() + 1 if folds.any() else 0)  # first none, then each fold
    views = np.array([weights * (folds != fold) for fold in left_out])
    fitted = _best_on_the_path(Z, free, data, views)
    of_covariates, intercepts, of_genes = np.split(fitted, [len(free) - 1, len(free)])
    of_genes = of_genes / sd[:, None]
    intercepts = intercepts[0] - mean @ of_genes
    return LassoModel(floor, of_genes, of_covariates, intercepts, isinstance(data.outcome, Classes))


def _best_on_the_path(Z: np.ndarray, free: Floats, data: Training, views: Floats) -> Floats:
    """The first view's weights, free terms first, at the penalty that suits the other views.

    All views go down the path side by side, so that one pass over the table serves them all.
    """
    (n_free, n_rows), shape = free.shape, (len(views), data.n_classes)
    losses, totals = [loss_of(data, view) for view in views], views.sum(axis=1)
    sums, weights = np.zeros((*shape, n_rows)), np.zeros((*shape, n_free + len(Z)))
    slopes, tried = np.empty(sums.shape, np.float32), np.zeros(weights.shape, bool)
    tried[:, :, :n_free] = True

    def improve(view: int, penalty: float) -> float:
        """Gives what the rows left out add to the loss: the one form that suits Cox's too."""
        terms = np.flatnonzero(tried[view].any(axis=0))
        columns = np.concatenate([free, Z[terms[n_free:] - n_free]])
        own, asked = weights[view].take(terms, axis=1), tried[view].take(terms, axis=1)
        total, now, penalty = sums[view], losses[view](sums[view]), penalty * totals[view]
        for _ in range(NEWTON_STEPS):
            _descend(own, total, now.slopes, now.curvatures, columns, asked, n_free, penalty)
            now = losses[view](total)
        weights[view][:, terms], slopes[view] = own, now.slopes / totals[view]
        tried[view][:, terms[n_free:]] = own[:, n_free:] != 0
        return losses[0](total).loss - now.loss

    def steepness() -> Floats:
        products = slopes.reshape(-1, n_rows) @ Z.T
        return np.abs(products, out=products)

    least = sum(improve(view, 0.0) for view in range(len(views)))
    best, since = weights[0].T.copy(), 0
    for penalty in steepness()[: data.n_classes].max(initial=0) * PENALTIES:
        for steep, own in zip(steepness(), tried.reshape(-1, n_free + len(Z)), strict=True):
            new = np.flatnonzero(steep > SCREEN * penalty)
            new = new[~own[n_free + new]]
            own[n_free + new[np.argsort(-steep[new], kind="stable")[:NEWCOMERS]]] = True
        added = sum(improve(view, float(penalty)) for view in range(len(views)))
        if added <= least:
            best, least, since = weights[0].T.copy(), added, 0
        elif (since := since + 1) == PATIENCE:
            break
    return best


@kernel
def _descend(
    weights: Floats,
    sums: Floats,
    slopes: Floats,
    curvatures: Floats,
    columns: Floats,
    asked: Mask,
    n_free: int,
    penalty: float,
) -> None:
    """Coordinate descent on each output's quadratic, in place. Most sweeps skip the genes at 0."""
    for fit in range(len(weights)):
        total, slope, curvature = sums[fit], slopes[fit], curvatures[fit]
        for sweep in range(4):
            for term in range(len(columns)):
                before, column = weights[fit, term], columns[term]
                if not asked[fit, term] or (sweep > 0 and before == 0):
                    continue
                pull, stiffness = _sums(slope, curvature, column)
                pull += stiffness * before
                shrunk = max(abs(pull) - (penalty if term >= n_free else 0.0), 0.0)
                weights[fit, term] = (shrunk if pull > 0 else -shrunk) / stiffness
                change = weights[fit, term] - before
                if change != 0:
                    for row in range(len(column)):
                        total[row] += change * column[row]
                        slope[row] += change * column[row] * curvature[row]


@inline
def _sums(slope: Floats, curvature: Floats, column: Floats) -> tuple[float, float]:
    """Odd and even rows apart, so that an addition need not wait for the last."""
    pull = stiffness = other_pull = other_stiffness = 0.0
    for row in range(1, len(column), 2):
        pull -= slope[row] * column[row]
        other_pull -= slope[row - 1] * column[row - 1]
        stiffness += curvature[row] * column[row] ** 2
        other_stiffness += curvature[row - 1] * column[row - 1] ** 2
    if len(column) % 2:
        pull -= slope[-1] * column[-1]
        stiffness += curvature[-1] * column[-1] ** 2
    return pull + other_pull, stiffness + other_stiffness + 1e-9
