"""Weighted multinomial logistic regression with a ridge penalty."""

import numpy as np

from genesel.core.probabilities import softmax
from genesel.kernels.arrays import Floats, Ints
from genesel.kernels.jit import kernel
from genesel.methods.predictors.lbfgs import minimise

FIRM_RIDGE = 30.0  # draws the best boundaries, but is too timid about them
LIGHT_RIDGE = 12.0  # over the number of classes: is about as confident as it is right
TOLERANCE = 1e-3  # of the penalised loss per sample, still to be gained
WIDE = 16  # features per sample, past which the span of the samples is the quicker way


def ridge_softmax(design: Floats, y: Ints, weights: Floats) -> Floats:
    """The fit under the firm ridge, stretched as far as the light one allows: a column a class.

    `design` has a column for each sample, and a last row of ones for the unpenalised intercepts.
    """
    if len(design) > WIDE * len(y):
        firm = _solve_in_span(design, y, weights)
    else:
        firm = _solve(design, y, weights, TOLERANCE)
    penalty = LIGHT_RIDGE / firm.shape[1] * np.square(firm[:-1]).sum()
    return firm * _stretch(_left_out(design, firm, y, weights), y, weights, penalty)


def _solve_in_span(design: Floats, y: Ints, weights: Floats) -> Floats:
    """Turning the features into the span of the samples changes nothing but the time."""
    features = design[:-1]
    products: Floats = features.T @ features
    products.flat[:: len(y) + 1] += 1e-9 * (1 + products.diagonal().max())
    span = np.linalg.cholesky(products).T
    turned = np.ascontiguousarray(np.vstack([span, design[-1]]))
    fitted = _solve(turned, y, weights, TOLERANCE / 100)  # so many features leave little loss
    return np.vstack([features @ np.linalg.solve(span, fitted[:-1]), fitted[-1]])


def _solve(design: Floats, y: Ints, weights: Floats, tolerance: float) -> Floats:
    truth = y * len(y) + np.arange(len(y))  # places in an array of classes by samples
    ridges = np.append(np.full(len(design) - 1, FIRM_RIDGE), 0)

    def loss(point: Floats) -> tuple[float, Floats]:
        coefficients = point.reshape(-1, len(design))
        errors = softmax(coefficients @ design, axis=0)
        right = errors.take(truth)
        errors.put(truth, right - 1)
        errors *= weights
        pull = ridges * coefficients
        value = pull.ravel() @ point / 2 - weights @ np.log(right + 1e-300)
        return value, (errors @ design.T + pull).ravel()

    start = np.zeros((y.max() + 1) * len(design))
    flat_enough = 2 * FIRM_RIDGE * tolerance * len(y)
    point = minimise(loss, start, 1 / (FIRM_RIDGE + len(y)), flat_enough)
    return point.reshape(-1, len(design)).T


def _left_out(design: Floats, fitted: Floats, y: Ints, weights: Floats) -> Floats:
    """Roughly the logits that each sample would get, had it not pulled the fit its own way."""
    logits = design.T @ fitted
    probabilities = softmax(logits)
    pull = weights * np.einsum("js,js->s", design, design)
    stiffness = FIRM_RIDGE + pull @ (probabilities * (1 - probabilities)) / len(design)
    errors = np.eye(fitted.shape[1])[y] - probabilities
    return logits - errors * pull[:, None] / stiffness


@kernel
def _stretch(logits: Floats, y: Ints, weights: Floats, penalty: float) -> float:
    """The factor t on the logits that minimises the loss + penalty × t² / 2, by bisection."""
    low, high = 1.0, 100.0
    for _ in range(12):
        factor = np.sqrt(low * high)
        slope = penalty * factor
        for row in range(len(y)):
            top, total, expected = -np.inf, 0.0, 0.0
            for logit in logits[row]:
                top = max(top, logit)
            for logit in logits[row]:
                odds = np.exp(factor * (logit - top))
                total += odds
                expected += odds * logit
            slope += weights[row] * (expected / total - logits[row, y[row]])
        low, high = (factor, high) if slope < 0 else (low, factor)
    return low
