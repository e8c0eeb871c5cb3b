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
from genesel.classifiers.knn.strips import (
    BARRED,
    DEPTH,
    WIDTH,
    clear,
    closest_call,
    scan,
    scan_on,
    update,
)
from genesel.kernels.jit import inline, kernel
from genesel.kernels.subsets import ONE, Bits, lowest, popcount, size
from genesel.kernels.vectors import filled, store
from genesel.settings.classifiers import Knn
from genesel.training import Floats, Ints, Training

_MOST_SLOTS = 64
_SLOT_BYTES = 16 << 20  # for all slots together, so that they stay in the processor's cache


class LeaveOneOut(NamedTuple):
    X: Floats
    n_classes: int
    k: int
    bonus: float
    row_bits: int
    grid: Ints
    rounding: float  # the most that a difference on the grid is off
    y: Ints  # padded to whole strips
    groups: Ints  # likewise
    keys: Ints  # a matrix per slot, flat
    held: Bits  # words by slots: each slot's subset
    written: Ints  # how many times a slot has been filled, in all

    def score(self, subsets: Bits) -> Floats:
        return _score(self, subsets)


@overload_method(types.BaseNamedTuple, "score", strict=False)
def _score_in_kernels(self: Any, subsets: Any) -> Any:
    return LeaveOneOut.score if self.instance_class is LeaveOneOut else None


def fitness(data: Training, settings: Knn, seed: int) -> LeaveOneOut:
    n = len(data.y)
    row_bits = (n.bit_length() + 1) // 2 * 2
    arrays = _allocate(data.X, data.y, data.groups, row_bits)
    return LeaveOneOut(
        data.X, data.n_classes, min(settings.k, n), settings.bonus, row_bits, *arrays
    )


