"""A sketch of a node's table: upper bounds on gains and ratios, at a fraction of the cost.

It is the method of splits.py with keys of 16 bits, or of 32 for more than 255 samples. Half a key
is the value's grade, which tells the valid cuts unless the gene is chained. The other half is the
change, rounded; the bounds allow for that.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from genesel.kernels.arrays import Ints
from genesel.kernels.jit import compact_inline
from genesel.kernels.memory import aligned
from genesel.kernels.processor import PART_BYTES
from genesel.kernels.subsets import Bits, members, popcount, size
from genesel.kernels.vectors import (
    at,
    convert,
    filled,
    load,
    permuted,
    prefetch,
    store,
    view,
    where,
)
from genesel.methods.predictors.c45.network import (
    LANES,
    Schedule,
    SortingNetwork,
    home,
    new_slots,
    run,
    write,
)
from genesel.methods.predictors.c45.presorted import EPSILON, Grades, Presorted
from genesel.methods.predictors.c45.splits import FixedPoint

_BLOCK = 64  # genes whose classes are sorted at once
_PER_WORD = _BLOCK // LANES
_SCANNED = min(LANES, PART_BYTES // 4)  # words at once, whose running sums stay in registers
_LINE = 64  # bytes of grades that fill a slot once they are keys
_LOG_ERROR = 0.01  # _log2 is within 0.008; the rest covers roundings too small to count
# Sketches do not pay with fewer genes, or with more chained ones, which are worked out exactly.
_FEWEST_GENES = 33
_CHAINED_SHARE = 1 / 32


class Columns(NamedTuple):
    """Genes side by side, to be sketched."""

    genes: Ints
    grades: Grades  # rows by columns
    words: NDArray[np.signedinteger]  # the same memory, in the words of the sketcher's slots
    chained: Bits
    lanes: Grades  # each gene's place in a vector of the common columns


class Bounds(NamedTuple):
    """Upper ones, for each column."""

    gain: NDArray[np.float32]
    ratio: NDArray[np.float32]


class Sketcher(NamedTuple):
    pays: bool
    spacing: int
    keys: Ints  # slots of grades with their changes, in which the classes are merged
    slots: NDArray[np.signedinteger]  # of grades alone, in which the classes are sorted
    lines: NDArray[np.uint8]  # the same memory
    changes: NDArray[np.unsignedinteger]  # for each entry of the network, plus half their range
    information: NDArray[np.signedinteger]  # of the cut that has so many rows on its left, times n
    offsets: NDArray[np.signedinteger]  # the same, less the bias in these rows' changes


def _word(grades: Grades) -> type:
    return np.dtype(f"i{_PER_WORD * grades.itemsize}").type


def new_columns(grades: Grades, chained: Bits) -> Columns:
    genes, lanes = np.arange(64 * len(chained)), np.zeros_like(grades[0])
    return Columns(genes, grades, grades.view(_word(grades)), chained, lanes)


def new_bounds(width: int) -> Bounds:
    return Bounds(*aligned((2, width), np.float32))


def new_sketcher(samples: Presorted) -> Sketcher:
    n_rows, width = samples.keys.shape
    n_chained = len(members(samples.chained))
    pays = len(samples.order) >= _FEWEST_GENES and n_chained <= _CHAINED_SHARE * width
    changes = np.empty(n_rows, f"u{2 * samples.grades.itemsize}")
    slots = new_slots(n_rows, _word(samples.grades))
    sums = np.empty((2, n_rows), f"i{changes.itemsize}")
    keys = new_slots(n_rows, np.int64)
    return Sketcher(pays, samples.spacing, keys, slots, slots.view(np.uint8), changes, *sums)


@compact_inline
def take_grades(common: Columns, own: Columns, subset: Bits) -> None:
    """Copy the subset's grades. Each store also writes junk, for which `own` must have room."""
    width, room = common.grades.shape[1], own.grades.shape[1]
    for i in range(size(subset)):
        own.lanes[i] = own.genes[i] % LANES
    for row in range(len(own.grades)):
        column = 0
        for i in range(len(subset)):
            word = subset[i]
            for gene in range(64 * i, 64 * i + 64, LANES):
                grades = load(common.grades, row * width + gene, LANES)
                wanted = permuted(grades, load(own.lanes, column, LANES))
                store(own.grades, row * room + column, wanted)
                column += popcount(word & np.uint64(2**LANES - 1))
                word >>= np.uint64(LANES)


