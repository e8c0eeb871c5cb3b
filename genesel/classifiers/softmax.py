"""Weighted multinomial logistic regression with a ridge penalty, by L-BFGS."""

import numpy as np

from genesel.kernels.jit import inline, kernel
from genesel.training import Floats, Ints

MEMORY = 8  # steps that L-BFGS remembers
TOLERANCE = 1e-6  # of the penalised loss per sample, still to be gained
MOST_STEPS = 1000
WORK_PER_CALL = 10**9  # multiplications, so that Ctrl-C is heard


def ridge_softmax(
    features: Floats, y: Ints, weights: Floats, ridges: tuple[float, ...]
) -> list[Floats]:
    """For each ridge, features by classes, and a last row of unpenalised intercepts.

    `features` has a column for each sample. More features than samples are first turned into the
    span of the samples, which changes nothing but the time.
    """
    n_features, n_samples = features.shape
    if n_features <= n_samples:
        return _solve(features, y, weights, ridges)
    products = features.T @ features
    products.flat[:: n_samples + 1] += 1e-9 * (1 + products.diagonal().max())
    span = np.linalg.cholesky(products).T
    return [
        np.vstack([features @ np.linalg.solve(span, fit[:-1]), fit[-1]])
        for fit in _solve(span, y, weights, ridges)
    ]


def _solve(features: Floats, y: Ints, weights: Floats, ridges: tuple[float, ...]) -> list[Floats]:
    design = np.ones((len(features) + 1, len(y)))
    design[:-1] = features
    flat = np.zeros((y.max() + 1) * len(design))
    steps = min(max(WORK_PER_CALL // (len(flat) * len(y)), MEMORY), MOST_STEPS)
    fits = []
    for ridge in ridges:
        for _ in range(MOST_STEPS // steps):
            if _descend(flat, design, y, weights, ridge, steps):
                break
        fits.append(flat.reshape(-1, len(design)).T.copy())
    return fits


@kernel
def _descend(
    point: Floats, design: Floats, y: Ints, weights: Floats, ridge: float, n_steps: int
) -> bool:
    """Improve `point` in place, and say whether it has converged."""
    size = len(point)
    moves, changes = np.zeros((MEMORY, size)), np.zeros((MEMORY, size))
    curvatures, parts = np.zeros(MEMORY), np.zeros(MEMORY)
    gradient, direction = np.zeros(size), np.zeros(size)
    loss = _loss(point, design, y, weights, ridge, gradient)
    scale = 1 / (ridge + len(y))
    for step in range(n_steps):
        if _dot(gradient, gradient) < 2 * ridge * TOLERANCE * len(y):
            return True
        oldest = max(0, step - MEMORY)
        for i in range(size):
            direction[i] = -gradient[i]
        for past in range(step - 1, oldest - 1, -1):
            slot = past % MEMORY
            parts[slot] = _dot(moves[slot], direction) / curvatures[slot]
            _add(direction, -parts[slot], changes[slot])
        _add(direction, scale - 1, direction)
        for past in range(oldest, step):
            slot = past % MEMORY
            excess = _dot(changes[slot], direction) / curvatures[slot]
            _add(direction, parts[slot] - excess, moves[slot])

        slot = step % MEMORY
        move, change = moves[slot], changes[slot]
        for i in range(size):
            move[i], change[i] = direction[i], -gradient[i]
        promised, before = 1e-4 * _dot(gradient, move), loss
        _add(point, 1.0, move)
        while True:
            loss = _loss(point, design, y, weights, ridge, gradient)
            if loss <= before + promised:
                break
            if promised > -1e-15:
                return True
            promised /= 2
            _add(move, -0.5, move)
            _add(point, -1.0, move)
        _add(change, 1.0, gradient)
        curvatures[slot] = _dot(move, change)
        scale = curvatures[slot] / _dot(change, change)
    return False


@kernel
def _loss(
    point: Floats, design: Floats, y: Ints, weights: Floats, ridge: float, gradient: Floats
) -> float:
    """The penalised loss at `point`, which holds each class's coefficients in turn."""
    width, n = design.shape
    n_classes = len(point) // width
    logits = np.zeros((n_classes, n))
    for j in range(width):
        for label in range(n_classes):
            _add(logits[label], point[label * width + j], design[j])

    loss = 0.0
    errors = np.zeros((n_classes, n))
    for row in range(n):
        top, total = -np.inf, 0.0
        for label in range(n_classes):
            top = max(top, logits[label, row])
        for label in range(n_classes):
            errors[label, row] = np.exp(logits[label, row] - top)
            total += errors[label, row]
        for label in range(n_classes):
            errors[label, row] *= weights[row] / total
        errors[y[row], row] -= weights[row]
        loss += weights[row] * (np.log(total) + top - logits[y[row], row])

    for j in range(width):
        for label in range(n_classes):
            penalised = point[label * width + j] * (j < width - 1)
            gradient[label * width + j] = _dot(errors[label], design[j]) + ridge * penalised
            loss += ridge / 2 * penalised**2
    return loss


@inline
def _add(target: Floats, factor: float, source: Floats) -> None:
    for i in range(len(target)):
        target[i] += factor * source[i]


@inline
def _dot(a: Floats, b: Floats) -> float:
    """Four running sums, because one would make each addition wait for the last."""
    first = second = third = fourth = 0.0
    for i in range(len(a) // 4):
        first += a[4 * i] * b[4 * i]
        second += a[4 * i + 1] * b[4 * i + 1]
        third += a[4 * i + 2] * b[4 * i + 2]
        fourth += a[4 * i + 3] * b[4 * i + 3]
    for i in range(len(a) // 4 * 4, len(a)):
        first += a[i] * b[i]
    return first + second + third + fourth
