"""Weighted multinomial logistic regression with a ridge penalty."""

import numpy as np

from genesel.core.probabilities import softmax
from genesel.kernels.arrays import Floats, Ints
from genesel.methods.predictors.lbfgs import minimise

RIDGE = 30.0  # draws the best boundaries, but timid probabilities: the pipeline calibrates them
TOLERANCE = 1e-3  # of the penalised loss per sample, still to be gained
WIDE = 16  # features per sample, past which the span of the samples is the quicker way


def ridge_softmax(design: Floats, y: Ints, weights: Floats) -> Floats:
    """The coefficients: a column a class.

    `design` has a column for each sample, and a last row of ones for the unpenalised intercepts.
    """
    if len(design) > WIDE * len(y):
        return _solve_in_span(design, y, weights)
    return _solve(design, y, weights, TOLERANCE)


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
    ridges = np.append(np.full(len(design) - 1, RIDGE), 0)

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
    flat_enough = 2 * RIDGE * tolerance * len(y)
    point = minimise(loss, start, 1 / (RIDGE + len(y)), flat_enough)
    return point.reshape(-1, len(design)).T
