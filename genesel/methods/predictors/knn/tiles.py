"""Many changed genes at once, as in a matrix product: a square tile of pairs stays in registers.

The sums are floats, which processors multiply and add in one step. They are whole numbers below
2**53, so they are exact.
"""

from typing import Any

import numpy as np

from genesel.kernels.arrays import Floats, Ints
from genesel.kernels.jit import inline
from genesel.kernels.processor import PART_BYTES
from genesel.kernels.vectors import at, convert, filled, gather, load, multiply_add, store
from genesel.methods.predictors.knn.strips import WIDTH

CHUNK = 256  # genes whose values are packed together, to stay in the processor's cache

_PART = min(WIDTH, PART_BYTES // 8)  # lanes of a tile that stay in registers together
_COLUMN = np.arange(WIDTH) * WIDTH


@inline
def update_tiles(
    keys: Ints,
    origin: int,
    target: int,
    lattice: Ints,
    changes: Ints,
    n_removed: int,
    tag_bits: int,
    packed: Floats,
    tile: Ints,
) -> None:
    """Write the target matrix as the origin's, less the first changed genes and plus the others."""
    padded = lattice.shape[1]
    for start in range(0, len(changes), CHUNK):
        count = min(CHUNK, len(changes) - start)
        removed = max(0, min(count, n_removed - start))
        for i in range(count):
            for first in range(0, padded, WIDTH):
                steps = load(lattice, changes[start + i] + first, WIDTH) >> tag_bits // 2
                store(packed, first * count + i * WIDTH, convert(steps, np.float64))
        for first in range(0, padded, WIDTH):
            for top in range(first, padded, WIDTH):  # the matrix is symmetric
                for lane in range(0, WIDTH, _PART):
                    sums = _tile(packed, first * count + lane, top * count, removed, count)
                    for row in range(WIDTH):
                        store(tile, row * WIDTH + lane, convert(sums[row], np.int64) << tag_bits)
                for row in range(WIDTH):
                    change = load(tile, row * WIDTH, WIDTH)
                    place = first * padded + (top + row) * WIDTH
                    store(keys, target + place, load(keys, origin + place, WIDTH) + change)
                if top == first:
                    continue
                for row in range(WIDTH):
                    change = gather(tile[row:], load(_COLUMN, 0, WIDTH))
                    place = top * padded + (first + row) * WIDTH
                    store(keys, target + place, load(keys, origin + place, WIDTH) + change)
        origin = target


@inline
def _tile(packed: Floats, columns: int, rows: int, removed: int, count: int) -> Any:
    """A tile's eight rows: the sums over the added genes, less those over the removed."""
    zero = filled(0.0, _PART)
    a, b, c, d, e, f, g, h = _add_genes(
        (zero, zero, zero, zero, zero, zero, zero, zero), packed, columns, rows, 0, removed
    )
    sums = 0 - a, 0 - b, 0 - c, 0 - d, 0 - e, 0 - f, 0 - g, 0 - h
    return _add_genes(sums, packed, columns, rows, removed, count)


@inline
def _add_genes(sums: Any, packed: Floats, columns: int, rows: int, start: int, stop: int) -> Any:
    a, b, c, d, e, f, g, h = sums
    for i in range(start, stop):
        own, other = load(packed, columns + i * WIDTH, _PART), rows + i * WIDTH
        a, b = _plus(a, own, packed, other), _plus(b, own, packed, other + 1)
        c, d = _plus(c, own, packed, other + 2), _plus(d, own, packed, other + 3)
        e, f = _plus(e, own, packed, other + 4), _plus(f, own, packed, other + 5)
        g, h = _plus(g, own, packed, other + 6), _plus(h, own, packed, other + 7)
    return a, b, c, d, e, f, g, h


@inline
def _plus(total: Any, own: Any, packed: Floats, other: int) -> Any:
    difference = own - at(packed, other)
    return multiply_add(difference, difference, total)
