"""A node's table: every gene's best cut, with its gain and gain ratio. And J48's choice from it.

With F(c) = c log2 c, moving the j-th of a class's t rows to the left of a cut changes n times the
gain by F(j) - F(j - 1) + F(t - j) - F(t - j + 1), whatever the gene. So each class is sorted by
itself, these changes are put in the keys' low bits, and the classes are merged. The gain of
each cut is then a running sum, in fixed point.
"""

from typing import NamedTuple

import numpy as np

from genesel.classifiers.c45 import network as sorting
from genesel.classifiers.c45.network import LANES, Network
from genesel.classifiers.c45.samples import EPSILON, Keys, Samples, aligned
from genesel.kernels.jit import inline, kernel
from genesel.kernels.subsets import ONE, Bits, lowest
from genesel.kernels.vectors import convert, filled, gather, load, prefetch, store, where
from genesel.training import Floats, Ints

MEAN_SLACK = 1e-3  # a gene's gain may be this far below the mean gain
NO_GENE = -1

_WHOLE_BITS = 6  # of a change in fixed point, once _BIAS has made it positive
_BIAS = 2 ** (_WHOLE_BITS - 1)


class Table(NamedTuple):
    gain: Floats  # in bits, less the price of choosing a cut; 0 for a gene that J48 drops
    ratio: Floats  # 0 for a dropped gene
    cut: Ints  # the rank of the last row on the left


class Workshop(NamedTuple):
    """What it takes to fill a table."""

    network: Network
    rank_bits: int
    unit: int  # 1.0 in fixed point
    f: Ints  # F(c) in fixed point
    log2: Floats
    rows: Ints  # the node's rows, class by class
    class_starts: Ints
    changes: Ints  # for each place in the line once the classes are sorted
    change_slots: Ints  # and that place's slot


def new_table(width: int) -> Table:
    return Table(*(aligned((width,), dtype) for dtype in (np.float64, np.float64, np.int64)))


def new_workshop(samples: Samples) -> Workshop:
    n_rows = len(samples.X)
    unit = 2 ** (63 - 2 * samples.rank_bits - _WHOLE_BITS)
    counts = np.arange(n_rows + 1)
    log2 = np.log2(counts.clip(1))
    f = np.rint(counts * log2 * unit).astype(np.int64)
    scratch = np.empty((4, n_rows + 1), np.int64)
    return Workshop(sorting.new_network(n_rows), samples.rank_bits, unit, f, log2, *scratch)


@kernel
def fill(table: Table, shop: Workshop, keys: Keys, width: int, classes: Bits, rows: Bits) -> None:
    """Fill the table for the first `width` genes of `keys`."""
    n, class_steps, all_steps = _plan(shop, classes, rows)
    least = int(min(max(0.1 * n / len(classes), 2.0), 25.0) - EPSILON) + 1  # rows on each side
    slots, steps = shop.network.slots, shop.network.steps
    for gene in range(0, width, LANES):
        for i in range(n):
            at = shop.rows[np.uint64(i)] * keys.shape[1] + gene
            prefetch(keys, at + 4 * LANES)
            key = convert(load(keys, at, LANES), np.int64) << (63 - 2 * shop.rank_bits)
            store(slots, sorting.home(i), key)
        sorting.run(slots, steps, 0, class_steps)
        for i in range(n):
            at = shop.change_slots[np.uint64(i)]
            store(slots, at, load(slots, at, LANES) | shop.changes[np.uint64(i)])
        sorting.run(slots, steps, class_steps, all_steps)
        _scan(table, shop, gene, n, least)


@inline
def _plan(shop: Workshop, classes: Bits, rows: Bits) -> tuple[int, int, int]:
    """The number of rows, of steps that sort each class, and of all steps."""
    network, f = shop.network, shop.f
    n = n_steps = n_present = 0
    for k in range(len(classes)):
        start = n
        for i in range(len(rows)):
            word = rows[i] & classes[k, i]
            while word:
                shop.rows[n] = 64 * i + lowest(word)
                network.line[n] = sorting.home(n)
                n += 1
                word &= word - ONE
        if n > start:
            n_steps = sorting.plan_sort(network, n_steps, start, n)
            for i in range(start, n):
                change = f[i - start + 1] - f[i - start] + f[n - i - 1] - f[n - i]
                shop.changes[i] = change + _BIAS * shop.unit
                shop.change_slots[i] = network.line[i]
            shop.class_starts[n_present] = start
            n_present += 1
    shop.class_starts[n_present] = n
    return n, n_steps, sorting.plan_merges(network, n_steps, shop.class_starts, n_present)


@inline
def _scan(table: Table, shop: Workshop, gene: int, n: int, least: int) -> None:
    """Try the cuts from the lowest up. Gains and split information are times n."""
    slots, line, f = shop.network.slots, shop.network.line, shop.f
    change_mask = (shop.unit << _WHOLE_BITS) - 1
    rank_shift = 63 - shop.rank_bits
    rank_mask = sorting.HIGHEST >> rank_shift << rank_shift
    margin = int(EPSILON * n * shop.unit)

    changes = n_cuts = best = best_key = filled(0, LANES)
    best_information = filled(1, LANES)
    for i in range(least - 1):
        changes = changes + (load(slots, line[i], LANES) & change_mask)
    key = load(slots, line[least - 1], LANES)
    for left in range(least, n - least + 1):
        next_key = load(slots, line[np.uint64(left)], LANES)
        changes = changes + (key & change_mask)
        information = f[np.uint64(n)] - f[np.uint64(left)] - f[np.uint64(n - left)]
        gain = changes + (information - left * _BIAS * shop.unit)
        valid = next_key >= (key << shop.rank_bits) & rank_mask
        better = valid & (gain - margin > best)
        n_cuts = where(valid, n_cuts + 1, n_cuts)
        best = where(better, gain, best)
        best_information = where(better, information, best_information)
        best_key = where(better, key, best_key)
        key = next_key

    net = convert(best, np.float64) * (1 / shop.unit) - gather(shop.log2, n_cuts)
    net = where(net >= EPSILON * n, net, 0.0)
    store(table.gain, gene, net * (1 / n))
    store(table.ratio, gene, net * shop.unit / convert(best_information, np.float64))
    store(table.cut, gene, best_key >> rank_shift)


@inline
def choose(table: Table, subset: Bits) -> int:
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
