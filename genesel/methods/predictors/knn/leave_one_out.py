"""The leave-one-out fitness, which updates distances as genes come and go.

Values sit on an integer lattice, so a score never depends on the path to it. Recent subsets'
distances are kept in slots, and a new subset starts from the one that differs by the fewest genes.
Where the lattice's rounding could have changed a vote, the real values decide.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import overload_method

from genesel.core.training import Training
from genesel.kernels.arrays import Floats, Ints
from genesel.kernels.jit import inline, kernel
from genesel.kernels.memory import aligned_words
from genesel.kernels.subsets import ONE, Bits, lowest, popcount, size
from genesel.kernels.vectors import filled, load, store
from genesel.methods.predictors.knn.lattice import to_lattice
from genesel.methods.predictors.knn.slots import MOST_SLOTS, closest_slot, hold
from genesel.methods.predictors.knn.strips import (
    BARRED,
    DEPTH,
    WIDTH,
    clear,
    finish,
    list_nearest,
    update,
)
from genesel.methods.predictors.knn.teams import FEWEST_CHANGES, fill_slots, team_pays
from genesel.methods.predictors.knn.tiles import TEAM, Tiler, new_tiler, update_tiles
from genesel.methods.predictors.knn.votes import slack, vote_of_lane, vote_of_three
from genesel.settings.classifiers import Knn

_WORTH_TILES = 5  # changed genes
_SLOT_BYTES = 16 << 20  # for all slots together, so that they stay in the processor's cache
_TEAM_BYTES = 256 << 20  # or else, so that there are enough for a team
# For a plain number, numba would compile a kernel anew.
_FIRST_ROW: Any = np.int64(0)
_ALONE: Any = np.int64(1)


class LeaveOneOut(NamedTuple):
    X: Floats
    n_classes: int
    k: int
    bonus: float
    class_bits: int
    tag_bits: int  # a key's low bits, for the row and the class
    lattice: Ints
    rounding: float  # the most that a difference on the lattice is off
    labels: Ints  # each sample's class, group and tag, padded to whole strips
    keys: Ints  # a matrix per slot, flat
    held: Bits  # words by slots: each slot's subset
    known: Floats  # each slot's score, or NaN
    tiler: Tiler
    written: Ints  # how many times a slot has been filled, in all

    def score(self, subsets: Bits) -> Floats:
        return _score_in_teams(self, subsets)


@overload_method(types.BaseNamedTuple, "score", strict=False)
def _score_in_kernels(self: Any, subsets: Any) -> Any:
    """Without teams, which these searches' subsets seldom need, they compile much sooner."""
    return _score_one_by_one if self.instance_class is LeaveOneOut else None


