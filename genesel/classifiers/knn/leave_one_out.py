"""The leave-one-out fitness, which updates distances as genes come and go.

Values sit on an integer grid, so an update is exact and a score never depends on the path to it.
A pair's key is its squared distance with the neighbour's row in the low bits: the smallest keys
are the nearest neighbours, ties going to the earlier row. The key matrices of recent subsets are
kept, and a new subset starts from the one that differs by the fewest genes.

A matrix is stored in strips of WIDTH samples, a strip holding one set of lanes per neighbour.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import overload_method

from genesel.classifiers.knn.neighbours import vote
from genesel.kernels.jit import inline, kernel
from genesel.kernels.lanes import (
    WIDTH,
    if_equal,
    load,
    maximum,
    minimum,
    prefetch,
    splat,
    splat_at,
    squared_difference,
    store,
)
from genesel.kernels.subsets import ONE, Bits, lowest, popcount
from genesel.settings.classifiers import Knn
from genesel.training import Floats, Ints, Training

_BARRED = 1 << 61  # in the key of a pair from one group; above every distance
_MOST_SLOTS = 64
_SLOT_BYTES = 16 << 20  # for all slots together, so that they stay in the processor's cache


class LeaveOneOut(NamedTuple):
    grid: Ints  # genes by samples, padded with copies of the last sample
    y: Ints  # padded likewise
    groups: Ints
    n: int
    n_classes: int
    k: int
    bonus: float
    row_bits: int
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
    grid, y, groups, keys, held = _allocate(data.X, data.y, data.groups, row_bits)
    k = min(settings.k, n)
    written = np.zeros(1, np.int64)
    return LeaveOneOut(
        grid, y, groups, n, data.n_classes, k, settings.bonus, row_bits, keys, held, written
    )


@kernel
def _allocate(
    X: Floats, y: Ints, groups: Ints, row_bits: int
) -> tuple[Ints, Ints, Ints, Ints, Bits]:
    n, n_genes = X.shape
    padded = -(-n // WIDTH) * WIDTH
    low, high = np.empty(n_genes), np.empty(n_genes)
    for gene in range(n_genes):
        low[gene] = high[gene] = X[0, gene]
    for row in range(n):
        for gene in range(n_genes):
            low[gene] = min(low[gene], X[row, gene])
            high[gene] = max(high[gene], X[row, gene])
    diameter = 0.0
    for gene in range(n_genes):
        diameter = math.hypot(diameter, high[gene] - low[gene])
    scale = _grid_scale(diameter, row_bits)

    grid = np.empty((n_genes, padded), np.int64)
    padded_y, padded_groups = np.empty(padded, np.int64), np.empty(padded, np.int64)
    for column in range(padded):
        row = min(column, n - 1)
        padded_y[column], padded_groups[column] = y[row], groups[row]
        for gene in range(n_genes):
            grid[gene, column] = int((X[row, gene] - low[gene]) * scale + 0.5) << row_bits // 2

    n_slots = max(1, min(_MOST_SLOTS, _SLOT_BYTES // (8 * n * padded)))
    keys = np.empty(n_slots * n * padded + WIDTH, np.int64)
    to_cache_line = -np.int64(keys.ctypes.data) // 8 % WIDTH
    held = np.empty((-(-n_genes // 64), n_slots), np.uint64)
    return grid, padded_y, padded_groups, keys[to_cache_line:], held


@inline
def _grid_scale(diameter: float, row_bits: int) -> float:
    """Grid steps per unit: as many as fit, of a kind that holds short decimals exactly."""
    if diameter == 0:
        return 1.0
    most = 2.0 ** (30 - row_bits // 2) / diameter
    scale = 10.0 ** math.floor(math.log10(most))
    while 2 * scale <= most:
        scale *= 2
    return scale


@kernel
def _score(state: LeaveOneOut, subsets: Bits) -> Floats:
    grid, y, groups, n, n_classes, k, bonus, row_bits, keys, held, written = state
    n_slots, padded = held.shape[1], len(y)
    scores = np.empty(len(subsets))
    work = np.empty(len(grid) + n_slots + (k + 4) * WIDTH + k + n_classes, np.int64)
    changes, work = work[: len(grid)], work[len(grid) :]
    differences, work = work[:n_slots], work[n_slots:]
    classes, votes, nearest = work[:k], work[k : k + n_classes], work[k + n_classes :]
    for row in range(len(subsets)):
        source = _closest_slot(subsets, row, held, min(written[0], n_slots), differences)
        target = written[0] % n_slots
        written[0] += 1
        n_added, n_removed = _hold(subsets, row, held, source, target, changes, padded)
        correct = 0
        extremes = splat(_BARRED), splat(0)
        for first in range(0, n, WIDTH):
            strip = (target * padded + first) * n
            origin = (source * padded + first) * n
            if source < 0:
                _clear(keys, strip, groups, first, n)
                origin = strip
            _update(keys, origin, strip, grid, first, n, changes, n_added, n_removed)
            extremes = _scan(keys, origin, strip, y, first, n, nearest, extremes)
            for found in range(3, k, 3):
                _scan_on(keys, strip, n, nearest, found)
            for lane in range(min(WIDTH, n - first)):
                winner = _winner(nearest, lane, k, y, (1 << row_bits) - 1, classes, votes)
                correct += winner == y[first + lane]
        scores[row] = correct + bonus * _separation(extremes, row_bits, nearest)
    return scores


@inline
def _closest_slot(subsets: Bits, row: int, held: Bits, n_filled: int, differences: Ints) -> int:
    """The slot whose subset differs least, or -1 if it is less work to start from nothing."""
    size = 0
    for slot in range(n_filled):
        differences[slot] = 0
    for i in range(len(held)):
        word = subsets[row, i]
        size += popcount(word)
        for slot in range(n_filled):
            differences[slot] += popcount(word ^ held[i, slot])
    best = size * (_MOST_SLOTS + 1)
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
def _clear(keys: Ints, strip: int, groups: Ints, first: int, n: int) -> None:
    own = load(groups, first)
    for row in range(n):
        key = if_equal(own, splat_at(groups, row), splat(_BARRED + row), splat(row))
        store(keys, strip + row * WIDTH, key)


@inline
def _update(
    keys: Ints,
    origin: int,
    strip: int,
    grid: Ints,
    first: int,
    n: int,
    changes: Ints,
    n_added: int,
    n_removed: int,
) -> None:
    """Write the strip as the origin's keys with the changed genes added or removed."""
    for start, stop, adding in (
        (0, n_added, True),
        (len(changes) - n_removed, len(changes), False),
    ):
        while start + 4 <= stop:  # four genes a pass save most of the loads and stores
            a, b, c, d = changes[start], changes[start + 1], changes[start + 2], changes[start + 3]
            own_a, own_b = load(grid, a + first), load(grid, b + first)
            own_c, own_d = load(grid, c + first), load(grid, d + first)
            for row in range(n):
                change = (
                    squared_difference(own_a, splat_at(grid, a + row))
                    + squared_difference(own_b, splat_at(grid, b + row))
                    + squared_difference(own_c, splat_at(grid, c + row))
                    + squared_difference(own_d, splat_at(grid, d + row))
                )
                key = load(keys, origin + row * WIDTH)
                store(keys, strip + row * WIDTH, key + change if adding else key - change)
            origin, start = strip, start + 4
        for i in range(start, stop):
            gene = changes[i]
            own = load(grid, gene + first)
            for row in range(n):
                change = squared_difference(own, splat_at(grid, gene + row))
                key = load(keys, origin + row * WIDTH)
                store(keys, strip + row * WIDTH, key + change if adding else key - change)
            origin = strip
    if origin != strip:
        for row in range(n):
            store(keys, strip + row * WIDTH, load(keys, origin + row * WIDTH))


