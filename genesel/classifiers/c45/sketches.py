"""A sketch of a node's table: upper bounds on gains and ratios, at a sixth of the cost.

It is the method of splits.py in 16 bits: a byte for the value's reach, which tells cuts apart
unless the gene is chained, and a byte for the change. Every rounding is allowed for.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from genesel.classifiers.c45.network import LANES, Network, Plan, home, read, run, write
from genesel.classifiers.c45.samples import Samples, aligned
from genesel.classifiers.c45.splits import FixedPoint, Table
from genesel.kernels.jit_compact import inline
from genesel.kernels.vectors import convert, filled, load, prefetch, store, view, where
from genesel.training import Ints

_LANES = 4 * LANES
_MOST_CHAINED = 16
_BIAS = 128
_LOG_ERROR = 0.01  # of _log2, with room for float32's roundings and for EPSILON


class Sketcher(NamedTuple):
    reaches: NDArray[np.uint8]  # rows by genes; no rows if the samples cannot be sketched
    changes: Ints  # for each entry of the network, with the bias
    information: Ints  # of the cut that has so many rows on its left, times n


def new_sketcher(samples: Samples) -> Sketcher:
    n_rows, width = samples.keys.shape
    if samples.rank_bits > 8 or len(samples.chained) > _MOST_CHAINED:
        n_rows = 0
    reaches = aligned((n_rows, width), np.uint8)
    reaches[:] = samples.keys[:n_rows]
    return Sketcher(reaches, *np.empty((2, n_rows), np.int64))


@inline
def sketch(
    table: Table, sketcher: Sketcher, network: Network, plan: Plan, fixed: FixedPoint
) -> float:
    """Put the bounds in the table, and give the most by which a gain may be too high."""
    reaches, slots = sketcher.reaches, network.slots
    unit, error = _round(sketcher, network, plan.n, fixed)
    for gene in range(0, reaches.shape[1], _LANES):
        for i in range(plan.n):
            at = network.rows[i] * reaches.shape[1] + gene
            prefetch(reaches, at + 2 * _LANES)
            write(slots, home(i), convert(load(reaches, at, _LANES), np.uint16) << 8)
        run(slots, network.steps, 0, plan.class_steps, np.uint16)
        for i in range(plan.n):
            place = network.by_class[i]
            write(slots, place, read(slots, place, np.uint16) | sketcher.changes[i])
        run(slots, network.steps, plan.class_steps, plan.all_steps, np.uint16)
        gain, information, n_cuts = _scan(sketcher, network, plan, error)

        price = (_log2(max(n_cuts, 1)) - _LOG_ERROR) * unit
        net = where(n_cuts > 0, max(convert(gain, np.float32) - price, 0), 0)
        store(table.gain, gene, convert(net * (1 / (unit * plan.n)), np.float64))
        store(table.ratio, gene, convert(net / convert(information, np.float32), np.float64))
    return (2 * error / unit + 2 * _LOG_ERROR) / plan.n


@inline
def _round(sketcher: Sketcher, network: Network, n: int, fixed: FixedPoint) -> tuple[float, int]:
    """Set the changes. Give the unit that stands for 1.0, and the most that a sum is off."""
    f, largest, n_rounded = fixed.f, 2, 0
    for i in range(n):
        largest = max(largest, network.class_stops[i] - i)
        n_rounded += network.class_stops[i] - i == 2  # once for each class of several rows
    scale = (_BIAS - 2) / (f[largest] - f[largest - 1])
    so_far = 0
    for i in range(n):
        # Rounding a class's running sum, and not each change, keeps it within half a unit.
        done, to_do = i + 1 - network.class_starts[i], network.class_stops[i] - i - 1
        running = round((f[done] + f[to_do] - f[done + to_do]) * scale)
        sketcher.changes[i], so_far = running - so_far + _BIAS, running
        sketcher.information[i] = int((f[n] - f[i] - f[n - i]) * scale)
    return scale * fixed.unit, (n_rounded + 3) // 2


@inline
def _scan(sketcher: Sketcher, network: Network, plan: Plan, error: int) -> tuple[Any, Any, Any]:
    """The highest gain, the least information of a cut that may be J48's, and the valid cuts."""
    slots, line, doubt = network.slots, network.line, 2 * error
    changes = n_cuts = best = filled(np.uint16(0), _LANES)
    least_information = filled(np.uint16(2**15), _LANES)
    for i in range(plan.least - 1):
        changes = changes + (read(slots, line[i], np.uint16) & 255)
    key = read(slots, line[plan.least - 1], np.uint16)
    for left in range(plan.least, plan.n - plan.least + 1):
        next_key = read(slots, line[left], np.uint16)
        changes = changes + (key & 255)
        information = sketcher.information[left]
        valid = next_key > key | 255
        gain = changes + (information - left * _BIAS + error)
        near, ahead = valid & (gain + doubt >= best), valid & (gain > best + doubt)
        least_information = where(near, min(least_information, information), least_information)
        least_information = where(ahead, information, least_information)
        best = where(valid, max(best, gain), best)
        n_cuts = where(valid, n_cuts + 1, n_cuts)
        key = next_key
    return best, least_information, n_cuts


@inline
def _log2(counts: Any) -> Any:
    """From a float's exponent, and a parabola over its fraction."""
    bits = view(convert(counts, np.float32), np.int32)
    fraction = convert(bits & (2**23 - 1), np.float32) * 0.5**23
    return convert(bits >> 23, np.float32) - 127 + fraction * (1.3466 - 0.3466 * fraction)
