"""The recommended classifier: class-weighted ridge logistic regression on roughly normal scores."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from genesel.balance import balanced_weights
from genesel.classifiers.softmax import ridge_softmax
from genesel.kernels.jit import kernel
from genesel.settings.classifiers import Logistic
from genesel.training import Floats, Ints, Training

KNOT_SCORES = np.linspace(-2.7, 2.7, 7)
KNOT_SHARES = np.array([NormalDist().cdf(score) for score in KNOT_SCORES])
VARIANCE_FLOOR = 0.1  # added to the variance within classes, of a total of 1
FIRM_RIDGE = 30.0  # draws the best boundaries, but is too timid about them
LIGHT_RIDGE = 6.0  # is as confident as it is right


@dataclass(frozen=True)
class LogisticModel:
    knots: Floats  # genes by knots: the values that map to KNOT_SCORES
    coefficients: Floats  # genes by classes
    intercepts: Floats
    present: Ints  # 1 for each class that the training rows had

    def probabilities(self, X: Floats) -> Floats:
        scores = _scores(np.array(X.T, order="C"), self.knots, KNOT_SCORES)
        logits = _logits(scores, self.coefficients) + self.intercepts
        logits[:, self.present == 0] = -np.inf
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)


def fit(data: Training, settings: Logistic, seed: int) -> LogisticModel:
    present = np.bincount(data.y, minlength=data.n_classes) > 0
    y = (present.cumsum() - 1)[data.y]
    weights = balanced_weights(y, data.groups)
    shares = weights / weights.sum()

    genes = np.array(data.X.T, order="C")
    knots = _quantiles(genes, genes.argsort(), shares, KNOT_SHARES)
    scores = _scores(genes, knots, KNOT_SCORES)
    centre = scores @ shares
    scores -= centre[:, None]
    scale = _scale_within(scores, y, shares)
    scores *= scale[:, None]

    firm, light = ridge_softmax(scores, y, weights, (FIRM_RIDGE, LIGHT_RIDGE))
    firm *= np.linalg.norm(light) / max(np.linalg.norm(firm), 1e-12)
    coefficients = np.zeros((len(scores), data.n_classes))
    coefficients[:, present] = firm[:-1] * scale[:, None]
    intercepts = -centre @ coefficients
    intercepts[present] += firm[-1]
    return LogisticModel(knots, coefficients, intercepts, present.astype(np.int64))


def _scale_within(centred: Floats, y: Ints, shares: Floats) -> Floats:
    """One over each gene's spread within classes, so that the ridge spares the clean genes."""
    n_classes = y.max() + 1
    means = centred @ (np.eye(n_classes)[y] * shares[:, None] * n_classes)
    total = np.einsum("gi,gi,i->g", centred, centred, shares)
    variance = total * (1 + VARIANCE_FLOOR) - (means**2).mean(axis=1)
    return (total > 1e-12) / np.sqrt(np.maximum(variance, 1e-12))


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
            out[row] = heights[0]
        for knot in range(len(heights) - 1):
            low, high = knots[gene, knot], knots[gene, knot + 1]
            rise = heights[knot + 1] - heights[knot]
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