@inline
def _three_least(least: Any, key: Any) -> Any:
    first, second, third = least
    return (
        minimum(first, key),
        minimum(second, maximum(first, key)),
        minimum(third, maximum(second, key)),
    )


@inline
def _scan(
    keys: Ints, origin: int, strip: int, y: Ints, first: int, n: int, nearest: Ints, extremes: Any
) -> Any:
    """Find each sample's three least keys, and update the extreme distances."""
    least = (splat(_BARRED), splat(_BARRED), splat(_BARRED))
    gap, diameter = extremes
    own = load(y, first)
    for row in range(n):
        prefetch(keys, origin + (n + row) * WIDTH)
        prefetch(keys, strip + (n + row) * WIDTH)
        key = load(keys, strip + row * WIDTH)
        least = _three_least(least, key)
        if row >= first:  # the matrix is symmetric
            gap = if_equal(own, splat_at(y, row), gap, minimum(gap, key))
            diameter = maximum(diameter, key & splat(_BARRED - 1))
    for i in range(3):
        store(nearest, i * WIDTH, least[i])
    return gap, diameter


@inline
def _scan_on(keys: Ints, strip: int, n: int, nearest: Ints, found: int) -> None:
    """Find the three least keys above those found."""
    barred = splat(_BARRED)
    least = (barred, barred, barred)
    last = load(nearest, (found - 1) * WIDTH)
    for row in range(n):
        key = load(keys, strip + row * WIDTH)
        least = _three_least(least, if_equal(minimum(key, last), key, barred, key))
    for i in range(3):
        store(nearest, (found + i) * WIDTH, least[i])


@inline
def _winner(
    nearest: Ints, lane: int, k: int, y: Ints, row_mask: int, classes: Ints, votes: Ints
) -> int:
    if k == 3 and nearest[2 * WIDTH + lane] < _BARRED:
        first = y[nearest[lane] & row_mask]
        second = y[nearest[WIDTH + lane] & row_mask]
        return second if second == y[nearest[2 * WIDTH + lane] & row_mask] else first
    n_voters = 0
    while n_voters < k and nearest[n_voters * WIDTH + lane] < _BARRED:
        classes[n_voters] = y[nearest[n_voters * WIDTH + lane] & row_mask]
        n_voters += 1
    return vote(classes, n_voters, votes)


@inline
def _separation(extremes: Any, row_bits: int, scratch: Ints) -> float:
    """The smallest distance between classes over the largest distance of all."""
    store(scratch, 0, extremes[0])
    store(scratch, WIDTH, extremes[1])
    least, greatest = _BARRED, 0
    for lane in range(WIDTH):
        least = min(least, scratch[lane])
        greatest = max(greatest, scratch[WIDTH + lane])
    if least == _BARRED or greatest >> row_bits == 0:
        return 0.0
    return math.sqrt((least >> row_bits) / (greatest >> row_bits))
