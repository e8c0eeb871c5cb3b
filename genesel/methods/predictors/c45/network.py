"""Sorting networks: fixed comparisons, which sort a node's rows by many genes side by side.

A slot holds one row's keys, a gene in each lane. A step orders up to eight slots in registers.
Each class is sorted first, and then the classes are merged; splits.py says why.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from genesel.kernels.arrays import Ints
from genesel.kernels.jit import compact_inline
from genesel.kernels.memory import aligned
from genesel.kernels.processor import HAS_AVX512, PART_BYTES
from genesel.kernels.subsets import ONE, Bits, lowest
from genesel.kernels.vectors import convert, gather, load, load_part, store, view, where
from genesel.methods.predictors.c45.presorted import EPSILON, ClassRows

LANES = 16  # words in a slot

_SPARES = 32  # slots that fill up short steps; with only one, each step would wait for the last
_SORT_2, _SORT_4, _SORT_8, _MERGE_8 = range(4)
_MOST_ROWS = 2**16
_EIGHT = np.arange(8)


class SortingNetwork(NamedTuple):
    """The arrays from `rows` on have an entry for each row of the node, class by class."""

    steps: NDArray[np.uint32]  # a step's eight places in the slots, and its kind
    ascending: Ints  # the node's rows
    present: Ints  # for each of their classes, its size times _MOST_ROWS plus where it starts there
    runs: Ints  # where each sorted run starts
    rows: Ints
    class_starts: Ints  # where the entry's class starts
    class_stops: Ints
    by_class: Ints  # the places of the first, second, ... key once each class is sorted
    line: Ints  # and once all are


class Schedule(NamedTuple):
    n: int  # rows
    least: int  # rows on each side of a cut
    class_steps: int  # steps that sort the classes
    all_steps: int


def new_slots(n_rows: int, word: type, highest: int = -1) -> NDArray:
    """The spare slots, which stay full of the highest keys, and then a slot for each row."""
    slots = aligned(((_SPARES + n_rows) * LANES,), word)
    slots[:] = highest
    return slots


def new_network(n_rows: int) -> SortingNetwork:
    steps = np.empty((n_rows * n_rows.bit_length() ** 2 + 1, 9), np.uint32)  # ample
    return SortingNetwork(steps, *np.empty((8, n_rows + 1), np.int64))


@compact_inline
def home(i: int) -> int:
    """The place in the slots for the keys of the node's row number i."""
    return (_SPARES + i) * LANES


@compact_inline
def make_schedule(network: SortingNetwork, classes: ClassRows, rows: Bits) -> Schedule:
    n, n_steps, n_present = 0, 0, _list_classes(network, classes, rows)
    for turn in range(n_present):
        start, (count, first) = n, divmod(network.present[turn], _MOST_ROWS)
        for row in network.ascending[first : first + count]:
            network.rows[n], network.line[n] = row, home(n)
            n += 1
        for i in range(n - start + 1):
            network.runs[turn + i] = start + i
        n_steps = _merge_runs(network, n_steps, turn, turn + n - start)
        for i in range(start, n):
            network.class_starts[i], network.class_stops[i] = start, n
            network.by_class[i] = network.line[i]
    # J48 wants a tenth of the mean class on each side of a cut, but from 2 to 25 rows.
    least = int(min(max(0.1 * n / len(classes.rows), 2.0), 25.0) - EPSILON) + 1
    return Schedule(n, least, n_steps, _merge_runs(network, n_steps, 0, n_present))


@compact_inline
def _list_classes(network: SortingNetwork, classes: ClassRows, rows: Bits) -> int:
    """Smallest first, so that neighbours, which get merged, are of like size."""
    ascending, present = network.ascending, network.present
    n = first = n_present = 0
    for i in range(len(rows)):
        word = rows[i]
        while word:
            ascending[n] = 64 * i + lowest(word)
            n += 1
            word &= word - ONE
    for stop in range(1, n + 1):
        if stop == n or classes.of_row[ascending[stop]] != classes.of_row[ascending[first]]:
            entry, place = (stop - first) * _MOST_ROWS + first, n_present
            while place and present[place - 1] > entry:
                present[place], place = present[place - 1], place - 1
            present[place], n_present, first = entry, n_present + 1, stop
    return n_present


@compact_inline
def _merge_runs(network: SortingNetwork, n_steps: int, first: int, stop: int) -> int:
    """Add steps to merge these runs, and give the count of all steps.

    Runs that fit in one step are sorted together. Then the shortest pair of neighbours goes first.
    """
    runs, packed, taken = network.runs, first, first
    while taken < stop:
        start, n_runs = runs[taken], 1
        while taken + n_runs < stop and runs[taken + n_runs + 1] - start <= 8:
            n_runs += 1
        taken += n_runs
        if n_runs > 1:
            n_steps = _add_step(network, n_steps, start, 1, runs[taken] - start, _SORT_8)
        packed += 1
        runs[packed] = runs[taken]
    for end in range(packed, first + 1, -1):
        pair = first
        for i in range(first + 1, end - 1):
            if runs[i + 2] - runs[i] < runs[pair + 2] - runs[pair]:
                pair = i
        n_steps = _plan_merge(network, n_steps, runs[pair], runs[pair + 1], runs[pair + 2])
        for i in range(pair + 1, end):
            runs[i] = runs[i + 1]
    return n_steps


