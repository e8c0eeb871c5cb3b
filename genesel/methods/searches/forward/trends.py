"""Paths for survival and for values: each step takes the gene that explains most of the rest."""

import numpy as np

from genesel.core.matrix import evenly
from genesel.core.outcome import Values
from genesel.core.training import Training
from genesel.kernels.arrays import Floats, Ints, Mask
from genesel.methods.predictors.regression import (
    StandardGenes,
    centred,
    excess_events,
    noisiness,
    row_weights,
    scales_of,
    standardised,
    unexplained,
)
from genesel.methods.predictors.straightening import Straightening, column_blocks
from genesel.methods.searches.forward.normal_scores import normal_scores
from genesel.methods.searches.forward.walker import Path

USUAL, MOST_CHOSEN = 15, 30
MOST_STEPS = 200  # a larger panel is filled up with the genes that are best on their own
PROOF = 1.0  # less than for classes: real signals are weak here, and one gene serves them worst
SHORTLIST = 1000
SHRINKAGE = 0.4  # the ridge, as a share of a gene's variance, for each unit of noisiness
SMOOTHING = 0.2  # likewise, the ridge of the model of all genes
OWN = 0.2  # the share that is believed of any gene's own evidence
LONERS = 0.1  # the prior odds that a gene acts alone, times the number of genes
WITNESSES = 4000  # genes that show how alike two samples are
MOST_SMOOTHED = 2000  # more samples than this need no smoothing
NOVELTY = 0.1  # the least share of a gene's variance that covariates are taken to leave


class TrendWalker:
    """Genes are straightened once, for all views: that owes nothing to the outcome."""

    usual, most_chosen, proof = USUAL, MOST_CHOSEN, PROOF

    def __init__(self, data: Training):
        self.data, self.weights = data, row_weights(data)
        self.shares = self.weights / self.weights.sum()
        self.genes = StandardGenes(data, self.weights, np.float32)
        values = self.genes.values
        for block in column_blocks(*values.shape) if data.covariates is not None else ():
            left = unexplained(values[:, block], self.weights, data)
            values[:, block] = left / np.sqrt(np.maximum(self.shares @ left**2, NOVELTY))
        self.likeness = None
        if len(values) <= MOST_SMOOTHED:
            witnesses = values.take(evenly(values.shape[1], WITNESSES), axis=1)
            self.likeness = (witnesses @ witnesses.T).astype(float) / witnesses.shape[1]
        self.residuals = self._residuals(self.weights)

    def walk(self, views: list[Mask], forced: Ints, length: int) -> list[Path]:
        weights = self.weights * np.array(views)
        shares = weights / weights.sum(axis=1, keepdims=True)
        residuals = np.array([self._residuals(own) for own in weights])
        plain = self.genes.covariances(shares * residuals)
        noise = list(map(noisiness, plain, weights))
        smoothed = np.array(list(map(self._smoothed, residuals, weights, noise)))
        shared = self.genes.covariances(shares * smoothed)
        alone = shared + _believed(plain - shared)
        shortlists = [_shortlist(own, forced, length) for own in alone]
        listed = np.unique(np.concatenate(shortlists))  # one pass over the table for all views
        table = np.ascontiguousarray(self.genes.values.take(listed, axis=1).T)
        paths, steps = [], min(length, MOST_STEPS)
        for view, order in enumerate(shortlists):
            genes, ridge = table[np.searchsorted(listed, order)], SHRINKAGE * noise[view]
            path = _greedy(genes, alone[view, order], shares[view], ridge, len(forced), steps)
            filled = np.append(order[path.genes], np.delete(order, path.genes))
            paths.append(path._replace(genes=filled[:length]))
        return paths

    def gains(self, path: Path, view: Mask) -> Floats:
        """Each row's part in the correlation of prediction and outcome."""
        pairs = np.column_stack([self.residuals[~view], path.axes[:, ~view].cumsum(axis=0).T])
        weights = self.weights[~view]
        deviations = centred(pairs, weights, None)
        deviations *= scales_of(pairs, deviations, weights)
        return deviations[:, 1:].T * deviations[:, 0]

    def correct(self, path: Path, size: int) -> None:
        return None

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

    def _smoothed(self, residuals: Floats, weights: Floats, noise: float) -> Floats:
        """As a ridge model of all genes fits them, which favours genes that others agree with."""
        if self.likeness is None:
            return residuals
        seen, target = np.flatnonzero(weights), np.zeros(len(weights))
        likeness = self.likeness[np.ix_(seen, seen)]
        ridge = np.diag(SMOOTHING * noise / weights[seen])
        duals = np.linalg.solve(likeness + ridge, residuals[seen])
        target[seen] = likeness @ duals
        return target


def _shortlist(alone: Floats, forced: Ints, length: int) -> Ints:
    """The forced genes, and then the best others, best first."""
    merit = np.abs(alone)
    merit[forced] = -1
    count = min(max(SHORTLIST, length), len(merit) - len(forced))
    best = np.sort(np.argpartition(-merit, count - 1)[:count])
    return np.append(forced, best[np.argsort(-merit[best], kind="stable")])


def _believed(own: Floats) -> Floats:
    """Of what each gene shows beyond the model of all: little, unless it stands out from chance."""
    squares = own**2 / np.maximum(np.mean(own**2, axis=1, keepdims=True), 1e-300)
    stands_out = 1 / (1 + own.shape[1] / LONERS * np.exp(-squares / 2))
    return own * (OWN + (1 - OWN) * stands_out)


def _greedy(
    genes: np.ndarray, alone: Floats, shares: Floats, ridge: float, n_forced: int, length: int
) -> Path:
    """Forward ridge regression, from each gene's covariance with the target.

    Each step takes the new gene's part out of all the others, as a Cholesky factorisation does.
    An axis is what a step adds to the prediction.
    """
    single = shares.astype(np.float32)
    left, variances = alone.copy(), (np.square(genes) @ single).astype(float) + ridge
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
