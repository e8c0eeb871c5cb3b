"""The gene and the cut that J48 takes at a node, by the cheapest way that is sure of them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genesel.kernels.arrays import Ints
from genesel.kernels.jit import compact_inline
from genesel.kernels.memory import aligned
from genesel.kernels.subsets import ONE, Bits, flip, holds, lowest, padded, popcount, size
from genesel.kernels.vectors import filled, greatest, load, to_bits, where
from genesel.methods.predictors.c45.cache import (
    MOST_WORTH,
    SCRATCH,
    Cache,
    cache_bytes,
    find,
    new_cache,
)
from genesel.methods.predictors.c45.digests import (
    LISTED,
    UNLISTED,
    UNSURE,
    Digests,
    consult,
    digest_bytes,
    new_digests,
    set_levels,
    set_shortlist,
)
from genesel.methods.predictors.c45.network import (
    LANES,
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
)
from genesel.methods.predictors.c45.sketches import (
    Bounds,
    Columns,
    Sketcher,
    new_bounds,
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
    table_bytes,
)

SPARSE = 8  # a subset with less than one gene in so many would often miss a shortlist
_FOR_TABLES = 1 / 32  # of the memory

# A subset's *own columns* are its genes' grades, copied side by side so that a sketch skips the
# other genes. The copy is made only where it saves more than it costs:
_MOST_GENES_TO_COPY = 5 / 8  # of all genes
_NEW_ROWS_TO_COPY = 3  # times the table's rows, in the new nodes of the previous subset's trees

_ABOUT_A_SUBSET = np.dtype(
    [
        ("n_genes", "i8"),
        ("new_rows", "i8"),  # in the nodes that had no digest, so far
        ("sparse", "?"),
        ("copied", "?"),  # it has its own columns
    ],
    align=True,
)


class Chooser(NamedTuple):
    n_genes: int
    keys: Keys
    network: SortingNetwork
    fixed: FixedPoint
    sketcher: Sketcher
    cache: Cache
    digests: Digests
    unsettled: Cache  # the nodes whose digests keep leaving subsets unsure
    tables: BestCuts  # theirs, slots by genes
    bounds: Bounds
    common: Columns  # all genes
    own: Columns  # the subset's
    whole: Bits  # all of the own columns
    picked: Ints  # a sketch's promising columns
    picked_genes: Ints
    state: NDArray[np.void]  # one record about the subset


def new_chooser(samples: Presorted, memory: int) -> Chooser:
    (n_rows, width), n_words = samples.keys.shape, samples.classes.rows.shape[1]
    n_slots = 2 + int(memory * (1 - _FOR_TABLES)) // (digest_bytes(width) + cache_bytes(n_words))
    n_tables = 2 + int(memory * _FOR_TABLES) // (table_bytes(width) + cache_bytes(n_words))
    own = aligned((n_rows, padded(int(width * _MOST_GENES_TO_COPY))), samples.grades.dtype.type)
    return Chooser(
        len(samples.order),
        samples.keys,
        new_network(n_rows),
        new_fixed_point(samples),
        new_sketcher(samples),
        new_cache(n_slots, n_words),
        new_digests(n_slots, width),
        new_cache(n_tables, n_words),
        new_best_cuts(n_tables, width),
        new_bounds(width),
        new_columns(samples.grades, samples.chained),
        new_columns(own, np.zeros_like(samples.chained)),
        np.zeros_like(samples.chained),
        np.zeros(width, np.int64),
        np.zeros(width, np.int64),
        np.zeros(1, _ABOUT_A_SUBSET),
    )


@compact_inline
def select(chooser: Chooser, subset: Bits) -> None:
    """Get ready for a subset. The last one's new nodes tell whether own columns will pay."""
    state, own, count = chooser.state[0], chooser.own, size(subset)
    state.sparse = count < chooser.n_genes // SPARSE
    copying_pays = state.new_rows > _NEW_ROWS_TO_COPY * len(chooser.keys)
    state.copied = copying_pays and count + LANES <= own.grades.shape[1] and not state.sparse
    state.n_genes, state.new_rows = count, 0
    if state.sparse or state.copied:
        _list_own_genes(chooser, subset)
    if state.copied:
        take_grades(chooser.common, own, subset)


@compact_inline
def _list_own_genes(chooser: Chooser, subset: Bits) -> None:
    own, column = chooser.own, 0
    for i in range(len(subset)):
        chooser.whole[i] = own.chained[i] = 0
        word = subset[i]
        while word:
            own.genes[column] = 64 * i + lowest(word)
            flip(chooser.whole, column)
            if holds(chooser.common.chained, own.genes[column]):
                flip(own.chained, column)
            column += 1
            word &= word - ONE


