"""Votes from a strip's keys. Where rounding could have changed one, the real values decide."""

import math
from typing import Any

import numpy as np

from genesel.kernels.arrays import Floats, Ints
from genesel.kernels.jit import inline
from genesel.kernels.subsets import ONE, Bits, lowest
from genesel.kernels.vectors import to_bits, where
from genesel.methods.predictors.knn.neighbours import vote, vote_of_nearest
from genesel.methods.predictors.knn.strips import BARRED, DEPTH, WIDTH


@inline
def slack(error: float, key: int) -> int:
    """Keys of about this size that are further apart than this are in their true order."""
    return int(4 * error * (math.sqrt(key) + 2 * error))


@inline
def vote_of_three(
    least: Any, own: Any, class_mask: int, margin: int
) -> tuple[np.uint64, np.uint64]:
    """A bit for each sample that is classified rightly, and for each that needs a closer look."""
    first, second, third, fourth = least
    agreed = (second & class_mask) == (third & class_mask)
    right = to_bits((where(agreed, second, first) & class_mask) == own)
    closest_call = min(min(second - first, third - second), fourth - third)
    return right, to_bits(margin >= closest_call) | to_bits(third >= BARRED)


@inline
def vote_of_lane(
    state: Any,
    subset: Bits,
    strip: int,
    first: int,
    lane: int,
    error: float,
    ballot: Ints,
    distances: Floats,
) -> int:
    """One sample's vote. The ballot starts with the strip's nearest keys; the rest is scratch."""
    k, n, class_mask = state.k, len(distances), (1 << state.class_bits) - 1
    scratch = ballot[(k + DEPTH) * WIDTH :]
    classes, votes = scratch[:k], scratch[k : k + state.n_classes]
    keys, last = state.keys[strip + lane :], ballot[(k - 1) * WIDTH + lane]
    margin = slack(error, last)
    if error and _in_doubt(keys, n, ballot[lane:], k, class_mask, margin):
        for row in range(n):
            contends = keys[row * WIDTH] <= min(last + margin, BARRED - 1)
            distances[row] = (
                _real_distance(state.X, subset, first + lane, row) if contends else np.inf
            )
        return vote_of_nearest(distances, state.labels[0], classes, votes)
    n_voters = 0
    while n_voters < k and ballot[n_voters * WIDTH + lane] < BARRED:
        classes[n_voters] = ballot[n_voters * WIDTH + lane] & class_mask
        n_voters += 1
    return vote(classes, n_voters, votes)


@inline
def _in_doubt(keys: Ints, n: int, nearest: Ints, k: int, class_mask: int, margin: int) -> bool:
    """Whether rounding may have swapped a voter with a neighbour of another class."""
    last = nearest[(k - 1) * WIDTH]
    doubt = last >= BARRED
    for i in range(k - 1):
        key, following = nearest[i * WIDTH], nearest[(i + 1) * WIDTH]
        doubt |= (following - key <= margin) & ((key ^ following) & class_mask != 0)
    if nearest[k * WIDTH] - last <= margin:
        for row in range(n):
            key = keys[row * WIDTH]
            doubt |= (abs(key - last) <= margin) & ((key ^ last) & class_mask != 0)
    return doubt


@inline
def _real_distance(X: Floats, subset: Bits, a: int, b: int) -> float:
    total = 0.0
    for i in range(len(subset)):
        word = subset[i]
        while word:
            gene = 64 * i + lowest(word)
            total += (X[a, gene] - X[b, gene]) ** 2
            word &= word - ONE
    return total
