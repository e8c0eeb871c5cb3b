"""Weighted multinomial logistic regression with a ridge penalty, solved by L-BFGS."""

import numpy as np

from genesel.kernels.arrays import Floats, Ints
from genesel.kernels.jit import inline, kernel
from genesel.kernels.vectors import filled, load, store

FIRM_RIDGE = 30.0  # draws the best boundaries, but is too timid about them
LIGHT_RIDGE = 12.0  # over the number of classes: is about as confident as it is right
TOLERANCE = 1e-3  # of the penalised loss per sample, still to be gained
WIDE = 16  # features per sample, past which the span of the samples is the quicker way
LANES = 8
MEMORY = 8  # steps that L-BFGS remembers
MOST_STEPS = 1000
WORK_PER_CALL = 10**9  # multiplications, so that Ctrl-C is heard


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
    point = np.zeros((y.max() + 1) * len(design))
    n_steps = min(max(WORK_PER_CALL // (len(point) * len(y)), MEMORY), MOST_STEPS)
    for _ in range(MOST_STEPS // n_steps):
        if _descend(point, design, y, weights, FIRM_RIDGE, tolerance, n_steps):
            break
    return point.reshape(-1, len(design)).T


def _left_out(design: Floats, fitted: Floats, y: Ints, weights: Floats) -> Floats:
    """Roughly the logits that each sample would get, had it not pulled the fit its own way."""
    logits = design.T @ fitted
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    probabilities = odds / odds.sum(axis=1, keepdims=True)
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
    lanes = np.zeros(LANES)  # scratch for _dot
    scale = 1 / (ridge + len(y))
    for step in range(n_steps):
        if _dot(gradient, gradient, lanes) < 2 * ridge * tolerance * len(y):
            return True
        oldest = max(0, step - MEMORY)
        for i in range(size):
            direction[i] = -gradient[i]
        for past in range(step - 1, oldest - 1, -1):
            slot = past % MEMORY
            parts[slot] = _dot(moves[slot], direction, lanes) / curvatures[slot]
            _add(direction, -parts[slot], changes[slot])
        _add(direction, scale - 1, direction)
        for past in range(oldest, step):
            slot = past % MEMORY
            excess = _dot(changes[slot], direction, lanes) / curvatures[slot]
            _add(direction, parts[slot] - excess, moves[slot])

        slot = step % MEMORY
        move, change = moves[slot], changes[slot]
        for i in range(size):
            move[i], change[i] = direction[i], -gradient[i]
        promised, before = 1e-4 * _dot(gradient, move, lanes), loss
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
        curvatures[slot] = _dot(move, change, lanes)
        scale = curvatures[slot] / _dot(change, change, lanes)
    return False


@kernel
def _loss(
    point: Floats, design: Floats, y: Ints, weights: Floats, ridge: float, gradient: Floats
) -> float:
    """The penalised loss at `point`, which holds each class's coefficients in turn."""
    width, n = design.shape
    n_classes = len(point) // width
    logits = np.zeros((n_classes, n))
    for j in range(0, width - 3, 4):  # four features at a time, for fewer writes
        for label in range(n_classes):
            _add_four(logits[label], point[label * width + j :], design[j:])
    for j in range(width // 4 * 4, width):
        for label in range(n_classes):
            _add(logits[label], point[label * width + j], design[j])

    loss, lanes = 0.0, np.zeros(LANES)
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
            gradient[label * width + j] = _dot(errors[label], design[j], lanes) + ridge * penalised
            loss += ridge / 2 * penalised**2
    return loss


@inline
def _add(target: Floats, factor: float, source: Floats) -> None:
    for i in range(len(target)):
        target[i] += factor * source[i]


@inline
def _add_four(target: Floats, factors: Floats, sources: Floats) -> None:
    a, b, c, d = factors[0], factors[1], factors[2], factors[3]
    for i in range(len(target)):
        target[i] += a * sources[0, i] + b * sources[1, i] + c * sources[2, i] + d * sources[3, i]


@inline
def _dot(a: Floats, b: Floats, lanes: Floats) -> float:
    """A running sum in each lane, because one would make each addition wait for the last."""
    whole = len(a) // LANES * LANES
    sums = filled(0.0, LANES)
    for i in range(0, whole, LANES):
        sums = sums + load(a, i, LANES) * load(b, i, LANES)
    store(lanes, 0, sums)
    result = 0.0
    for i in range(LANES):
        result += lanes[i]
    for i in range(whole, len(a)):
        result += a[i] * b[i]
    return result