@compact_inline
def decide(chooser: Chooser, classes: ClassRows, rows: Bits, subset: Bits) -> tuple[int, int, int]:
    """The gene or NO_GENE, the cut, and the work that it took in rows times genes.

    A sparse subset gets a table of its own. Others share the node's digest, which is made from a
    sketch, and its whole table once that has left two unsure. Where new nodes abound, most never
    come again, so at first sight only the subset's own columns are worked on.
    """
    digests, state = chooser.digests, chooser.state[0]
    worth = 1 + (MOST_WORTH - 1) * size(rows) // len(chooser.keys)
    slot, known = SCRATCH, False
    if not state.sparse:
        slot, known = find(chooser.cache, rows, worth, state.copied)
    gene, cut = consult(digests, slot, subset) if known else (UNSURE, 0)
    if gene > UNSURE:
        return gene, cut, 0

    kept, filled_in = find(chooser.unsettled, rows, worth, True) if known else (SCRATCH, False)
    table = _table(chooser, kept)
    if filled_in:
        gene = choose(table, subset)
        return gene, table.cut[gene], 0

    if known and kept == SCRATCH:
        slot = SCRATCH
        _list_own_genes(chooser, subset)
    schedule = make_schedule(chooser.network, classes, rows)
    columns, genes = chooser.common, chooser.common.genes
    if slot == SCRATCH:
        columns, genes = chooser.own, chooser.own.genes[: state.n_genes]
        subset = chooser.whole[: (state.n_genes + 63) // 64]
    column = UNSURE
    if chooser.sketcher.pays and not (state.sparse or known):
        state.new_rows += schedule.n
        column, cut = _decide_by_sketch(chooser, slot, schedule, columns, subset)
    if column <= UNSURE:
        fill(table, chooser.keys, genes, chooser.network, schedule, chooser.fixed)
        if slot != SCRATCH:
            set_levels(digests, slot, table.gain, 0.0)
            unlisted = max(_high_ratio(table.ratio, LISTED) - 3 * EPSILON, 0.0)
            set_shortlist(digests, slot, table, genes, unlisted)
        column = choose(table, subset)
        cut = table.cut[column]
    return NO_GENE if column == NO_GENE else genes[column], cut, schedule.n * len(genes)


@compact_inline
def _table(chooser: Chooser, slot: int) -> BestCuts:
    tables = chooser.tables
    return BestCuts(tables.gain[slot], tables.ratio[slot], tables.cut[slot])


@compact_inline
def _decide_by_sketch(
    chooser: Chooser, slot: int, schedule: Schedule, columns: Columns, subset: Bits
) -> tuple[int, int]:
    """Leave a digest of the columns in the slot, and consult it.

    More columns are worked out where there are more genes, as being unsure then costs more.
    """
    network, bounds, picked = chooser.network, chooser.bounds, chooser.picked
    table, width, column, cut = _table(chooser, SCRATCH), 64 * len(subset), UNSURE, 0
    error = sketch(bounds, columns, width, chooser.sketcher, network, schedule, chooser.fixed)
    for wanted in min(9 + width // 300, LISTED - 16), LISTED:
        count, unlisted = _promising(bounds.ratio[:width], wanted, columns.chained, picked)
        for i in range(count):
            chooser.picked_genes[i] = columns.genes[picked[i]]
        fill(table, chooser.keys, chooser.picked_genes[:count], network, schedule, chooser.fixed)
        for i in range(count):
            bounds.gain[picked[i]] = table.gain[i] * (1 + EPSILON)  # rounded up
        set_levels(chooser.digests, slot, bounds.gain[:width], error)
        set_shortlist(chooser.digests, slot, table, picked[:count], unlisted)
        column, cut = consult(chooser.digests, slot, subset)
        if column != UNLISTED:
            break
    return column, cut


@compact_inline
def _promising(ratios: NDArray, wanted: int, chained: Bits, picked: Ints) -> tuple[int, float]:
    """List the columns worth working out. Give their number, and a bound on the others' ratios.

    They are the chained genes, whose bounds do not hold, and about `wanted` with the highest
    bounds, or all that tie for those places.
    """
    floor = _high_ratio(ratios, wanted)
    count, unlisted = 0, filled(np.float32(0), 64)
    for first in range(0, len(ratios), 64):
        ratio = load(ratios, first, 64)
        high = (ratio >= floor) & (ratio > 0)
        unlisted = max(unlisted, where(high, 0, ratio))
        word = to_bits(high) | chained[first // 64]
        while word:
            picked[count] = first + lowest(word)
            count += 1
            word &= word - ONE
    return count, greatest(unlisted)


@compact_inline
def _high_ratio(ratios: NDArray, count: int) -> float:
    """A ratio that somewhat more than `count` genes reach, or 0. `count` is below 64."""
    highest = load(ratios, 0, 64)
    for first in range(64, len(ratios), 64):
        highest = max(highest, load(ratios, first, 64))
    ratio = greatest(highest)
    while ratio > 0 and popcount(to_bits(highest >= ratio)) <= count:
        ratio = greatest(where(highest >= ratio, 0, highest))
    return ratio
