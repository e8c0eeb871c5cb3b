"""The recommended classifier: class-weighted ridge logistic regression on reshaped genes."""

from dataclasses import dataclass
from functools import cache
from statistics import NormalDist, median_low

import numpy as np

from genesel.core.balance import balanced_weights, class_weights, likeness_in_groups
from genesel.core.probabilities import softmax
from genesel.core.training import Training
from genesel.kernels.arrays import Floats, Ints
from genesel.kernels.jit import inline, kernel
from genesel.kernels.ordering import sorted_keys
from genesel.kernels.vectors import at, filled, load, store
from genesel.methods.predictors.contract import Bends
from genesel.methods.predictors.softmax import ridge_softmax
from genesel.settings.classifiers import Logistic

STEPS = 8  # between a gene's knots
REACH = 2.4  # of the outer knots, in normal scores, unless a class could lie wholly beyond
BEYOND = 0.3  # the most that lies beyond an outer knot, in classes
EASE = 2.0  # a step rises by e / (EASE - e), if the classes explain a share e of its variance
VARIANCE_FLOOR = 0.1  # added to the variance within classes, of a total of 1
TINY_CLASS = 5  # rows: too few to learn a gene's shape from
COVARIATE_UNIT = 8.0  # stretching a covariate divides its ridge by the square of this
BLOCK = 2**16  # values transformed at a time: few enough to stay in the processor's cache


@dataclass(frozen=True)
class LogisticModel:
    knots: Floats  # genes by knots: quantiles of the training values
    heights: Floats  # genes by knots: the scores that these map to
    coefficients: Floats  # genes and then covariates, by classes
    intercepts: Floats
    present: Ints  # 1 for each class that the training rows had

    def scores(self, X: Floats) -> Floats:
        scores = np.array(X.T, order="C")
        genes = scores[: len(self.knots)]
        _climb(genes, genes.copy(), *_ramps(self.knots), self.heights)
        logits = _logits(scores, self.coefficients) + self.intercepts
        logits[:, self.present == 0] = -np.inf
        return softmax(logits)

    def bends(self) -> list[Bends]:
        return [Bends(knots) for knots in self.knots]

    def sums(self, scores: Floats) -> Floats:
        return np.log(np.maximum(scores, 1e-300))

    def reading(self) -> str:
        if len(self.present) == 2:
            return "The positive class's probability is 1 / (1 + exp(−total))."
        return "A class's probability is exp(its total), over that summed for all classes."


