"""A node's table: every gene's best cut, with its gain and gain ratio. And J48's choice from it.

With F(c) = c log2 c, moving the j-th of a class's t rows to the left of a cut changes n times the
gain by F(j) - F(j - 1) + F(t - j) - F(t - j + 1), whatever the gene. So each class is sorted by
itself, these changes are put in the keys' low bits, and the classes are merged. The gain of
each cut is then a running sum, in fixed point.
"""

from typing import NamedTuple

import numpy as np

from genesel.kernels.arrays import Floats, Ints
from genesel.kernels.jit import compact_inline
from genesel.kernels.memory import aligned
from genesel.kernels.processor import COMPARED_AS, NORMAL
from genesel.kernels.subsets import ONE, Bits, lowest
from genesel.kernels.vectors import at, convert, filled, gather, load, store, where
from genesel.methods.predictors.c45.network import (
    LANES,
    Schedule,
    SortingNetwork,
    home,
    new_slots,
    run,
)
from genesel.methods.predictors.c45.presorted import EPSILON, Keys, Presorted

MEAN_SLACK = 1e-3  # a gene's gain may be this far below the mean gain
NO_GENE = -1

_KEY_BITS = 62  # for the rank, the reach and the change; in the slots a key is raised by NORMAL
_WHOLE_BITS = 6  # of a change in fixed point, once _BIAS has made it positive
_BIAS = 2 ** (_WHOLE_BITS - 1)


class BestCuts(NamedTuple):
    gain: Floats  # in bits, less the price of choosing a cut; 0 for a gene that J48 drops
    ratio: Floats  # 0 for a dropped gene
    cut: Ints  # the rank of the last row on the left


class FixedPoint(NamedTuple):
    rank_bits: int
    unit: int  # stands for 1.0
    f: Ints  # F(c)
    log2: Floats
    changes: Ints  # for each entry of the network, with the bias
    slots: Ints


def table_bytes(width: int) -> int:
    return 24 * width


def new_best_cuts(*shape: int) -> BestCuts:
    return BestCuts(*(aligned(shape, dtype) for dtype in (np.float64, np.float64, np.int64)))


def new_fixed_point(samples: Presorted) -> FixedPoint:
    unit = 2 ** (_KEY_BITS - 2 * samples.rank_bits - _WHOLE_BITS)
    counts = np.arange(len(samples.X) + 1)
    log2 = np.log2(counts.clip(1))
    f = np.rint(counts * log2 * unit).astype(np.int64)
    slots = new_slots(len(samples.X), np.int64, 2**_KEY_BITS + NORMAL)
    return FixedPoint(samples.rank_bits, unit, f, log2, np.empty_like(f), slots)


@compact_inline
def fill(
    table: BestCuts,
    keys: Keys,
    genes: Ints,
    network: SortingNetwork,
    schedule: Schedule,
    fixed: FixedPoint,
) -> None:
    """Fill the table's first entries, one for each of the genes."""
    slots, f, changes = fixed.slots, fixed.f, fixed.changes
    for i in range(schedule.n):
        before, after = i - network.class_starts[i], network.class_stops[i] - i
        changes[i] = f[before + 1] - f[before] + f[after - 1] - f[after] + _BIAS * fixed.unit
    for first in range(0, len(genes), LANES):
        columns = load(genes, first, LANES)  # past the last gene lie others, whose cuts go unused
        for i in range(schedule.n):
            key = convert(gather(keys[network.rows[i]], columns), np.int64)
            store(slots, home(i), (key << _KEY_BITS - 2 * fixed.rank_bits) + NORMAL)
        run(slots, network.steps, 0, schedule.class_steps, COMPARED_AS)
        for i in range(schedule.n):
            store(slots, network.by_class[i], load(slots, network.by_class[i], LANES) | changes[i])
        run(slots, network.steps, schedule.class_steps, schedule.all_steps, COMPARED_AS)
        _scan(table, first, network, schedule, fixed)


@compact_inline
def _scan(
    table: BestCuts, gene: int, network: SortingNetwork, schedule: Schedule, fixed: FixedPoint
) -> None:
    """Try the cuts from the lowest up. Gains and split information are times n."""
    slots, line, f, n, unit = fixed.slots, network.line, fixed.f, schedule.n, fixed.unit
    change_mask = (unit << _WHOLE_BITS) - 1
    rank_shift = _KEY_BITS - fixed.rank_bits
    rank_mask = ((1 << fixed.rank_bits) - 1) << rank_shift
    margin = int(EPSILON * n * unit)

    changes = n_cuts = best = best_key = filled(0, LANES)
    best_information = filled(1, LANES)
    for i in range(schedule.least - 1):
        changes = changes + (load(slots, line[i], LANES) & change_mask)
    key = load(slots, line[schedule.least - 1], LANES) - NORMAL
    for left in range(schedule.least, n - schedule.least + 1):
        next_key = load(slots, at(line, left), LANES) - NORMAL
        changes = changes + (key & change_mask)
        information = at(f, n) - at(f, left) - at(f, n - left)
        gain = changes + (information - left * _BIAS * unit)
        valid = next_key >= (key << fixed.rank_bits) & rank_mask
        better = valid & (gain - margin > best)
        n_cuts = where(valid, n_cuts + 1, n_cuts)
        best = where(better, gain, best)
        best_information = where(better, information, best_information)
        best_key = where(better, key, best_key)
        key = next_key

    net = convert(best, np.float64) * (1 / unit) - gather(fixed.log2, n_cuts)
    net = where(net >= EPSILON * n, net, 0.0)
    store(table.gain, gene, net * (1 / n))
    store(table.ratio, gene, net * unit / convert(best_information, np.float64))
    store(table.cut, gene, best_key >> rank_shift)


@compact_inline
def choose(table: BestCuts, subset: Bits) -> int:
    """The gene with the best ratio among those of at least average gain, or NO_GENE."""
    gains, n_kept = 0.0, 0
    for i in range(len(subset)):
        word = subset[i]
        while word:
            gain = table.gain[64 * i + lowest(word)]
            gains += gain
            n_kept += gain > 0
            word &= word - ONE
    enough = gains / max(n_kept, 1) - MEAN_SLACK
    chosen, top = NO_GENE, 0.0
    for i in range(len(subset)):
        word = subset[i]
        while word:
            gene = 64 * i + lowest(word)
            if table.ratio[gene] - top > EPSILON and table.gain[gene] >= enough:
                chosen, top = gene, table.ratio[gene]
            word &= word - ONE
    return chosen
