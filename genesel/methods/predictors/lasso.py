"""The lasso for any outcome, with the penalty that does best in inner folds: a yardstick."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from genesel.core.balance import balanced_weights
from genesel.core.folds import stratified_folds
from genesel.core.outcome import Classes
from genesel.core.probabilities import softmax
from genesel.core.scales import log_floor
from genesel.core.training import Training
from genesel.kernels.arrays import Floats, Ints
from genesel.kernels.jit import kernel
from genesel.methods.predictors.losses import loss_of
from genesel.settings.classifiers import Lasso

PENALTIES = 0.75 ** np.arange(1, 16)  # as shares of the least that keeps every gene out
PATIENCE = 3  # penalties past the best one, after which the path ends
NEWTON_STEPS = 3
SCREEN = 0.9  # of the penalty: a gene with a gentler slope is not tried


@dataclass(frozen=True, eq=False)
class LassoModel:
    floor: float | None  # linear values are logged above this
    weights: Floats  # genes by outputs
    covariate_weights: Floats
    intercepts: Floats
    gives_probabilities: bool

    def scores(self, X: Floats) -> Floats:
        genes, covariates = np.split(X, [len(self.weights)], axis=1)
        sums = np.einsum("sg,go->so", _logged(genes, self.floor), self.weights) + self.intercepts
        sums += np.einsum("sc,co->so", covariates, self.covariate_weights)
        return softmax(sums) if self.gives_probabilities else sums

    def used_genes(self) -> Ints:
        return np.flatnonzero(self.weights.any(axis=1))

    def narrowed(self, keep: Ints) -> LassoModel:
        return replace(self, weights=self.weights[keep])


def fit(data: Training, settings: Lasso, seed: int) -> LassoModel:
    floor = log_floor(data.X)
    Z = _logged(data.X, floor)
    mean = Z.mean(axis=0)
    Z = (Z - mean).astype(np.float32)
    sd = np.sqrt(np.einsum("sg,sg->g", Z, Z) / len(Z))
    sd[sd < 1e-12] = np.inf
    Z /= sd
    covariates = np.empty((len(Z), 0)) if data.covariates is None else data.covariates
    free = np.column_stack([covariates, np.ones(len(Z))])

    folds = stratified_folds(data.outcome.strata, data.groups, settings.folds, seed)
    weights = balanced_weights(data.y, data.groups)
    left_out = range(-1, folds.max() + 1 if folds.any() else 0)  # first none, then each fold
    views = np.array([weights * (folds != fold) for fold in left_out])
    fitted = _best_on_the_path(Z, free, data, views)
    of_covariates, intercepts, of_genes = np.split(fitted, [len(free.T) - 1, len(free.T)])
    of_genes = of_genes / sd[:, None]
    intercepts = intercepts[0] - mean @ of_genes
    return LassoModel(floor, of_genes, of_covariates, intercepts, isinstance(data.outcome, Classes))


def _logged(X: Floats, floor: float | None) -> Floats:
    return X if floor is None else np.log(np.maximum(X, floor))


def _best_on_the_path(Z: Floats, free: Floats, data: Training, views: Floats) -> Floats:
    """The first view's weights, free terms first, at the penalty that suits the other views.

    All views go down the path side by side, so that one pass over the table serves them all.
    """
    n_free, shape = free.shape[1], (len(views), data.n_classes)
    losses, totals = [loss_of(data, view) for view in views], views.sum(axis=1)
    sums, weights = np.zeros((*shape, len(Z))), np.zeros((*shape, n_free + Z.shape[1]))
    slopes = np.empty(sums.shape, np.float32)

    def improve(view: int, genes: Ints, penalty: float) -> float:
        """Gives what the rows left out add to the loss: the one form that suits Cox's too."""
        terms = np.concatenate([np.arange(n_free), n_free + genes])
        columns = np.ascontiguousarray(np.vstack([free.T, Z.take(genes, axis=1).T]))
        own, total, now = weights[view].take(terms, axis=1), sums[view], losses[view](sums[view])
        for _ in range(NEWTON_STEPS):
            _descend(
                own, total, now.slopes, now.curvatures, columns, n_free, penalty * totals[view]
            )
            now = losses[view](total)
        weights[view][:, terms], slopes[view] = own, now.slopes / totals[view]
        return losses[0](total).loss - now.loss

    def steepness() -> Floats:
        return abs(slopes.reshape(-1, len(Z)) @ Z).reshape(*shape, -1).max(axis=1)

    least = sum(improve(view, np.arange(0), 0.0) for view in range(len(views)))
    best, since = weights[0].T.copy(), 0
    for penalty in steepness()[0].max(initial=0) * PENALTIES:
        tried = (steepness() > SCREEN * penalty) | weights[:, :, n_free:].any(axis=1)
        added = sum(improve(v, np.flatnonzero(own), float(penalty)) for v, own in enumerate(tried))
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
    n_free: int,
    penalty: float,
) -> None:
    """Coordinate descent on each output's quadratic, in place. Most sweeps skip the genes at 0."""
    for fit in range(len(weights)):
        total, slope, curvature = sums[fit], slopes[fit], curvatures[fit]
        for sweep in range(4):
            for term in range(len(columns)):
                before, column = weights[fit, term], columns[term]
                if sweep > 0 and before == 0:
                    continue
                pull, stiffness = 0.0, 1e-9
                for row in range(len(column)):
                    pull -= slope[row] * column[row]
                    stiffness += curvature[row] * column[row] * column[row]
                pull += stiffness * before
                shrunk = max(abs(pull) - (penalty if term >= n_free else 0.0), 0.0)
                weights[fit, term] = (shrunk if pull > 0 else -shrunk) / stiffness
                change = weights[fit, term] - before
                if change != 0:
                    for row in range(len(column)):
                        total[row] += change * column[row]
                        slope[row] += change * column[row] * curvature[row]
