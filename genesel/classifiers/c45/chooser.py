"""The gene and the cut that J48 takes at a node, by the cheapest way that is sure of them."""

from typing import NamedTuple

import numpy as np

from genesel.classifiers.c45.cache import Cache, cache_bytes, find, new_cache
from genesel.classifiers.c45.digests import (
    LISTED,
    UNSURE,
    Digests,
    consult,
    digest_bytes,
    new_digests,
    set_levels,
    set_shortlist,
)
from genesel.classifiers.c45.network import Network, Plan, make_plan, new_network
from genesel.classifiers.c45.samples import EPSILON, Keys, Samples, aligned, padded
from genesel.classifiers.c45.sketches import Sketcher, new_sketcher, sketch
from genesel.classifiers.c45.splits import (
    NO_GENE,
    FixedPoint,
    Table,
    choose,
    fill,
    new_fixed_point,
    new_table,
)
from genesel.kernels.jit_compact import inline
from genesel.kernels.subsets import ONE, Bits, flip, lowest, popcount, size
from genesel.kernels.vectors import filled, greatest, load, to_bits, where
from genesel.training import Floats, Ints

SPARSE = 8  # a subset with less than one gene in so many would often miss a shortlist

_FEWEST_TO_SKETCH = 10  # with fewer rows many genes tie, and bounds cannot tell which is first
_MOST_PROMISING = 64


class Selection(NamedTuple):
    """Some genes side by side, so that their table holds no others."""

    genes: Ints
    keys: Keys
    table: Table


class Chooser(NamedTuple):
    network: Network
    fixed: FixedPoint
    sketcher: Sketcher
    cache: Cache
    digests: Digests
    every: Selection
    few: Selection  # a sparse subset's genes, or a sketch's promising ones
    whole: Bits  # all of a sparse subset's selection


def new_chooser(samples: Samples, memory: int) -> Chooser:
    (n_rows, width), n_words = samples.keys.shape, samples.classes.shape[1]
    n_slots = max(2, memory // (digest_bytes(width) + cache_bytes(n_words)))
    room = padded(max(width // SPARSE, _MOST_PROMISING + len(samples.chained)))
    return Chooser(
        new_network(n_rows),
        new_fixed_point(samples),
        new_sketcher(samples),
        new_cache(n_slots, n_words),
        new_digests(n_slots, width),
        Selection(np.arange(len(samples.order)), samples.keys, new_table(width)),
        Selection(np.empty(room, np.int64), aligned((n_rows, room), np.uint32), new_table(room)),
        np.empty(room // 64, np.uint64),
    )


@inline
def select(chooser: Chooser, subset: Bits) -> None:
    """Get ready for a sparse subset."""
    few = chooser.few
    for i in range(len(chooser.whole)):
        chooser.whole[i] = 0
    count = 0
    for i in range(len(subset)):
        word = subset[i]
        while word:
            few.genes[count] = 64 * i + lowest(word)
            flip(chooser.whole, count)
            count += 1
            word &= word - ONE
    for row in range(len(few.keys)):
        _copy_keys(chooser, row, count)


@inline
def _copy_keys(chooser: Chooser, row: int, count: int) -> None:
    source, target = chooser.every.keys[row], chooser.few.keys[row]
    for i in range(count):
        target[i] = source[np.uint64(chooser.few.genes[i])]


@inline
def decide(
    chooser: Chooser, samples: Samples, rows: Bits, subset: Bits, sparse: bool
) -> tuple[int, int, int]:
    """The gene or NO_GENE, the cut, and the work that it took in rows times genes.

    A sparse subset gets a table of its own. Others share the node's digest, which is made from a
    sketch, and made again from the whole table when it leaves one of them unsure.
    """
    network, digests, every, few = chooser.network, chooser.digests, chooser.every, chooser.few
    slot, known = (0, False) if sparse else find(chooser.cache, rows)
    gene, cut = consult(digests, slot, subset) if known else (UNSURE, 0)
    if gene != UNSURE:
        return gene, cut, 0

    plan = make_plan(network, samples.classes, rows)
    width = size(chooser.whole) if sparse else len(every.genes)
    sketchable = plan.n >= _FEWEST_TO_SKETCH and len(chooser.sketcher.reaches) > 0
    if sketchable and not (sparse or known):
        _digest_sketch(chooser, slot, plan, samples.chained)
        gene, cut = consult(digests, slot, subset)
    if gene == UNSURE:
        genes, keys, table = few if sparse else every
        fill(table, keys, width, network, plan, chooser.fixed)
        if not sparse:
            set_levels(digests, slot, table.gain, 0.0)
            unlisted = max(_high_ratio(table.ratio, LISTED) - 3 * EPSILON, 0.0)
            set_shortlist(digests, slot, table, genes, unlisted)
            gene, cut = consult(digests, slot, subset)
        if gene == UNSURE:
            i = choose(table, chooser.whole if sparse else subset)
            gene, cut = (NO_GENE, 0) if i == NO_GENE else (genes[i], table.cut[i])
    return gene, cut, plan.n * width


@inline
def _digest_sketch(chooser: Chooser, slot: int, plan: Plan, chained: Ints) -> None:
    network, bounds, few = chooser.network, chooser.every.table, chooser.few
    error = sketch(bounds, chooser.sketcher, network, plan, chooser.fixed)
    count, unlisted = _promising(bounds.ratio, chained, few.genes)
    for i in range(plan.n):
        _copy_keys(chooser, network.rows[i], count)
    fill(few.table, few.keys, count, network, plan, chooser.fixed)
    for i in range(count):
        bounds.gain[few.genes[i]] = few.table.gain[i]
    set_levels(chooser.digests, slot, bounds.gain, error)
    set_shortlist(chooser.digests, slot, few.table, few.genes[:count], unlisted)


@inline
def _promising(ratios: Floats, chained: Ints, genes: Ints) -> tuple[int, float]:
    """List the genes worth working out. Give their number, and a bound on the others' ratios.

    They are the chained genes, whose bounds do not hold, and those with the highest bounds: more
    of them where there are more genes, as being unsure then costs more.
    """
    floor = _high_ratio(ratios, min(12 + len(ratios) // 600, _MOST_PROMISING // 2))
    for gene in chained:
        ratios[gene] = np.inf
    count = 0
    for first in range(0, len(ratios), 64):
        word = to_bits(load(ratios, first, 64) > floor)
        while word:
            if count == len(genes):
                return 0, np.inf
            genes[count] = first + lowest(word)
            count += 1
            word &= word - ONE
    return count, floor


@inline
def _high_ratio(ratios: Floats, count: int) -> float:
    """A ratio that somewhat more than `count` genes reach, or 0. `count` is below 64."""
    highest = filled(0.0, 64)
    for first in range(0, len(ratios), 64):
        highest = max(highest, load(ratios, first, 64))
    ratio = greatest(highest)
    while ratio > 0 and popcount(to_bits(highest >= ratio)) <= count:
        ratio = greatest(where(highest >= ratio, 0, highest))
    return ratio