@compact_inline
def sketch(
    bounds: Bounds,
    columns: Columns,
    width: int,
    sketcher: Sketcher,
    network: SortingNetwork,
    schedule: Schedule,
    fixed: FixedPoint,
) -> float:
    """Set the first columns' bounds. Give the most by which a gain may be too high."""
    grades, slots, key = columns.grades, sketcher.keys, sketcher.changes.dtype.type
    half_bits = np.iinfo(grades.dtype).bits
    genes_at_once = 8 * _LINE // half_bits
    bias = 1 << half_bits - 1
    unit, under, over = _round(sketcher, network, schedule.n, fixed, bias)
    doubt = int(under + over)
    for gene in range(0, width, genes_at_once):
        if gene % _BLOCK == 0:
            _sort_classes(columns, gene, sketcher, network, schedule)
        for i in range(schedule.n):
            place = network.by_class[i]
            byte = (place * _PER_WORD + gene % _BLOCK) * (half_bits // 8)
            grade = view(load(sketcher.lines, byte, _LINE), grades.dtype.type)
            write(slots, place, convert(grade, key) << half_bits | sketcher.changes[i])
            prefetch(grades, network.rows[i] * grades.shape[1] + gene + _BLOCK)
        run(slots, network.steps, schedule.class_steps, schedule.all_steps, key)
        for lane in range(0, LANES, _SCANNED):
            gain, information, n_cuts = _scan(sketcher, network.line, schedule, doubt, lane)
            price = (_log2(max(n_cuts, 1)) - _LOG_ERROR) * unit - under
            net = where(n_cuts > 0, max(convert(gain, np.float32) - price, 0), 0)
            first = gene + lane * genes_at_once // LANES
            store(bounds.gain, first, net * (1 / (unit * schedule.n)))
            store(bounds.ratio, first, net / convert(information, np.float32))
    return ((under + over) / unit + 2 * _LOG_ERROR) / schedule.n


@compact_inline
def _sort_classes(
    columns: Columns, gene: int, sketcher: Sketcher, network: SortingNetwork, schedule: Schedule
) -> None:
    """Before the changes join them, grades sort twice as fast as keys."""
    words = columns.words
    for i in range(schedule.n):
        word = network.rows[i] * words.shape[1] + gene // _PER_WORD
        store(sketcher.slots, home(i), load(words, word, LANES))
    run(sketcher.slots, network.steps, 0, schedule.class_steps, columns.grades.dtype.type)


@compact_inline
def _round(
    sketcher: Sketcher, network: SortingNetwork, n: int, fixed: FixedPoint, bias: int
) -> tuple[float, float, float]:
    """Set the changes. Give the unit that stands for 1.0, and how far under or over sums can be."""
    f, largest = fixed.f, 2
    for i in range(n):
        largest = max(largest, network.class_stops[i] - i)
    scale = (bias - 2) / (f[largest] - f[largest - 1])
    unit = scale * fixed.unit
    over = 2 * EPSILON * n * unit  # J48 may stay with a slightly worse cut
    under, below, above, so_far = over + 1, 0.0, 0.0, 0  # the information is cut short
    for i in range(n):
        # Rounding a class's running sum, and not each change, keeps it within half a unit.
        done, to_do = i + 1 - network.class_starts[i], network.class_stops[i] - i - 1
        exact = (f[done] + f[to_do] - f[done + to_do]) * scale
        running = round(exact)
        sketcher.changes[i], so_far = running - so_far + bias, running
        sketcher.information[i] = int((f[n] - f[i] - f[n - i]) * scale)
        sketcher.offsets[i] = sketcher.information[i] - i * bias
        below, above = max(below, exact - running), max(above, running - exact)
        if to_do == 0:
            under, over, below, above = under + below, over + above, 0.0, 0.0
    return unit, under, over


@compact_inline
def _scan(
    sketcher: Sketcher, line: Ints, schedule: Schedule, doubt: int, lane: int
) -> tuple[Any, Any, Any]:
    """The highest gain, the least information of a cut that may be J48's, and the valid cuts."""
    slots, information = sketcher.keys[lane:], sketcher.information
    n, least, kind = schedule.n, schedule.least, information.dtype.type
    half_bits = np.iinfo(kind).bits // 2
    change_mask = (1 << half_bits) - 1
    changes = n_cuts = best = least_information = view(filled(0, _SCANNED), kind)
    for i in range(least - 1):
        changes = changes + (_read(slots, at(line, i), kind) & change_mask)
    place = at(line, least - 1)
    key = _read(slots, place, kind)
    changes, grade = changes + (key & change_mask), key >> half_bits
    for left in range(least, n - least + 1):
        key = _read(slots, at(line, left), kind)
        valid = key >> half_bits > grade + (sketcher.spacing - 1)
        gain = where(valid, changes + at(sketcher.offsets, left), 0)
        best, n_cuts = max(best, gain), where(valid, n_cuts + 1, n_cuts)
        write(slots, place, gain)
        changes, grade, place = changes + (key & change_mask), key >> half_bits, at(line, left)

    # Cuts equally far from the two ends have the same information, which falls towards the ends.
    beaten = best - doubt
    for left in range(n // 2, least - 1, -1):
        low, high = at(line, left - 1), at(line, n - left - 1)
        gain = max(_read(slots, low, kind), _read(slots, high, kind))
        least_information = where(beaten > gain, least_information, at(information, left))
    return best, least_information, n_cuts


@compact_inline
def _read(slots: Ints, place: int, kind: type) -> Any:
    return view(load(slots, place, _SCANNED), kind)


@compact_inline
def _log2(counts: Any) -> Any:
    """From a float's exponent, and a parabola over its fraction."""
    bits = view(convert(counts, np.float32), np.int32)
    fraction = convert(bits & (2**23 - 1), np.float32) * 0.5**23
    return convert(bits >> 23, np.float32) - 127 + fraction * (1.3466 - 0.3466 * fraction)