@kernel
def _allocate(X: Floats, y: Ints, groups: Ints, row_bits: int) -> tuple:
    n, n_genes = X.shape
    padded = -(-n // WIDTH) * WIDTH
    grid, rounding = to_grid(X, padded, row_bits // 2)
    padded_y, padded_groups = np.empty(padded, np.int64), np.empty(padded, np.int64)
    for column in range(padded):
        padded_y[column], padded_groups[column] = y[min(column, n - 1)], groups[min(column, n - 1)]
    n_slots = max(1, min(_MOST_SLOTS, _SLOT_BYTES // (8 * n * padded)))
    keys = np.empty(n_slots * n * padded + WIDTH, np.int64)
    to_cache_line = -np.int64(keys.ctypes.data) // 8 % WIDTH
    held, written = np.empty((-(-n_genes // 64), n_slots), np.uint64), np.empty(1, np.int64)
    written[0] = 0
    return grid, rounding, padded_y, padded_groups, keys[to_cache_line:], held, written


@kernel
def _score(state: LeaveOneOut, subsets: Bits) -> Floats:
    X, n_classes, k, bonus, row_bits, grid, rounding, y, groups, keys, held, written = state
    n, n_slots, padded, row_mask = len(X), held.shape[1], len(y), (1 << row_bits) - 1
    scores, distances = np.empty(len(subsets)), np.empty(n)
    work = np.empty(len(grid) + n_slots + k + n_classes + (k + DEPTH + 2) * WIDTH, np.int64)
    changes, work = work[: len(grid)], work[len(grid) :]
    differences, work = work[:n_slots], work[n_slots:]
    classes, votes, work = work[:k], work[k : k + n_classes], work[k + n_classes :]
    margins, nearest = work[:WIDTH], work[WIDTH:]
    for row in range(len(subsets)):
        source = _closest_slot(subsets, row, held, min(written[0], n_slots), differences)
        target = written[0] % n_slots
        written[0] += 1
        n_added, n_removed = _hold(subsets, row, held, source, target, changes, padded)
        error = rounding * math.sqrt(size(subsets[row]))  # the most that a distance is off
        widest_slack = _slack(error, BARRED) if error else -1
        correct = 0
        extremes = filled(BARRED, WIDTH), filled(0, WIDTH)
        for first in range(0, n, WIDTH):
            origin, strip = (source * padded + first) * n, (target * padded + first) * n
            if source < 0:
                clear(keys, strip, groups, first, n)
                origin = strip
            update(keys, origin, strip, grid, first, n, changes, n_added, n_removed)
            extremes = scan(keys, origin, strip, y, first, n, nearest, extremes)
            for found in range(DEPTH, k + 1, DEPTH):
                scan_on(keys, strip, n, nearest, found)
            closest_call(nearest, k, margins)
            for lane in range(min(WIDTH, n - first)):
                close = margins[lane] <= widest_slack
                if close and _in_doubt(keys, strip, n, nearest, lane, k, y, row_mask, error):
                    _real_distances(X, subsets, row, first + lane, groups, distances)
                    winner = vote_of_nearest(distances, y, classes, votes)
                else:
                    winner = _winner(nearest, lane, k, y, row_mask, classes, votes)
                correct += winner == y[first + lane]
        scores[row] = correct + bonus * _separation(extremes, row_bits, nearest)
    return scores


@inline
def _closest_slot(subsets: Bits, row: int, held: Bits, n_filled: int, differences: Ints) -> int:
    """The slot whose subset differs least, or -1 if it is less work to start from nothing."""
    held_genes = 0
    for slot in range(n_filled):
        differences[slot] = 0
    for i in range(len(held)):
        word = subsets[row, i]
        held_genes += popcount(word)
        for slot in range(n_filled):
            differences[slot] += popcount(word ^ held[i, slot])
    best = held_genes * (_MOST_SLOTS + 1)
    for slot in range(n_filled):
        best = min(best, differences[slot] * (_MOST_SLOTS + 1) + slot + 1)
    return best % (_MOST_SLOTS + 1) - 1


@inline
def _hold(
    subsets: Bits, row: int, held: Bits, source: int, target: int, changes: Ints, padded: int
) -> tuple[int, int]:
    """Note the target's new subset, and where on the grid the genes that changed begin.

    Added genes fill `changes` from the front, and removed ones from the back.
    """
    n_added = n_removed = 0
    for i in range(len(held)):
        new = subsets[row, i]
        old = held[i, source] if source >= 0 else np.uint64(0)
        held[i, target] = new
        added, removed = new & ~old, old & ~new
        while added:
            changes[n_added] = (64 * i + lowest(added)) * padded
            n_added += 1
            added &= added - ONE
        while removed:
            n_removed += 1
            changes[len(changes) - n_removed] = (64 * i + lowest(removed)) * padded
            removed &= removed - ONE
    return n_added, n_removed


@inline
def _winner(
    nearest: Ints, lane: int, k: int, y: Ints, row_mask: int, classes: Ints, votes: Ints
) -> int:
    if k == 3 and nearest[2 * WIDTH + lane] < BARRED:
        first = y[nearest[lane] & row_mask]
        second = y[nearest[WIDTH + lane] & row_mask]
        return second if second == y[nearest[2 * WIDTH + lane] & row_mask] else first
    n_voters = 0
    while n_voters < k and nearest[n_voters * WIDTH + lane] < BARRED:
        classes[n_voters] = y[nearest[n_voters * WIDTH + lane] & row_mask]
        n_voters += 1
    return vote(classes, n_voters, votes)


@inline
def _slack(error: float, key: int) -> int:
    """Keys of about this size that are further apart than this are in their true order."""
    return int(4 * error * (math.sqrt(key) + 2 * error))


@inline
def _in_doubt(
    keys: Ints,
    strip: int,
    n: int,
    nearest: Ints,
    lane: int,
    k: int,
    y: Ints,
    row_mask: int,
    error: float,
) -> bool:
    """Whether rounding may have swapped a voter with a neighbour of another class."""
    last = nearest[(k - 1) * WIDTH + lane]
    slack = _slack(error, last)
    doubt = last >= BARRED
    for i in range(k - 1):
        key, following = nearest[i * WIDTH + lane], nearest[(i + 1) * WIDTH + lane]
        doubt |= (following - key <= slack) & (y[key & row_mask] != y[following & row_mask])
    if nearest[k * WIDTH + lane] - last <= slack:
        own = y[last & row_mask]
        for row in range(n):
            doubt |= (abs(keys[strip + row * WIDTH + lane] - last) <= slack) & (y[row] != own)
    return doubt


@inline
def _real_distances(
    X: Floats, subsets: Bits, row: int, sample: int, groups: Ints, distances: Floats
) -> None:
    for other in range(len(X)):
        distances[other] = np.inf if groups[other] == groups[sample] else 0.0
    for i in range(subsets.shape[1]):
        word = subsets[row, i]
        while word:
            gene = 64 * i + lowest(word)
            for other in range(len(X)):
                distances[other] += (X[other, gene] - X[sample, gene]) ** 2
            word &= word - ONE


@inline
def _separation(extremes: Any, row_bits: int, scratch: Ints) -> float:
    """The smallest distance between classes over the largest distance of all."""
    store(scratch, 0, extremes[0])
    store(scratch, WIDTH, extremes[1])
    least, greatest = BARRED, 0
    for lane in range(WIDTH):
        least = min(least, scratch[lane])
        greatest = max(greatest, scratch[WIDTH + lane])
    if least == BARRED or greatest >> row_bits == 0:
        return 0.0
    return math.sqrt((least >> row_bits) / (greatest >> row_bits))
