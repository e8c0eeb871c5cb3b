"""Sorting networks: fixed comparisons, which sort a node's rows by many genes side by side.

A slot holds one row's keys, a gene in each lane. A step orders up to eight slots in registers.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from genesel.classifiers.c45.samples import aligned
from genesel.kernels.jit import inline
from genesel.kernels.vectors import load, store
from genesel.training import Ints

LANES = 16
HIGHEST = 2**63 - 1

_SPARES = 32  # slots that fill up short steps; with only one, each step would wait for the last
_SORT_2, _SORT_4, _SORT_8, _MERGE_8 = range(4)


class Network(NamedTuple):
    slots: Ints  # LANES keys for each spare slot, then for each row
    line: Ints  # where in `slots` the first, second, ... key lies, after the steps so far
    runs: Ints  # where in `line` each sorted run starts
    steps: NDArray[np.uint32]  # a step's eight places in `slots`, and its kind


def new_network(n_rows: int) -> Network:
    slots = aligned(((_SPARES + n_rows) * LANES,), np.int64)
    slots[:] = HIGHEST
    # The worst case is a class for each row. Only the part in use takes memory.
    steps = np.empty((n_rows * n_rows.bit_length() ** 2 + 1, 9), np.uint32)
    return Network(slots, np.empty(n_rows, np.int64), np.empty(n_rows + 1, np.int64), steps)


@inline
def home(i: int) -> int:
    """The place in `slots` for the keys of a node's row number i."""
    return (_SPARES + i) * LANES


@inline
def plan_sort(network: Network, n_steps: int, start: int, stop: int) -> int:
    """Add the steps that sort a stretch of the line. Like all plans, give the number of steps."""
    n_runs = 0
    for first in range(start, stop, 8):
        n_steps = _add_step(network, n_steps, first, 1, min(8, stop - first), _SORT_8)
        network.runs[n_runs] = first
        n_runs += 1
    network.runs[n_runs] = stop
    return plan_merges(network, n_steps, network.runs, n_runs)


@inline
def plan_merges(network: Network, n_steps: int, runs: Ints, n_runs: int) -> int:
    """Merge sorted runs into one, the shortest pair of neighbours first. This uses up `runs`."""
    for left in range(n_runs, 1, -1):
        pair = 0
        for i in range(1, left - 1):
            if runs[i + 2] - runs[i] < runs[pair + 2] - runs[pair]:
                pair = i
        n_steps = _plan_merge(network, n_steps, runs[pair], runs[pair + 1], runs[pair + 2])
        for i in range(pair + 1, left):
            runs[i] = runs[i + 1]
    return n_steps


@inline
def _plan_merge(network: Network, n_steps: int, start: int, middle: int, stop: int) -> int:
    """Batcher's bitonic merge, three of its stages at a time."""
    line = network.line
    for i in range((middle - start) // 2):
        line[start + i], line[middle - 1 - i] = line[middle - 1 - i], line[start + i]
    stride = 1
    while 8 * stride < stop - start:
        stride *= 8
    while stride:
        for group in range(start, stop, 8 * stride):
            for first in range(group, min(group + stride, stop)):
                count = min(8, (stop - first + stride - 1) // stride)
                n_steps = _add_step(network, n_steps, first, stride, count, _MERGE_8)
        stride //= 8
    return n_steps


@inline
def _add_step(
    network: Network, n_steps: int, first: int, stride: int, count: int, kind_if_long: int
) -> int:
    if count < 2:
        return n_steps
    for i in range(8):
        spare = (3 * n_steps + i) % _SPARES * LANES
        network.steps[n_steps, i] = network.line[first + i * stride] if i < count else spare
    network.steps[n_steps, 8] = _SORT_2 if count == 2 else _SORT_4 if count <= 4 else kind_if_long
    return n_steps + 1


@inline
def _ordered(a: Any, b: Any) -> tuple[Any, Any]:
    return min(a, b), max(a, b)


@inline
def _sorted_4(a: Any, b: Any, c: Any, d: Any) -> tuple[Any, Any, Any, Any]:
    (a, b), (c, d) = _ordered(a, b), _ordered(c, d)
    (a, c), (b, d) = _ordered(a, c), _ordered(b, d)
    b, c = _ordered(b, c)
    return a, b, c, d


@inline
def run(slots: Ints, steps: NDArray[np.uint32], start: int, stop: int) -> None:
    for step in range(start, stop):
        at = steps[np.uint64(step)]
        a, b = load(slots, at[0], LANES), load(slots, at[1], LANES)
        if at[8] == _SORT_2:
            a, b = _ordered(a, b)
        else:
            c, d = load(slots, at[2], LANES), load(slots, at[3], LANES)
            if at[8] == _SORT_4:
                a, b, c, d = _sorted_4(a, b, c, d)
            else:
                e, f = load(slots, at[4], LANES), load(slots, at[5], LANES)
                g, h = load(slots, at[6], LANES), load(slots, at[7], LANES)
                if at[8] == _SORT_8:
                    d, c, b, a = _sorted_4(a, b, c, d)
                    e, f, g, h = _sorted_4(e, f, g, h)
                (a, e), (b, f) = _ordered(a, e), _ordered(b, f)
                (c, g), (d, h) = _ordered(c, g), _ordered(d, h)
                (a, c), (b, d) = _ordered(a, c), _ordered(b, d)
                (e, g), (f, h) = _ordered(e, g), _ordered(f, h)
                (a, b), (c, d) = _ordered(a, b), _ordered(c, d)
                (e, f), (g, h) = _ordered(e, f), _ordered(g, h)
                store(slots, at[4], e)
                store(slots, at[5], f)
                store(slots, at[6], g)
                store(slots, at[7], h)
            store(slots, at[2], c)
            store(slots, at[3], d)
        store(slots, at[0], a)
        store(slots, at[1], b)