@compact_inline
def _plan_merge(network: SortingNetwork, n_steps: int, start: int, middle: int, stop: int) -> int:
    """Batcher's bitonic merge, three of its stages at a time, and depth first for the cache.

    The shorter run stands first. Steps that none of its places reach would find nothing to do.
    """
    _reverse(network.line, start, middle)
    shorter = min(middle - start, stop - middle)
    if shorter < middle - start:
        _reverse(network.line, start, stop)
    top = 0
    while 8 << top < stop - start:
        top += 3
    for group in range(start, stop, 8):
        shift = top if group == start else (lowest(np.uint64(group - start)) // 3 - 1) * 3
        while shift >= 0:
            for first in range(group, min(group + min(1 << shift, shorter), stop - (1 << shift))):
                count = min(8, (stop - first - 1 >> shift) + 1)
                n_steps = _add_step(network, n_steps, first, 1 << shift, count, _MERGE_8)
            shift -= 3
    return n_steps


@compact_inline
def _reverse(line: Ints, start: int, stop: int) -> None:
    for i in range((stop - start) // 2):
        line[start + i], line[stop - 1 - i] = line[stop - 1 - i], line[start + i]


@compact_inline
def _add_step(
    network: SortingNetwork, n_steps: int, first: int, stride: int, count: int, kind_if_long: int
) -> int:
    lanes = load(_EIGHT, 0, 8)
    taken = gather(network.line, min(lanes, count - 1) * stride + first)
    spares = (lanes + 3 * n_steps & _SPARES - 1) * LANES
    store(network.steps, 9 * n_steps, convert(where(count > lanes, taken, spares), np.uint32))
    kind = _SORT_2 if count == 2 else _SORT_4 if count <= 4 else kind_if_long
    network.steps[np.uint64(n_steps), 8] = kind
    return n_steps + 1


@compact_inline
def _read_part(slots: Ints, place: int, key: type) -> Any:
    return view(load_part(slots, place, LANES), key)


@compact_inline
def write(slots: Ints, place: int, keys: Any) -> None:
    store(slots, place, view(keys, slots.dtype.type))


@compact_inline
def _ordered(a: Any, b: Any) -> tuple[Any, Any]:
    low = min(a, b)
    if HAS_AVX512:  # which has more units for this than for a 64-bit max
        return low, a ^ b ^ low
    return low, max(a, b)


@compact_inline
def _sorted_4(a: Any, b: Any, c: Any, d: Any) -> tuple[Any, Any, Any, Any]:
    (a, b), (c, d) = _ordered(a, b), _ordered(c, d)
    (a, c), (b, d) = _ordered(a, c), _ordered(b, d)
    b, c = _ordered(b, c)
    return a, b, c, d


@compact_inline
def run(slots: Ints, steps: NDArray[np.uint32], start: int, stop: int, key: type) -> None:
    """Take the steps, on keys of the given type: as many lanes at a time as fit in registers."""
    stride = min(LANES, PART_BYTES * 8 // np.iinfo(slots.dtype).bits)
    for step in range(start, stop):
        at = steps[np.uint64(step)]
        places, kind = (at[0], at[1], at[2], at[3], at[4], at[5], at[6], at[7]), at[8]
        if kind == _SORT_2:
            for lane in range(0, LANES, stride):
                _sort_2(slots, places, lane, key)
        elif kind == _SORT_4:
            for lane in range(0, LANES, stride):
                _sort_4(slots, places, lane, key)
        else:
            for lane in range(0, LANES, stride):
                _merge_8(slots, places, lane, key, kind == _SORT_8)


@compact_inline
def _sort_2(slots: Ints, at: Any, lane: int, key: type) -> None:
    a, b = _ordered(_read_part(slots, at[0] + lane, key), _read_part(slots, at[1] + lane, key))
    write(slots, at[0] + lane, a)
    write(slots, at[1] + lane, b)


@compact_inline
def _sort_4(slots: Ints, at: Any, lane: int, key: type) -> None:
    a, b, c, d = _read_4(slots, at[:4], lane, key)
    _write_4(slots, at[:4], lane, _sorted_4(a, b, c, d))


@compact_inline
def _merge_8(slots: Ints, at: Any, lane: int, key: type, unsorted: bool) -> None:
    a, b, c, d = _read_4(slots, at[:4], lane, key)
    e, f, g, h = _read_4(slots, at[4:], lane, key)
    if unsorted:
        d, c, b, a = _sorted_4(a, b, c, d)
        e, f, g, h = _sorted_4(e, f, g, h)
    (a, e), (b, f) = _ordered(a, e), _ordered(b, f)
    (c, g), (d, h) = _ordered(c, g), _ordered(d, h)
    (a, c), (b, d) = _ordered(a, c), _ordered(b, d)
    (e, g), (f, h) = _ordered(e, g), _ordered(f, h)
    _write_4(slots, at[:4], lane, _ordered(a, b) + _ordered(c, d))
    _write_4(slots, at[4:], lane, _ordered(e, f) + _ordered(g, h))


@compact_inline
def _read_4(slots: Ints, at: Any, lane: int, key: type) -> tuple[Any, Any, Any, Any]:
    a, b = _read_part(slots, at[0] + lane, key), _read_part(slots, at[1] + lane, key)
    return a, b, _read_part(slots, at[2] + lane, key), _read_part(slots, at[3] + lane, key)


@compact_inline
def _write_4(slots: Ints, at: Any, lane: int, keys: Any) -> None:
    write(slots, at[0] + lane, keys[0])
    write(slots, at[1] + lane, keys[1])
    write(slots, at[2] + lane, keys[2])
    write(slots, at[3] + lane, keys[3])
