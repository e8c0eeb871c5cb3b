"""A digest of a node's table: a byte for each gene's gain, and a shortlist of the best ratios.

For a large subset it nearly always proves which gene J48 takes. Otherwise it says UNSURE, and
the table decides. So a digest saves time and never changes a choice.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genesel.kernels.arrays import Floats, Ints
from genesel.kernels.jit import compact_inline
from genesel.kernels.memory import aligned
from genesel.kernels.subsets import ONE, Bits, holds, lowest
from genesel.kernels.vectors import (
    convert,
    filled,
    from_bits,
    greatest,
    load,
    store,
    to_bits,
    total,
    view,
    where,
)
from genesel.methods.predictors.c45.network import LANES
from genesel.methods.predictors.c45.presorted import EPSILON
from genesel.methods.predictors.c45.splits import MEAN_SLACK, NO_GENE, BestCuts

UNSURE = -2  # as a mean or a ratio is too close to call
UNLISTED = -3  # unsure too, as the shortlist holds no gene that will do
LISTED = 48

_LEVELS = 254
_NOISE = 1e-9  # above the rounding errors of gains and ratios, and far below EPSILON

# `clear` is false if an earlier gene has nearly this ratio, so that J48 might stay with that one.
_ENTRY = np.dtype(
    [("gain", "f8"), ("ratio", "f8"), ("gene", "i4"), ("cut", "u2"), ("clear", "?")], align=True
)


class Digests(NamedTuple):
    step: Floats  # the gain that a level stands for
    error: Floats  # the most levels by which a gain may be lower than it shows
    levels: NDArray[np.uint8]  # each gene's gain, rounded up; 0 if J48 surely drops it
    shortlist: NDArray[np.void]  # best ratio first; of equal ones, the first gene first


def digest_bytes(width: int) -> int:
    return 16 + width + LISTED * _ENTRY.itemsize


def new_digests(count: int, width: int) -> Digests:
    levels = aligned((count, width), np.uint8)
    return Digests(np.empty(count), np.empty(count), levels, np.empty((count, LISTED), _ENTRY))


@compact_inline
def set_levels(digests: Digests, slot: int, gains: NDArray, error: float) -> None:
    """From gains that may be too high by `error`."""
    highest = load(gains, 0, 64)
    for first in range(64, len(gains), 64):
        highest = max(highest, load(gains, first, 64))
    step = max(greatest(highest), error, EPSILON) / _LEVELS
    digests.step[slot], digests.error[slot] = step, error / step
    for first in range(0, len(gains), 64):
        gain = load(gains, first, 64)
        level = where(gain > 0, gain * (1 / step) + 1, 0)
        store(digests.levels[slot], first, convert(convert(level, np.int32), np.uint8))


@compact_inline
def set_shortlist(
    digests: Digests, slot: int, table: BestCuts, genes: Ints, unlisted: float
) -> None:
    """From a table of these genes, where the others have no ratio above `unlisted`."""
    shortlist, last = digests.shortlist[slot], 0
    shortlist[0].gene, shortlist[0].ratio = UNLISTED if unlisted else NO_GENE, unlisted
    for first in range(0, len(genes), LANES):
        word = to_bits(load(table.ratio, first, LANES) > shortlist[last].ratio + _NOISE)
        while word:
            i = first + lowest(word)
            if i < len(genes) and table.ratio[i] > shortlist[last].ratio + _NOISE:
                last = min(last + 1, LISTED - 1)
                _enlist(shortlist, last, table, i, genes[i])
            word &= word - ONE


@compact_inline
def _enlist(shortlist: NDArray[np.void], place: int, table: BestCuts, i: int, gene: int) -> None:
    """Genes come in order, so the entry that this one displaces is the best earlier one below."""
    ratio = table.ratio[i]
    while place and ratio > shortlist[place - 1].ratio + _NOISE:
        shortlist[place] = shortlist[place - 1]
        place -= 1
    entry = shortlist[place]
    entry.clear = ratio - entry.ratio > 2 * EPSILON
    entry.gene, entry.cut, entry.gain, entry.ratio = gene, table.cut[i], table.gain[i], ratio


@compact_inline
def consult(digests: Digests, slot: int, subset: Bits) -> tuple[int, int]:
    """The subset's gene and its cut. The gene may be NO_GENE, UNSURE or UNLISTED."""
    step = digests.step[slot]
    low, high, measured = 0.0, step * _LEVELS, False  # bounds on the subset's mean gain
    for entry in digests.shortlist[slot]:
        if entry.gene < 0:
            return entry.gene, 0
        if holds(subset, entry.gene):
            allowed = entry.gain + MEAN_SLACK
            if allowed < high + _NOISE and not measured:
                low, high = _mean_level(digests.levels[slot], digests.error[slot], subset)
                low, high, measured = low * step, high * step, True
            if allowed >= high + _NOISE and entry.clear:
                return entry.gene, entry.cut
            if allowed >= low - _NOISE:
                break
    return UNSURE, 0


@compact_inline
def _mean_level(levels: NDArray[np.uint8], error: float, subset: Bits) -> tuple[float, float]:
    """Bounds on the mean over the subset's genes that J48 keeps, of which there must be one.

    A level well above `error` is surely kept. Lower ones may be, and can only pull the mean down.
    """
    excess = n_sure = n_possible = 0
    doubtful = math.ceil(error)
    for first in range(0, len(subset), 128):  # so that the lanes never overflow
        sums = filled(np.uint16(0), 32)
        sure = possible = filled(np.uint8(0), 64)
        for i in range(first, min(first + 128, len(subset))):
            level = where(from_bits(subset[i], 64), load(levels, 64 * i, 64), 0)
            above = max(level, doubtful) - doubtful
            pairs = view(above, np.uint16)
            sums = sums + (pairs & 255) + (pairs >> 8)
            sure, possible = sure + min(above, 1), possible + min(level, 1)
        excess += total(convert(sums, np.int32))
        n_sure += total(convert(sure, np.int32))
        n_possible += total(convert(possible, np.int32))
    least_sum = excess + n_sure * (doubtful - error - 1)
    return least_sum / n_possible, doubtful + excess / max(n_sure, 1)
