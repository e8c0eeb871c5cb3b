"""A digest of a node's table: a byte for each gene's gain, and a shortlist of the best ratios.

For a large subset it nearly always proves which gene J48 takes. Otherwise it says UNSURE, and
the table decides. So a digest saves time and never changes a choice.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genesel.classifiers.c45.network import LANES
from genesel.classifiers.c45.samples import EPSILON, aligned
from genesel.classifiers.c45.splits import MEAN_SLACK, NO_GENE, Table
from genesel.kernels.jit import inline
from genesel.kernels.subsets import ONE, Bits, holds, lowest, popcount
from genesel.kernels.vectors import convert, filled, from_bits, load, store, to_bits, total, where
from genesel.training import Floats

UNSURE = -2
LISTED = 48

_LEVELS = 254
_NOISE = 1e-9  # above the rounding errors of gains and ratios, and far below EPSILON

# `clear` is false if an earlier gene has nearly this ratio, so that J48 might stay with that one.
_ENTRY = np.dtype(
    [("gain", "f8"), ("ratio", "f8"), ("gene", "i4"), ("cut", "u2"), ("clear", "?")], align=True
)


class Digests(NamedTuple):
    top_gain: Floats
    levels: NDArray[np.uint8]  # each gene's gain in steps of top_gain / _LEVELS, rounded up
    shortlist: NDArray[np.void]  # best ratio first; of equal ones, the first gene first


def digest_bytes(width: int) -> int:
    return 8 + width + LISTED * _ENTRY.itemsize


def new_digests(count: int, width: int) -> Digests:
    levels = aligned((count, width), np.uint8)
    return Digests(np.empty(count), levels, np.empty((count, LISTED), _ENTRY))


@inline
def digest(digests: Digests, slot: int, table: Table) -> None:
    levels, shortlist = digests.levels[slot], digests.shortlist[slot]
    for entry in shortlist:
        entry.gene, entry.ratio = NO_GENE, 0.0
    top_gain, floor = EPSILON, _NOISE
    for first in range(0, len(levels), LANES):
        higher = to_bits(load(table.gain, first, LANES) > top_gain)
        listed = to_bits(load(table.ratio, first, LANES) > floor)
        word = higher | listed
        while word:
            gene = first + lowest(word)
            top_gain = max(top_gain, table.gain[gene])
            if table.ratio[gene] > floor:
                _enlist(shortlist, table, gene)
                floor = shortlist[LISTED - 1].ratio + _NOISE
            word &= word - ONE
    digests.top_gain[slot] = top_gain
    for first in range(0, len(levels), LANES):
        gain = load(table.gain, first, LANES)
        level = where(gain > 0, gain * (_LEVELS / top_gain) + 1, 0)
        store(levels, first, convert(convert(level, np.int32), np.uint8))


@inline
def _enlist(shortlist: NDArray[np.void], table: Table, gene: int) -> None:
    """Genes come in order, so the entry that this one displaces is the best earlier one below."""
    ratio, place = table.ratio[gene], LISTED - 1
    while place and ratio > shortlist[place - 1].ratio + _NOISE:
        shortlist[place] = shortlist[place - 1]
        place -= 1
    entry = shortlist[place]
    entry.clear = ratio - entry.ratio > 2 * EPSILON
    entry.gene, entry.cut, entry.gain, entry.ratio = gene, table.cut[gene], table.gain[gene], ratio


@inline
def consult(digests: Digests, slot: int, subset: Bits) -> tuple[int, int]:
    """The subset's gene and its cut. The gene may be NO_GENE or UNSURE."""
    low, high, measured = 0.0, digests.top_gain[slot], False  # bounds on the subset's mean gain
    for entry in digests.shortlist[slot]:
        if entry.gene == NO_GENE:
            return NO_GENE, 0
        if holds(subset, entry.gene):
            allowed = entry.gain + MEAN_SLACK
            if allowed < high + _NOISE and not measured:
                step = digests.top_gain[slot] / _LEVELS
                high = step * _mean_level(digests.levels[slot], subset)
                low, measured = high - step, True
            if allowed >= high + _NOISE and entry.clear:
                return entry.gene, entry.cut
            if allowed >= low - _NOISE:
                break
    return UNSURE, 0


@inline
def _mean_level(levels: NDArray[np.uint8], subset: Bits) -> float:
    """Over the subset's genes that J48 keeps, of which there must be one."""
    sums, n_kept = filled(np.int32(0), 64), 0
    for i in range(len(subset)):
        level = where(from_bits(subset[i], 64), load(levels, 64 * i, 64), 0)
        sums = sums + convert(level, np.int32)
        n_kept += popcount(to_bits(level > 0))
    return total(convert(sums, np.int64)) / n_kept
