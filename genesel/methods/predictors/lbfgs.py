"""L-BFGS for smooth convex losses. SciPy's takes longer to import than most fits to run."""

import logging
from collections.abc import Callable

import numpy as np

from genesel.kernels.arrays import Floats
from genesel.kernels.jit import inline, kernel

MEMORY = 8  # steps that are remembered
MOST_STEPS = 1000

log = logging.getLogger(__name__)


def minimise(
    loss: Callable[[Floats], tuple[float, Floats]], point: Floats, scale: float, flat_enough: float
) -> Floats:
    """Descend until the squared gradient is below `flat_enough`, or warn that it never was.

    `loss` gives a value and its gradient. The first step tried is `scale` times the gradient.
    """
    moves, changes = np.empty((2, MEMORY, len(point)))
    value, gradient = loss(point)
    for step in range(MOST_STEPS):
        if gradient @ gradient < flat_enough:
            return point
        move = _next_move(gradient, moves, changes, step, scale)
        promised = 1e-4 * (gradient @ move)
        while (reached := loss(point + move))[0] > value + promised:
            if promised > -1e-15:  # only rounding is left
                return point
            promised, move = promised / 2, move / 2
        change = reached[1] - gradient
        moves[step % MEMORY], changes[step % MEMORY] = move, change
        point, (value, gradient) = point + move, reached
        scale = float(move @ change / (change @ change))
    log.warning("A fit has not converged in %d steps: its predictions may be off.", MOST_STEPS)
    return point


@kernel
def _next_move(gradient: Floats, moves: Floats, changes: Floats, step: int, scale: float) -> Floats:
    """Newton's step, under the curvature that the remembered steps have shown."""
    move, curvatures, parts = np.zeros(len(gradient)), np.zeros(MEMORY), np.zeros(MEMORY)
    _add(move, -1.0, gradient)
    oldest = max(0, step - MEMORY)
    for past in range(step - 1, oldest - 1, -1):
        slot = past % MEMORY
        curvatures[slot] = _dot(moves[slot], changes[slot])
        parts[slot] = _dot(moves[slot], move) / curvatures[slot]
        _add(move, -parts[slot], changes[slot])
    _add(move, scale - 1, move)
    for past in range(oldest, step):
        slot = past % MEMORY
        _add(move, parts[slot] - _dot(changes[slot], move) / curvatures[slot], moves[slot])
    return move


@inline
def _add(target: Floats, factor: float, source: Floats) -> None:
    for i in range(len(target)):
        target[i] += factor * source[i]


@inline
def _dot(a: Floats, b: Floats) -> float:
    result = 0.0
    for i in range(len(a)):
        result += a[i] * b[i]
    return result
