"""The gene and the cut that J48 takes at a node, by the cheapest way that is sure of them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genesel.kernels.arrays import Floats, Ints
from genesel.kernels.jit import compact_inline
from genesel.kernels.subsets import ONE, Bits, flip, holds, lowest, members, popcount, size
from genesel.kernels.vectors import filled, greatest, load, to_bits, where
from genesel.methods.predictors.c45.cache import SCRATCH, Cache, cache_bytes, find, new_cache
from genesel.methods.predictors.c45.digests import (
    LISTED,
    UNSURE,
    Digests,
    consult,
    digest_bytes,
    new_digests,
    set_levels,
    set_shortlist,
)
from genesel.methods.predictors.c45.network import (
    Schedule,
    SortingNetwork,
    make_schedule,
    new_network,
)
from genesel.methods.predictors.c45.presorted import (
    EPSILON,
    ClassRows,
    Keys,
    Presorted,
    aligned,
    padded,
)
from genesel.methods.predictors.c45.sketches import (
    Columns,
    Sketcher,
    new_columns,
    new_sketcher,
    sketch,
    take_grades,
)
from genesel.methods.predictors.c45.splits import (
    NO_GENE,
    BestCuts,
    FixedPoint,
    choose,
    fill,
    new_best_cuts,
    new_fixed_point,
)

SPARSE = 8  # a subset with less than one gene in so many would often miss a shortlist

_FEWEST_TO_SKETCH = 10  # with fewer rows many genes tie, and bounds cannot tell which is first
_MOST_PROMISING = 64

# A subset's *own columns* are its genes' grades, copied side by side so that a sketch skips the
# other genes. The copy is made only where it saves more than it costs:
_MOST_GENES_TO_COPY = 5 / 8  # of all genes
_NEW_ROWS_TO_COPY = 3  # times the table's rows, in the previous subset's new nodes

_ABOUT_A_SUBSET = np.dtype(
    [
        ("n_genes", "i8"),
        ("new_rows", "i8"),  # in the nodes that had no digest, so far
        ("sparse", "?"),
        ("copied", "?"),  # it has its own columns
    ],
    align=True,
)


class Selection(NamedTuple):
    """Some genes side by side, so that their table holds no others."""

    genes: Ints
    keys: Keys
    table: BestCuts


class Chooser(NamedTuple):
    network: SortingNetwork
    fixed: FixedPoint
    sketcher: Sketcher
    cache: Cache
    digests: Digests
    every: Selection
    few: Selection  # a sparse subset's genes, or a sketch's promising ones
    common: Columns  # all genes
    own: Columns  # the subset's
    picked: Ints  # the promising columns
    whole: Bits  # all of the subset's own columns, or of its selection
    state: NDArray[np.void]  # one record about the subset


def new_chooser(samples: Presorted, memory: int) -> Chooser:
    (n_rows, width), n_words = samples.keys.shape, samples.classes.rows.shape[1]
    n_slots = max(2, memory // (digest_bytes(width) + cache_bytes(n_words)))
    room = padded(max(width // SPARSE, _MOST_PROMISING + len(members(samples.chained))))
    own = aligned((n_rows, padded(int(width * _MOST_GENES_TO_COPY))), samples.grades.dtype.type)
    return Chooser(
        new_network(n_rows),
        new_fixed_point(samples),
        new_sketcher(samples),
        new_cache(n_slots, n_words),
        new_digests(n_slots, width),
        Selection(np.arange(len(samples.order)), samples.keys, new_best_cuts(width)),
        Selection(
            np.empty(room, np.int64), aligned((n_rows, room), np.uint32), new_best_cuts(room)
        ),
        new_columns(samples.grades, samples.chained),
        new_columns(own, np.zeros_like(samples.chained)),
        np.empty(room, np.int64),
        np.zeros_like(samples.chained),
        np.zeros(1, _ABOUT_A_SUBSET),
    )


@compact_inline
def select(chooser: Chooser, subset: Bits) -> None:
    """Get ready for a subset. The last one's new nodes tell whether own columns will pay."""
    state, every, few, own = chooser.state[0], chooser.every, chooser.few, chooser.own
    n_rows, count = len(every.keys), size(subset)
    state.sparse = count < len(every.genes) // SPARSE
    copying_pays = state.new_rows > _NEW_ROWS_TO_COPY * n_rows and count <= len(own.genes)
    state.copied = copying_pays and not state.sparse
    state.n_genes, state.new_rows = count, 0
    if not (state.sparse or state.copied):
        return
    genes, column = few.genes if state.sparse else own.genes, 0
    for i in range(len(subset)):
        chooser.whole[i] = own.chained[i] = 0
        word = subset[i]
        while word:
            genes[column] = 64 * i + lowest(word)
            flip(chooser.whole, column)
            if holds(chooser.common.chained, genes[column]):
                flip(own.chained, column)
            column += 1
            word &= word - ONE
    if state.sparse:
        for row in range(n_rows):
            _take(every.keys[row], genes, count, few.keys[row])
    else:
        take_grades(chooser.common, own, count)