def fit(data: Training, settings: Logistic, seed: int) -> LogisticModel:
    present = np.bincount(data.y, minlength=data.n_classes) > 0
    y = (present.cumsum() - 1)[data.y]
    weights = balanced_weights(y, data.groups, likeness_in_groups(data.X, y, data.groups))
    shares = weights / weights.sum()

    n_samples, n_genes = data.X.shape
    knots, heights = np.empty((2, n_genes, STEPS + 1))
    covariates = np.empty((n_samples, 0)) if data.covariates is None else data.covariates
    design = np.ones((n_genes + covariates.shape[1] + 1, n_samples))
    scores, design[n_genes:-1] = design[:n_genes], COVARIATE_UNIT * covariates.T
    shape = _straighten if median_low(np.bincount(y)) <= TINY_CLASS else _reshape
    width = max(8, BLOCK // n_samples)
    for start in range(0, n_genes, width):
        block = slice(start, start + width)
        knots[block], heights[block] = shape(data.X[:, block], y, shares, scores[block])

    fitted = np.zeros((len(design), data.n_classes))
    fitted[:, present] = ridge_softmax(design, y, weights)
    fitted[n_genes:-1] *= COVARIATE_UNIT
    return LogisticModel(knots, heights, fitted[:-1], fitted[-1], present.astype(np.int64))


def _reshape(X: Floats, y: Ints, shares: Floats, scores: Floats) -> tuple[Floats, Floats]:
    """Fill in the training scores, and give the knots and their heights: a row for each gene.

    Scores are centred, and vary by about 1 within classes, so the ridge spares the clean genes.
    """
    genes = np.array(X.T, order="C")
    knots = _quantiles(genes, *sorted_keys(genes), shares, _knot_shares(int(y.max()) + 1))
    ramps = _ramps(knots)
    sums, squares = np.zeros((y.max() + 1, len(genes), STEPS)), np.empty((len(genes), STEPS))
    _sum_steps(sums, squares, genes, *ramps, y, shares)

    # A gene rises where it parts the classes, and stays nearly flat where it is only noise.
    # So the marker of a rare class keeps its wide gap, on any scale.
    mean = sums.sum(axis=0)
    offsets = len(sums) * sums - mean
    explained = np.square(offsets).mean(axis=0) / (squares - mean**2 + 1e-9)
    rises = explained / (EASE - explained)
    heights = np.column_stack([-(rises * mean).sum(axis=1), rises]).cumsum(axis=1)
    _climb(scores, genes, *ramps, heights)

    total = np.square(scores) @ shares
    between = np.square(np.einsum("cgs,gs->cg", offsets, rises)).mean(axis=0)
    scale = (total > 1e-12) / np.sqrt(np.maximum(total * (1 + VARIANCE_FLOOR) - between, 1e-12))
    scores *= scale[:, None]
    return knots, heights * scale[:, None]


@cache
def _knot_shares(n_classes: int) -> Floats:
    reach = max(REACH, -NormalDist().inv_cdf(BEYOND / n_classes))
    return np.array([NormalDist().cdf(score) for score in np.linspace(-reach, reach, STEPS + 1)])


def _straighten(X: Floats, y: Ints, shares: Floats, scores: Floats) -> tuple[Floats, Floats]:
    """Like `_reshape`, but a score follows the value or its log: whichever is more like normal."""
    genes = np.array(X.T, order="C")
    lowest = genes.min(axis=1, keepdims=True)
    offsets = np.where(lowest > 0, 0, 1 - lowest)
    logs = np.log(genes + offsets)
    averaging = (y[:, None] == np.arange(y.max() + 1)) * class_weights(y, shares)[:, None]

    def within(values: Floats) -> Floats:
        return np.square(values - (values @ averaging)[:, y]) @ shares[:, None]

    logged = (lowest >= 0) & (within(logs) * np.exp(2 * logs @ shares[:, None]) < within(genes))
    values = np.where(logged, logs, genes)
    levels = np.linspace(values.min(axis=1), values.max(axis=1), STEPS + 1).T.copy()
    knots = np.where(logged, np.exp(levels * logged) - offsets, levels)
    mean = values @ shares[:, None]
    variance = within(values) + VARIANCE_FLOOR * np.square(values - mean) @ shares[:, None]
    varies = np.ptp(values, axis=1, keepdims=True) > 0
    heights = varies * (levels - mean) / np.sqrt(variance + 1e-300)
    _climb(scores, genes, *_ramps(knots), heights)
    return knots, heights


def _ramps(knots: Floats) -> tuple[Floats, Floats]:
    """The middle and the slope of each step. Between equal knots it is all but vertical."""
    widths = knots[:, 1:] - knots[:, :-1]
    return knots[:, :-1] + widths / 2, 1 / np.maximum(widths, 1e-300)


@inline
def _climbed(value: float, middle: float, slope: float) -> float:
    """How much of a step lies below the value, from 0 to 1."""
    return min(max((value - middle) * slope + 0.5, 0.0), 1.0)


@kernel
def _sum_steps(
    sums: Floats,
    squares: Floats,
    genes: Floats,
    middles: Floats,
    slopes: Floats,
    y: Ints,
    shares: Floats,
) -> None:
    """Weighted sums of the parts climbed, by class, and of their squares. Each step is a lane."""
    for gene in range(len(genes)):
        middle, slope = load(middles, gene * STEPS, STEPS), load(slopes, gene * STEPS, STEPS)
        square = filled(0.0, STEPS)
        for row in range(len(y)):
            part = _climbed(genes[gene, row], middle, slope)
            place = (y[row] * len(genes) + gene) * STEPS
            store(sums, place, load(sums, place, STEPS) + part * shares[row])
            square = square + part * part * shares[row]
        store(squares, gene * STEPS, square)


@kernel
def _climb(scores: Floats, genes: Floats, middles: Floats, slopes: Floats, heights: Floats) -> None:
    """Linear between knots and flat beyond them. Equal knots give the middle of their heights."""
    for gene in range(len(genes)):
        values, out = genes[gene], scores[gene]
        for row in range(len(out)):
            out[row] = heights[gene, 0]
        for step in range(middles.shape[1]):
            middle, slope = middles[gene, step], slopes[gene, step]
            rise = heights[gene, step + 1] - heights[gene, step]
            for row in range(len(out)):
                out[row] += rise * _climbed(values[row], middle, slope)


@kernel
def _quantiles(genes: Floats, all_keys: Ints, mask: int, shares: Floats, wanted: Floats) -> Floats:
    """Weighted quantiles of each gene, linear between the middles of the samples' shares."""
    knots = np.empty((len(genes), len(wanted)))
    for gene in range(len(genes)):
        values, keys = genes[gene], all_keys[gene]
        end, below = 0, 0.0  # the samples before `end` hold the share `below`
        for knot in range(len(wanted)):
            while end < len(keys):
                share = at(shares, at(keys, end) & mask)
                if below + share / 2 > wanted[knot]:
                    break
                end, below = end + 1, below + share
            low, high = keys[max(end - 1, 0)] & mask, keys[min(end, len(keys) - 1)] & mask
            part = (2 * (wanted[knot] - below) + shares[low]) / (shares[low] + shares[high])
            knots[gene, knot] = values[low] + (values[high] - values[low]) * part
    return knots


@kernel
def _logits(scores: Floats, coefficients: Floats) -> Floats:
    """A matrix product whose rounding, unlike BLAS's, does not depend on the other samples."""
    logits = np.zeros((scores.shape[1], coefficients.shape[1]))
    for gene in range(len(scores)):
        for row in range(len(logits)):
            for label in range(logits.shape[1]):
                logits[row, label] += scores[gene, row] * coefficients[gene, label]
    return logits