def fitness(data: Training, settings: Knn, seed: int) -> LeaveOneOut:
    n, class_bits = len(data.y), int(data.n_classes - 1).bit_length()
    tag_bits = max(8, (n.bit_length() + class_bits + 1) // 2 * 2)  # 8 keeps sums exact as floats
    arrays = _allocate(data.X, data.y, data.groups, class_bits, tag_bits)
    k = min(settings.k, n)
    return LeaveOneOut(data.X, data.n_classes, k, settings.bonus, class_bits, tag_bits, *arrays)


@kernel
def _allocate(X: Floats, y: Ints, groups: Ints, class_bits: int, tag_bits: int) -> tuple:
    n, n_genes = X.shape
    padded = -(-n // WIDTH) * WIDTH
    lattice, rounding = to_lattice(X, padded, tag_bits // 2)
    labels = np.empty((3, padded), np.int64)
    for column in range(padded):
        row = min(column, n - 1)
        labels[0, column], labels[1, column] = y[row], groups[row]
        labels[2, column] = (row << class_bits) + y[row]
    matrix_bytes = 8 * padded * padded
    n_slots = min(MOST_SLOTS, max(_SLOT_BYTES // matrix_bytes, TEAM))
    n_slots = max(1, min(n_slots, _TEAM_BYTES // matrix_bytes))
    keys = aligned_words(n_slots * padded * padded)
    held, written = np.empty((-(-n_genes // 64), n_slots), np.uint64), np.empty(1, np.int64)
    written[0] = 0
    tiler = new_tiler(n_genes, padded)
    return lattice, rounding, labels, keys, held, np.empty(n_slots), tiler, written


def _score_one_by_one(self: LeaveOneOut, subsets: Bits) -> Floats:
    scores = np.empty(len(subsets))
    _score_from(_FIRST_ROW, self, subsets, scores, _ALONE)
    return scores


@kernel
def _score_in_teams(state: LeaveOneOut, subsets: Bits) -> Floats:
    scores, team_size = np.empty(len(subsets)), min(TEAM, len(state.known))
    row = _score_from(_FIRST_ROW, state, subsets, scores, team_size)
    while row < len(subsets):
        fill_slots(state, subsets[row : row + team_size])
        row = _score_from(row, state, subsets, scores, team_size)
    return scores


@kernel
def _score_from(
    start: int, state: LeaveOneOut, subsets: Bits, scores: Floats, team_size: int
) -> int:
    """Score the rows from `start` on. Stop at one that should begin a team, and give its number."""
    differences = np.empty(MOST_SLOTS, np.int64)
    ballot = np.empty((state.k + DEPTH) * WIDTH + state.k + state.n_classes, np.int64)
    return _score_rows(start, state, subsets, scores, team_size, differences, ballot)


@inline
def _score_rows(
    start: int,
    state: LeaveOneOut,
    subsets: Bits,
    scores: Floats,
    team_size: int,
    differences: Ints,
    ballot: Ints,
) -> int:
    X, _, k, bonus, class_bits, tag_bits, lattice, rounding, labels, keys = state[:10]
    held, known, tiler, written = state[10:]
    y, groups, tags = labels[0], labels[1], labels[2]
    changes, distances = tiler.genes, tiler.packed[: len(X)]
    n, n_slots, padded, class_mask = len(X), len(known), len(y), (1 << class_bits) - 1
    for row in range(start, len(subsets)):
        subset, team = subsets[row], subsets[row : row + team_size]
        source, n_changes = closest_slot(subset, held, min(written[0], n_slots), differences)
        if n_changes >= FEWEST_CHANGES and team_pays(team, n_changes):
            return row
        if n_changes:
            target = written[0] % n_slots
            written[0] += 1
            n_removed = hold(subset, held, source, target, changes[:n_changes], padded)
        elif source >= 0 and math.isnan(known[source]):  # from a team: add the blank gene
            target, n_removed, n_changes, changes[0] = source, 0, 1, lattice.size - padded
        else:
            scores[row] = known[source] if source >= 0 else 0.0
            continue
        old, new, done, last = source * padded * padded, target * padded * padded, 0, n_changes - 1
        if source < 0:
            clear(keys, new, groups, tags)
            old = new
        if last >= _WORTH_TILES:
            for i in range(last):
                tiler.marks[i] = 1 << TEAM if i < n_removed else 1
            tiler.targets[0] = new
            update_tiles(keys, old, 1, lattice, tiler, last, tag_bits)
            old, done = new, last
        error = rounding * math.sqrt(size(subset))  # the most that a distance is off
        widest_slack = slack(error, BARRED) if error else -1
        correct = 0
        extremes = filled(BARRED, WIDTH), filled(0, WIDTH)
        for first in range(0, n, WIDTH):
            origin, strip = old + first * padded, new + first * padded
            ahead = origin + padded * WIDTH
            for i in range(done, last):
                update(keys, origin, strip, lattice, first, n, changes[i], i >= n_removed)
                origin = strip
            least, extremes = finish(
                keys,
                origin,
                strip,
                lattice,
                y,
                first,
                n,
                changes[last],
                last >= n_removed,
                ahead,
                extremes,
            )
            samples = (ONE << np.uint64(min(WIDTH, n - first))) - ONE
            if k == 3:
                right, unsettled = vote_of_three(
                    least, load(y, first, WIDTH), class_mask, widest_slack
                )
                correct += popcount(right & samples & ~unsettled)
                samples &= unsettled
            if samples:
                list_nearest(keys, strip, n, least, k + 1, ballot)
            while samples:
                lane = lowest(samples)
                winner = vote_of_lane(state, subset, strip, first, lane, error, ballot, distances)
                correct += winner == y[first + lane]
                samples &= samples - ONE
        scores[row] = known[target] = correct + bonus * _separation(extremes, tag_bits, ballot)
    return len(subsets)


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