@compact_inline
def _take(source: NDArray, genes: Ints, count: int, target: NDArray) -> None:
    for i in range(count):
        target[i] = source[np.uint64(genes[i])]


@compact_inline
def decide(chooser: Chooser, classes: ClassRows, rows: Bits, subset: Bits) -> tuple[int, int, int]:
    """The gene or NO_GENE, the cut, and the work that it took in rows times genes.

    A sparse subset gets a table of its own. Others share the node's digest, which is made from a
    sketch, and made again from the whole table when it leaves one of them unsure. Where new nodes
    abound, most never come again, so at first sight only the subset's own columns are sketched.
    """
    network, digests, every, few = chooser.network, chooser.digests, chooser.every, chooser.few
    state = chooser.state[0]
    sparse = state.sparse
    sketchable = chooser.sketcher.pays and size(rows) >= _FEWEST_TO_SKETCH
    slot, known = (
        (SCRATCH, False) if sparse else find(chooser.cache, rows, state.copied and sketchable)
    )
    gene, cut = consult(digests, slot, subset) if known else (UNSURE, 0)
    if gene != UNSURE:
        return gene, cut, 0

    schedule = make_schedule(network, classes, rows)
    width = state.n_genes if sparse else len(every.genes)
    if sketchable and not (sparse or known):
        state.new_rows += schedule.n
        gene, cut = _decide_by_sketch(chooser, slot, schedule, subset)
    if gene == UNSURE:
        genes, keys, table = few if sparse else every
        fill(table, keys, width, network, schedule, chooser.fixed)
        if slot != SCRATCH:
            set_levels(digests, slot, table.gain, 0.0)
            unlisted = max(_high_ratio(table.ratio, LISTED) - 3 * EPSILON, 0.0)
            set_shortlist(digests, slot, table, genes, unlisted)
            gene, cut = consult(digests, slot, subset)
        if gene == UNSURE:
            i = choose(table, chooser.whole if sparse else subset)
            gene, cut = (NO_GENE, 0) if i == NO_GENE else (genes[i], table.cut[i])
    return gene, cut, schedule.n * width


@compact_inline
def _decide_by_sketch(
    chooser: Chooser, slot: int, schedule: Schedule, subset: Bits
) -> tuple[int, int]:
    """The digest that this leaves in the slot lists columns; the common ones are the genes."""
    network, bounds, few = chooser.network, chooser.every.table, chooser.few
    columns, picked = chooser.common, chooser.picked
    if slot == SCRATCH:
        columns, subset = chooser.own, chooser.whole[: (chooser.state[0].n_genes + 63) // 64]
    width = 64 * len(subset)
    error = sketch(bounds, columns, width, chooser.sketcher, network, schedule, chooser.fixed)
    count, unlisted = _promising(bounds.ratio[:width], columns.chained, picked)
    _take(columns.genes, picked, count, few.genes)
    for row in network.rows[: schedule.n]:
        _take(chooser.every.keys[row], few.genes, count, few.keys[row])
    fill(few.table, few.keys, count, network, schedule, chooser.fixed)
    for i in range(count):
        bounds.gain[picked[i]] = few.table.gain[i]
    set_levels(chooser.digests, slot, bounds.gain[:width], error)
    set_shortlist(chooser.digests, slot, few.table, picked[:count], unlisted)
    column, cut = consult(chooser.digests, slot, subset)
    return column if column < 0 else columns.genes[column], cut


@compact_inline
def _promising(ratios: Floats, chained: Bits, picked: Ints) -> tuple[int, float]:
    """List the columns worth working out. Give their number, and a bound on the others' ratios.

    They are the chained genes, whose bounds do not hold, and those with the highest bounds: more
    of them where there are more genes, as being unsure then costs more.
    """
    floor = _high_ratio(ratios, min(9 + len(ratios) // 300, _MOST_PROMISING // 2))
    count = 0
    for first in range(0, len(ratios), 64):
        word = to_bits(load(ratios, first, 64) > floor) | chained[first // 64]
        while word:
            if count == len(picked):
                return 0, np.inf
            picked[count] = first + lowest(word)
            count += 1
            word &= word - ONE
    return count, floor


@compact_inline
def _high_ratio(ratios: Floats, count: int) -> float:
    """A ratio that somewhat more than `count` genes reach, or 0. `count` is below 64."""
    highest = filled(0.0, 64)
    for first in range(0, len(ratios), 64):
        highest = max(highest, load(ratios, first, 64))
    ratio = greatest(highest)
    while ratio > 0 and popcount(to_bits(highest >= ratio)) <= count:
        ratio = greatest(where(highest >= ratio, 0, highest))
    return ratio
