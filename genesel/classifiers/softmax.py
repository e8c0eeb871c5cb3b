"""Weighted multinomial logistic regression with a ridge penalty, solved by L-BFGS."""

import numpy as np

from genesel.kernels.jit import inline, kernel
from genesel.training import Floats, Ints

FIRM_RIDGE = 30.0  # draws the best boundaries, but is too timid about them
LIGHT_RIDGE = 6.0  # is about as confident as it is right
TOLERANCE = 1e-5  # of the penalised loss per sample, still to be gained
ROUGH_TOLERANCE = 1e-3
MEMORY = 8  # steps that L-BFGS remembers
MOST_STEPS = 1000
WORK_PER_CALL = 10**9  # multiplications, so that Ctrl-C is heard


def ridge_softmax(features: Floats, y: Ints, weights: Floats) -> Floats:
    """Features by classes, and a last row of unpenalised intercepts.

    `features` has a column for each sample. More features than samples are first turned into the
    span of the samples, which changes nothing but the time.
    """
    n_features, n_samples = features.shape
    if n_features <= n_samples:
        return _solve(features, y, weights)
    products: Floats = features.T @ features
    products.flat[:: n_samples + 1] += 1e-9 * (1 + products.diagonal().max())
    span = np.linalg.cholesky(products).T.astype(np.float64)
    fitted = _solve(span, y, weights)
    return np.vstack([features @ np.linalg.solve(span, fitted[:-1]), fitted[-1]])


def _solve(features: Floats, y: Ints, weights: Floats) -> Floats:
    """The fit under the firm ridge, stretched to the length of the fit under the light one."""
    design = np.ones((len(features) + 1, len(y)))
    design[:-1] = features
    point = np.zeros((y.max() + 1) * len(design))
    n_steps = min(max(WORK_PER_CALL // (len(point) * len(y)), MEMORY), MOST_STEPS)

    def minimum(ridge: float, tolerance: float) -> Floats:
        for _ in range(MOST_STEPS // n_steps):
            if _descend(point, design, y, weights, ridge, tolerance, n_steps):
                break
        return point.reshape(-1, len(design)).T.copy()

    firm = minimum(FIRM_RIDGE, TOLERANCE)
    light = minimum(LIGHT_RIDGE, ROUGH_TOLERANCE)
    return firm * np.sqrt((light**2).sum() / max((firm**2).sum(), 1e-24))


@kernel
def _descend(
    point: Floats,
    design: Floats,
    y: Ints,
    weights: Floats,
    ridge: float,
    tolerance: float,
    n_steps: int,
) -> bool:
    """Improve `point` in place, and say whether it has converged."""
    size = len(point)
    moves, changes = np.zeros((MEMORY, size)), np.zeros((MEMORY, size))
    curvatures, parts = np.zeros(MEMORY), np.zeros(MEMORY)
    gradient, direction = np.zeros(size), np.zeros(size)
    loss = _loss(point, design, y, weights, ridge, gradient)
    scale = 1 / (ridge + len(y))
    for step in range(n_steps):
        if _dot(gradient, gradient) < 2 * ridge * tolerance * len(y):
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
