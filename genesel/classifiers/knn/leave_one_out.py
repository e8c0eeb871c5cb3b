"""The leave-one-out fitness, which updates distances as genes come and go.

Values sit on an integer grid, so a score never depends on the path to it. The distances of recent
subsets are kept in slots, and a new subset starts from the one that differs by the fewest genes.
Where the grid's rounding could have changed a vote, the real values decide.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import overload_method

from genesel.classifiers.knn.grid import to_grid
from genesel.classifiers.knn.neighbours import vote, vote_of_nearest
from genesel.classifiers.knn.slots import MOST_SLOTS, closest_slot, hold
from genesel.classifiers.knn.strips import BARRED, DEPTH, WIDTH, clear, finish, list_nearest, update
from genesel.kernels.jit import inline, kernel
from genesel.kernels.subsets import ONE, Bits, lowest, popcount, size
from genesel.kernels.vectors import filled, load, store, to_bits, where
from genesel.settings.classifiers import Knn
from genesel.training import Floats, Ints, Training

_SLOT_BYTES = 16 << 20  # for all slots together, so that they stay in the processor's cache


class LeaveOneOut(NamedTuple):
    X: Floats
    n_classes: int
    k: int
    bonus: float
    class_bits: int
    tag_bits: int  # a key's low bits, for the row and the class
    grid: Ints
    rounding: float  # the most that a difference on the grid is off
    labels: Ints  # each sample's class, group and tag, padded to whole strips
    keys: Ints  # a matrix per slot, flat
    held: Bits  # words by slots: each slot's subset
    known: Floats  # each slot's score
    written: Ints  # how many times a slot has been filled, in all

    def score(self, subsets: Bits) -> Floats:
        return _score(self, subsets)


@overload_method(types.BaseNamedTuple, "score", strict=False)
def _score_in_kernels(self: Any, subsets: Any) -> Any:
    return LeaveOneOut.score if self.instance_class is LeaveOneOut else None


def fitness(data: Training, settings: Knn, seed: int) -> LeaveOneOut:
    n, class_bits = len(data.y), int(data.n_classes - 1).bit_length()
    tag_bits = (n.bit_length() + class_bits + 1) // 2 * 2
    arrays = _allocate(data.X, data.y, data.groups, class_bits, tag_bits)
    k = min(settings.k, n)
    return LeaveOneOut(data.X, data.n_classes, k, settings.bonus, class_bits, tag_bits, *arrays)


@kernel
def _allocate(X: Floats, y: Ints, groups: Ints, class_bits: int, tag_bits: int) -> tuple:
    n, n_genes = X.shape
    padded = -(-n // WIDTH) * WIDTH
    grid, rounding = to_grid(X, padded, tag_bits // 2)
    labels = np.empty((3, padded), np.int64)
    for column in range(padded):
        row = min(column, n - 1)
        labels[0, column], labels[1, column] = y[row], groups[row]
        labels[2, column] = (row << class_bits) + y[row]
    n_slots = max(1, min(MOST_SLOTS, _SLOT_BYTES // (8 * n * padded)))
    keys = np.empty(n_slots * n * padded + WIDTH, np.int64)
    to_cache_line = -np.int64(keys.ctypes.data) // 8 % WIDTH
    held, written = np.empty((-(-n_genes // 64), n_slots), np.uint64), np.empty(1, np.int64)
    written[0] = 0
    return grid, rounding, labels, keys[to_cache_line:], held, np.empty(n_slots), written


@kernel
def _score(state: LeaveOneOut, subsets: Bits) -> Floats:
    scores, k = np.empty(len(subsets)), state.k
    changes, differences = np.empty(len(state.grid), np.int64), np.empty(MOST_SLOTS, np.int64)
    ballot = np.empty((k + DEPTH) * WIDTH + k + state.n_classes, np.int64)
    _score_into(scores, state, subsets, changes, differences, ballot, np.empty(len(state.X)))
    return scores


@inline
def _score_into(
    scores: Floats,
    state: LeaveOneOut,
    subsets: Bits,
    changes: Ints,
    differences: Ints,
    ballot: Ints,
    distances: Floats,
) -> None:
    X, _, k, bonus, class_bits, tag_bits, grid, rounding, labels, keys, held, known, written = state
    y, groups, tags = labels[0], labels[1], labels[2]
    n, n_slots, padded, class_mask = len(X), len(known), len(y), (1 << class_bits) - 1
    for row in range(len(subsets)):
        subset = subsets[row]
        source, n_changes = closest_slot(subset, held, min(written[0], n_slots), differences)
        if n_changes == 0:
            scores[row] = known[source] if source >= 0 else 0.0
            continue
        target = written[0] % n_slots
        written[0] += 1
        n_added, n_removed = hold(subset, held, source, target, changes, padded)
        adding = n_added > 0
        last_gene = changes[n_added - 1 if adding else len(changes) - n_removed]
        n_added, n_removed = n_added - adding, n_removed - (not adding)
        error = rounding * math.sqrt(size(subset))  # the most that a distance is off
        widest_slack = _slack(error, BARRED) if error else -1
        correct = 0
        extremes = filled(BARRED, WIDTH), filled(0, WIDTH)
        for first in range(0, n, WIDTH):
            origin, strip = (source * padded + first) * n, (target * padded + first) * n
            ahead = origin + n * WIDTH
            if source < 0:
                clear(keys, strip, groups, tags, first, n)
                origin = strip
            if n_changes > 1:
                origin = update(keys, origin, strip, grid, first, n, changes, n_added, n_removed)
            least, extremes = finish(
                keys, origin, strip, grid, y, first, n, last_gene, adding, ahead, extremes
            )
            samples = (ONE << np.uint64(min(WIDTH, n - first))) - ONE
            if k == 3:
                right, unsettled = _vote_of_three(
                    least, load(y, first, WIDTH), class_mask, widest_slack
                )
                correct += popcount(right & samples & ~unsettled)
                samples &= unsettled
            if samples:
                list_nearest(keys, strip, n, least, k + 1, ballot)
            while samples:
                lane = lowest(samples)
                winner = _vote_of_lane(state, subset, strip, first, lane, error, ballot, distances)
                correct += winner == y[first + lane]
                samples &= samples - ONE
        scores[row] = known[target] = correct + bonus * _separation(extremes, tag_bits, ballot)


@inline
def _vote_of_three(
    least: Any, own: Any, class_mask: int, slack: int
) -> tuple[np.uint64, np.uint64]:
    """A bit for each sample that is classified rightly, and one for each that needs a closer look."""
    first, second, third, fourth = least
    agreed = (second & class_mask) == (third & class_mask)
    right = to_bits((where(agreed, second, first) & class_mask) == own)
    closest_call = min(min(second - first, third - second), fourth - third)
    return right, to_bits(slack >= closest_call) | to_bits(third >= BARRED)


@inline
def _vote_of_lane(
    state: LeaveOneOut,
    subset: Bits,
    strip: int,
    first: int,
    lane: int,
    error: float,
    ballot: Ints,
    distances: Floats,
) -> int:
    """One sample's vote. The ballot starts with the strip's nearest keys, and the rest is scratch."""
    k, class_mask = state.k, (1 << state.class_bits) - 1
    scratch = ballot[(k + DEPTH) * WIDTH :]
    classes, votes = scratch[:k], scratch[k:]
    if error and _in_doubt(state.keys, strip, len(distances), ballot, lane, k, class_mask, error):
        _real_distances(state.X, subset, first + lane, state.labels[1], distances)
        return vote_of_nearest(distances, state.labels[0], classes, votes)
    n_voters = 0
    while n_voters < k and ballot[n_voters * WIDTH + lane] < BARRED:
        classes[n_voters] = ballot[n_voters * WIDTH + lane] & class_mask
        n_voters += 1
    return vote(classes, n_voters, votes)


@inline
def _slack(error: float, key: int) -> int:
    """Keys of about this size that are further apart than this are in their true order."""
    return int(4 * error * (math.sqrt(key) + 2 * error))


@inline
def _in_doubt(
    keys: Ints, strip: int, n: int, nearest: Ints, lane: int, k: int, class_mask: int, error: float
) -> bool:
    """Whether rounding may have swapped a voter with a neighbour of another class."""
    last = nearest[(k - 1) * WIDTH + lane]
    slack = _slack(error, last)
    doubt = last >= BARRED
    for i in range(k - 1):
        key, following = nearest[i * WIDTH + lane], nearest[(i + 1) * WIDTH + lane]
        doubt |= (following - key <= slack) & ((key ^ following) & class_mask != 0)
    if nearest[k * WIDTH + lane] - last <= slack:
        for row in range(n):
            key = keys[strip + row * WIDTH + lane]
            doubt |= (abs(key - last) <= slack) & ((key ^ last) & class_mask != 0)
    return doubt


@inline
def _real_distances(X: Floats, subset: Bits, sample: int, groups: Ints, distances: Floats) -> None:
    for other in range(len(X)):
        distances[other] = np.inf if groups[other] == groups[sample] else 0.0
    for i in range(len(subset)):
        word = subset[i]
        while word:
            gene = 64 * i + lowest(word)
            for other in range(len(X)):
                distances[other] += (X[other, gene] - X[sample, gene]) ** 2
            word &= word - ONE


@inline
def _separation(extremes: Any, tag_bits: int, scratch: Ints) -> float:
    """The smallest distance between classes over the largest distance of all."""
    store(scratch, 0, extremes[0])
    store(scratch, WIDTH, extremes[1])
    least, greatest = BARRED, 0
    for lane in range(WIDTH):
        least = min(least, scratch[lane])
        greatest = max(greatest, scratch[WIDTH + lane])
    if least == BARRED or greatest >> tag_bits == 0:
        return 0.0
    return math.sqrt((least >> tag_bits) / (greatest >> tag_bits))
