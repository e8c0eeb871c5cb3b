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
from genesel.kernels.jit import compact_kernel, inline
from genesel.kernels.vectors import convert, filled, load, total
from genesel.methods.predictors.losses import loss_of
from genesel.methods.predictors.regression import covariate_columns
from genesel.settings.classifiers import TunedLasso

PENALTIES = 0.75 ** np.arange(1, 16)  # as shares of the least that keeps every gene out
PATIENCE = 3  # penalties past the best one, after which the path ends
NEWTON_STEPS = 3
SCREEN = 0.9  # of the penalty: a gene with a gentler slope is not tried
NEWCOMERS = 60  # the most that are tried for an output at one penalty; others wait for the next
_LANES = 8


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
    free = np.vstack([covariate_columns(data).T, np.ones(len(data.X))]).copy()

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
    (n_free, n_rows), n_outputs = free.shape, data.n_classes
    loss, totals = loss_of(data, views), views.sum(axis=1).repeat(n_outputs)
    sums = np.zeros((len(views), n_outputs, n_rows))
    weights = np.zeros((len(totals), n_free + len(Z)))  # a row for each output of each view
    tried = np.zeros(weights.shape, bool)
    tried[:, :n_free] = True

    def improve(penalty: float) -> Floats:
        """Gives how steeply the loss then falls with each gene."""
        places = np.flatnonzero(tried)
        fits, terms = np.divmod(places, n_free + len(Z))
        starts = np.searchsorted(fits, np.arange(len(tried) + 1))
        for _ in range(NEWTON_STEPS):
            own, slopes, curvatures = (a.reshape(-1, n_rows) for a in (sums, *loss.slopes(sums)))
            _descend(weights, own, slopes, curvatures, free, Z, terms, starts, penalty * totals)
        tried.put(places, (terms < n_free) | (weights.take(places) != 0))
        slopes = loss.slopes(sums)[0].reshape(-1, n_rows) / totals[:, None]
        products = slopes.astype(np.float32) @ Z.T
        return np.abs(products, out=products)

    steepness = improve(0.0)
    best, least, since = weights[:n_outputs].T.copy(), loss.left_out(sums), 0
    for penalty in steepness[:n_outputs].max(initial=0) * PENALTIES:
        steepness *= ~tried[:, n_free:]
        tried[:, n_free:] |= (steepness > SCREEN * penalty) & _among_the_largest(steepness)
        steepness = improve(float(penalty))
        if (added := loss.left_out(sums)) <= least:
            best, least, since = weights[:n_outputs].T.copy(), added, 0
        elif (since := since + 1) == PATIENCE:
            break
    return best


def _among_the_largest(rows: Floats) -> Mask:
    if rows.shape[1] <= NEWCOMERS:
        return np.ones(rows.shape, bool)
    return rows >= np.partition(rows, -NEWCOMERS)[:, -NEWCOMERS, None]


@compact_kernel
def _descend(
    weights: Floats,
    sums: Floats,
    slopes: Floats,
    curvatures: Floats,
    free: Floats,
    genes: Floats,
    terms: Ints,
    starts: Ints,
    penalties: Floats,
) -> None:
    """Coordinate descent on each output's quadratic, in place. Most sweeps skip the genes at 0."""
    for fit in range(len(weights)):
        rows = sums[fit], slopes[fit], curvatures[fit]
        for sweep in range(4):
            for term in terms[starts[fit] : starts[fit + 1]]:
                before = weights[fit, term]
                if sweep > 0 and before == 0:
                    continue
                if term < len(free):
                    weights[fit, term] = _moved(before, free[term], 0.0, *rows)
                else:
                    gene = genes[term - len(free)]
                    weights[fit, term] = _moved(before, gene, penalties[fit], *rows)


@inline
def _moved(
    before: float, column: Floats, penalty: float, sums: Floats, slope: Floats, curvature: Floats
) -> float:
    """A term's best weight. The rows' sums and slopes follow it."""
    pull, stiffness = _sums(slope, curvature, column)
    pull += stiffness * before
    shrunk = max(abs(pull) - penalty, 0.0)
    weight = (shrunk if pull > 0 else -shrunk) / stiffness
    if weight != before:
        for row in range(len(column)):
            sums[row] += (weight - before) * column[row]
            slope[row] += (weight - before) * column[row] * curvature[row]
    return weight


@inline
def _sums(slope: Floats, curvature: Floats, column: Floats) -> tuple[float, float]:
    whole = len(column) // _LANES * _LANES
    pulls = stiffnesses = filled(0.0, _LANES)
    for row in range(0, whole, _LANES):
        values = convert(load(column, row, _LANES), np.float64)
        pulls = pulls - load(slope, row, _LANES) * values
        stiffnesses = stiffnesses + load(curvature, row, _LANES) * values * values
    pull, stiffness = total(pulls), total(stiffnesses) + 1e-9
    for row in range(whole, len(column)):
        pull -= slope[row] * column[row]
        stiffness += curvature[row] * column[row] * column[row]
    return pull, stiffness
