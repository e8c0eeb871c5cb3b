"""The recommended classifier: class-weighted ridge logistic regression on roughly normal scores."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from genesel.balance import balanced_weights
from genesel.classifiers.softmax import ridge_softmax
from genesel.kernels.jit import kernel
from genesel.ordering import sorted_keys
from genesel.settings.classifiers import Logistic
from genesel.training import Floats, Ints, Training

KNOT_SCORES = np.linspace(-2.7, 2.7, 7)
KNOT_SHARES = np.array([NormalDist().cdf(score) for score in KNOT_SCORES])
KNOT_WEIGHTS = np.array([NormalDist().pdf(score) for score in KNOT_SCORES])
VARIANCE_FLOOR = 0.1  # added to the variance within classes, of a total of 1
BLOCK = 2**16  # values transformed at a time: few enough to stay in the processor's cache


@dataclass(frozen=True)
class LogisticModel:
    knots: Floats  # genes by knots: quantiles of the training values
    heights: Floats  # genes by knots: the scores that these map to
    coefficients: Floats  # genes by classes
    intercepts: Floats
    present: Ints  # 1 for each class that the training rows had

    def probabilities(self, X: Floats) -> Floats:
        scores = _scores(np.array(X.T, order="C"), self.knots, self.heights)
        logits = _logits(scores, self.coefficients) + self.intercepts
        logits[:, self.present == 0] = -np.inf
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)


def fit(data: Training, settings: Logistic, seed: int) -> LogisticModel:
    present = np.bincount(data.y, minlength=data.n_classes) > 0
    y = (present.cumsum() - 1)[data.y]
    weights = balanced_weights(y, data.groups)
    shares = weights / weights.sum()

    n_samples, n_genes = data.X.shape
    knots, heights = np.empty((2, n_genes, len(KNOT_SCORES)))
    scores = np.empty((n_genes, n_samples))
    width = max(8, BLOCK // n_samples)
    for start in range(0, n_genes, width):
        block = slice(start, start + width)
        knots[block], heights[block], scores[block] = _transform(data.X[:, block], y, shares)

    fitted = np.zeros((n_genes + 1, data.n_classes))
    fitted[:, present] = ridge_softmax(scores, y, weights)
    return LogisticModel(knots, heights, fitted[:-1], fitted[-1], present.astype(np.int64))


def _transform(X: Floats, y: Ints, shares: Floats) -> tuple[Floats, Floats, Floats]:
    """The knots, their heights and the training scores, each with a row for each gene.

    Scores are centred, and vary by about 1 within classes, so the ridge spares the clean genes.
    """
    genes = np.array(X.T, order="C")
    keys, mask = sorted_keys(genes)
    knots = _quantiles(genes, keys & mask, shares, KNOT_SHARES)
    heights = _heights(knots)
    scores = _scores(genes, knots, heights)
    n_classes = y.max() + 1
    means = scores @ (np.eye(n_classes)[y] * (n_classes * shares[:, None]))
    centre = means.mean(axis=1, keepdims=True)
    scores -= centre
    total = np.square(scores) @ shares
    within = total * (1 + VARIANCE_FLOOR) - means.var(axis=1)
    scale = ((total > 1e-12) / np.sqrt(np.maximum(within, 1e-12)))[:, None]
    scores *= scale
    return knots, (heights - centre) * scale, scores


def _heights(knots: Floats) -> Floats:
    """Half normal score, which ignores the scale, and half tamed value, which keeps wide gaps."""
    offsets = knots - knots[:, len(KNOT_SCORES) // 2, None]
    spread = 2 * np.abs(offsets) @ KNOT_WEIGHTS
    return KNOT_SCORES + 2 * np.arcsinh(offsets / np.where(spread > 0, spread, 1)[:, None])


@kernel
def _quantiles(genes: Floats, order: Ints, shares: Floats, wanted: Floats) -> Floats:
    """Weighted quantiles of each gene, linear between the middles of the samples' shares."""
    knots = np.empty((len(genes), len(wanted)))
    for gene in range(len(genes)):
        values, rows = genes[gene], order[gene]
        at, reached = 0, shares[rows[0]] / 2
        for knot in range(len(wanted)):
            knots[gene, knot] = values[rows[-1]]
            while at + 1 < len(rows):
                stride = (shares[rows[at]] + shares[rows[at + 1]]) / 2
                if reached + stride > wanted[knot]:
                    low, high = values[rows[at]], values[rows[at + 1]]
                    knots[gene, knot] = low + (high - low) * max(0, wanted[knot] - reached) / stride
                    break
                at, reached = at + 1, reached + stride
    return knots


@kernel
def _scores(genes: Floats, knots: Floats, heights: Floats) -> Floats:
    """Linear between knots and flat beyond them. Equal knots give the middle of their heights."""
    scores = np.empty(genes.shape)
    for gene in range(len(genes)):
        values, out = genes[gene], scores[gene]
        for row in range(len(out)):
            out[row] = heights[gene, 0]
        for knot in range(knots.shape[1] - 1):
            low, high = knots[gene, knot], knots[gene, knot + 1]
            rise = heights[gene, knot + 1] - heights[gene, knot]
            if high > low:
                slope = rise / (high - low)
                for row in range(len(out)):
                    out[row] += min(max((values[row] - low) * slope, 0.0), rise)
            else:
                for row in range(len(out)):
                    out[row] += rise / 2 * ((values[row] >= low) + (values[row] > low))
    return scores


@kernel
def _logits(scores: Floats, coefficients: Floats) -> Floats:
    """A matrix product whose rounding, unlike BLAS's, does not depend on the other samples."""
    logits = np.zeros((scores.shape[1], coefficients.shape[1]))
    for gene in range(len(scores)):
        for row in range(len(logits)):
            for label in range(logits.shape[1]):
                logits[row, label] += scores[gene, row] * coefficients[gene, label]
    return logits
