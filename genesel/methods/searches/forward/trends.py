"""Paths for survival and for values: each step takes the gene that explains most of the rest."""

import numpy as np

from genesel.core.matrix import evenly
from genesel.core.outcome import Values
from genesel.core.training import Training
from genesel.kernels.arrays import Floats, Ints, Mask
from genesel.methods.predictors.regression import (
    centred,
    excess_events,
    noisiness,
    row_weights,
    scales_of,
    standardised,
    unexplained,
)
from genesel.methods.predictors.straightening import Straightening
from genesel.methods.searches.forward.normal_scores import normal_scores
from genesel.methods.searches.forward.walker import Path

USUAL, MOST_CHOSEN = 15, 30
MOST_STEPS = 200  # a larger panel is filled up with the genes that are best on their own
SHORTLIST = 1000
BLOCK = 2**16  # values straightened at a time: few enough to stay in the processor's cache
SHRINKAGE = 0.4  # the ridge, as a share of a gene's variance, for each unit of noisiness
SMOOTHING = 0.2  # likewise, the ridge of the model of all genes
OWN = 0.25  # the share of a sample's target that is its own outcome, not the smoothed one
WITNESSES = 4000  # genes that show how alike two samples are
MOST_SMOOTHED = 2000  # more samples than this need no smoothing
NOVELTY = 0.1  # the least share of a gene's variance that covariates are taken to leave


class TrendWalker:
    """Genes are straightened once, for all views: that owes nothing to the outcome."""

    usual, most_chosen = USUAL, MOST_CHOSEN

    def __init__(self, data: Training):
        self.data, self.weights = data, row_weights(data)
        self.shares = self.weights / self.weights.sum()
        self.genes = np.empty(data.X.T.shape, np.float32)
        width = max(8, BLOCK // len(data.X))
        for start in range(0, len(self.genes), width):
            self.genes[start : start + width] = self._straightened(slice(start, start + width)).T
        self.likeness = None
        if len(data.X) <= MOST_SMOOTHED:
            witnesses = self.genes[evenly(len(self.genes), WITNESSES)]
            self.likeness = (witnesses.T @ witnesses).astype(float) / len(witnesses)
        self.residuals = self._residuals(self.weights)

    def walk(self, views: list[Mask], forced: Ints, length: int) -> list[Path]:
        return [self._path(self.weights * view, forced, length) for view in views]

    def gains(self, path: Path, view: Mask) -> Floats:
        """Each row's part in the correlation of prediction and outcome."""
        pairs = np.column_stack([self.residuals[~view], path.axes[:, ~view].cumsum(axis=0).T])
        weights = self.weights[~view]
        deviations = centred(pairs, weights, None)
        deviations *= scales_of(pairs, deviations, weights)
        return deviations[:, 1:].T * deviations[:, 0]

    def correct(self, path: Path, size: int) -> None:
        return None

    def _straightened(self, block: slice) -> Floats:
        X, weights = self.data.X[:, block], self.weights
        values = Straightening.of(X, weights)(X)
        genes = centred(values, weights, self.data.cohorts)
        genes *= scales_of(values, genes, weights)
        if self.data.covariates is None:
            return genes
        genes = unexplained(genes, weights, self.data)
        return genes / np.sqrt(np.maximum(self.shares @ genes**2, NOVELTY))

    def _residuals(self, weights: Floats) -> Floats:
        """What cohorts and covariates leave of the outcome, for the rows with weight."""
        if not isinstance(self.data.outcome, Values):
            return standardised(excess_events(self.data, weights), weights)
        # Halfway between values and ranks: a tail still counts, and cannot rule.
        seen, target = weights > 0, np.zeros((len(weights), 1))
        values, own = self.data.outcome.values[seen, None], weights[seen]
        straight = centred(Straightening.of(values, own)(values), own, None)[:, 0]
        target[seen, 0] = standardised(straight, own) + normal_scores(values, own)[0]
        return standardised(unexplained(target, weights, self.data)[:, 0], weights)

    def _smoothed(self, residuals: Floats, weights: Floats, ridge: float) -> Floats:
        """Drawn towards a ridge model of all genes, which favours genes that others agree with."""
        if self.likeness is None:
            return residuals
        seen, target = np.flatnonzero(weights), OWN * residuals
        likeness = self.likeness[np.ix_(seen, seen)]
        duals = np.linalg.solve(likeness + np.diag(ridge / weights[seen]), residuals[seen])
        target[seen] += (1 - OWN) * (likeness @ duals)
        return target

    def _path(self, weights: Floats, forced: Ints, length: int) -> Path:
        residuals, shares = self._residuals(weights), weights / weights.sum()
        noise = noisiness(self.genes @ (shares * residuals).astype(np.float32), weights)
        target = self._smoothed(residuals, weights, SMOOTHING * noise)
        alone = self.genes @ (shares * target).astype(np.float32)
        merit = np.abs(alone)
        merit[forced] = -1
        order = np.append(forced, np.argsort(-merit, kind="stable")[: len(merit) - len(forced)])
        candidates = order[: len(forced) + SHORTLIST]
        ridge = SHRINKAGE * noise
        steps = min(length, MOST_STEPS)
        path = _greedy(self.genes[candidates], alone[candidates], shares, ridge, len(forced), steps)
        genes = np.append(order[path.genes], np.delete(order, path.genes))[:length]
        return path._replace(genes=genes)


def _greedy(
    genes: np.ndarray, alone: Floats, shares: Floats, ridge: float, n_forced: int, length: int
) -> Path:
    """Forward ridge regression, from each gene's covariance with the target.

    Each step takes the new gene's part out of all the others, as a Cholesky factorisation does.
    An axis is what a step adds to the prediction.
    """
    single = shares.astype(np.float32)
    left, variances = alone.astype(float), (np.square(genes) @ single).astype(float) + ridge
    taken, coefficients = np.empty(length, np.int64), np.empty(length)
    loadings, axes = np.empty((length, len(genes))), np.empty((length, len(shares)))
    for step in range(length):
        gene = step if step < n_forced else int((left**2 / variances).argmax())
        earlier, novelty = loadings[:step, gene], np.sqrt(variances[gene])
        loadings[step] = (genes @ (genes[gene] * single) - earlier @ loadings[:step]) / novelty
        axes[step] = (genes[gene] - earlier @ axes[:step]) / novelty
        taken[step], coefficients[step] = gene, left[gene] / novelty
        left -= coefficients[step] * loadings[step]
        variances -= loadings[step] ** 2
        left[taken[: step + 1]], variances[taken[: step + 1]] = 1, -1  # never again
    evaluations = sum(len(genes) - step for step in range(n_forced, length))
    return Path(taken, axes * coefficients[:, None], evaluations)
