"""Many changed genes at once, as in a matrix product: a square tile of pairs stays in registers.

A tile keeps one running sum of products over the genes. A matrix that gains a stretch of them takes
the sum at its end, less the sum at its start, so a team of matrices shares the work on its genes.
The sums are floats, which processors multiply and add in one step. They are exact whole numbers.
"""

from typing import Any, NamedTuple

import numpy as np

from genesel.kernels.arrays import Floats, Ints
from genesel.kernels.jit import inline, kernel
from genesel.kernels.memory import aligned_words
from genesel.kernels.processor import PART_BYTES
from genesel.kernels.subsets import ONE, lowest
from genesel.kernels.vectors import at, convert, filled, gather, load, multiply_add, store, view
from genesel.methods.predictors.knn.strips import WIDTH

CHUNK = 2048  # genes whose values are packed together, to stay in the processor's cache
TEAM = 7  # the most matrices that are updated together

_LANES = min(WIDTH, PART_BYTES // 8)
_PARTS = WIDTH // _LANES  # of a tile, each of eight vectors that stay in registers together
_COLUMN = np.arange(WIDTH) * WIDTH
_TILE = WIDTH * WIDTH
# Sums start here, and stay so near that a float's last bit is worth 1: its bits then count too.
_ZERO = 1.5 * 2**52
_ZERO_BITS = np.float64(_ZERO).view(np.int64)


class Tiler(NamedTuple):
    targets: Ints  # where in the keys each matrix begins
    genes: Ints  # where on the lattice each changed gene begins
    marks: Ints  # for each of them, bit m if matrix m gains it, and bit TEAM + m if it loses it
    turns: Ints  # rows of: after so many genes, this matrix takes the sum; -1 to negate it
    packed: Floats
    products: Ints  # a tile for each matrix
    squares: Ints  # for each matrix, each sample's product with itself


@kernel
def new_tiler(n_genes: int, padded: int) -> Tiler:
    return Tiler(
        np.empty(TEAM, np.int64),
        np.empty(n_genes, np.int64),
        np.empty(n_genes, np.int64),
        np.empty((2**TEAM + TEAM, 3), np.int64),  # enough for marks in the order of a Gray code
        aligned_words(min(CHUNK, n_genes) * padded).view(np.float64),
        np.empty((TEAM, _TILE), np.int64),
        np.empty((TEAM, padded), np.int64),
    )


@inline
def update_tiles(
    keys: Ints, origin: int, n_targets: int, lattice: Ints, tiler: Tiler, count: int, tag_bits: int
) -> None:
    """Apply the tiler's first `count` genes to its first `n_targets` matrices.

    The first of them starts from the origin's keys, and any others from their own.
    """
    padded, packed, targets = lattice.shape[1], tiler.packed, tiler.targets[:n_targets]
    for start in range(0, count, CHUNK):
        length = min(CHUNK, count - start)
        for i in range(length):
            for first in range(0, padded, WIDTH):
                steps = load(lattice, tiler.genes[start + i] + first, WIDTH) >> tag_bits // 2
                values = convert(convert(steps, np.int32), np.float64)
                store(packed, first * length + i * WIDTH, values)
        n_turns = _list_turns(tiler.marks[start : start + length], tiler.turns)
        # Half the matrix is enough. In this order, tiles on its diagonal give the squares in time.
        for first in range(padded - WIDTH, -1, -WIDTH):
            for top in range(first, padded, WIDTH):
                for i in range(0, n_targets * _TILE, WIDTH):
                    store(tiler.products, i, filled(0, WIDTH))
                for row in range(0, WIDTH, WIDTH // _PARTS):
                    _multiply(tiler, n_turns, first * length, top * length, row)
                for member, target in enumerate(targets):
                    tile = tiler.products[member]
                    source = origin if start == member == 0 else target
                    _to_distances(tile, tiler.squares[member], first, top, tag_bits)
                    _add_tile(keys, source, target, tile, first, top, padded)


@inline
def _list_turns(marks: Ints, turns: Ints) -> int:
    """Note where each matrix begins or ends a stretch of genes. Give the number of such turns."""
    count = 0
    for i, mark in enumerate(marks):
        following = marks[i + 1] if i + 1 < len(marks) else 0
        changed = np.uint64(mark ^ following)
        while changed:
            bit = lowest(changed)
            ends, gains = mark >> bit & 1 == 1, bit < TEAM
            turns[count, 0], turns[count, 1] = i + 1, bit if gains else bit - TEAM
            turns[count, 2] = 0 if ends == gains else -1
            count += 1
            changed &= changed - ONE
    return count


@inline
def _multiply(tiler: Tiler, n_turns: int, columns: int, rows: int, row: int) -> None:
    """Add to each matrix's products, in the part of the tile that begins with this row."""
    zero, done, turns, products = filled(_ZERO, _LANES), 0, tiler.turns, tiler.products
    sums = zero, zero, zero, zero, zero, zero, zero, zero
    for turn in range(0, 3 * n_turns, 3):
        sums = _add_genes(sums, tiler.packed, columns, rows + row, done, at(turns, turn))
        done, tile, negate = at(turns, turn), at(turns, turn + 1) * _TILE, at(turns, turn + 2)
        for i in range(8):
            place = tile + row * WIDTH + i * _LANES
            change = (view(sums[i], np.int64) - _ZERO_BITS ^ negate) - negate
            store(products, place, load(products, place, _LANES) + change)


@inline
def _to_distances(tile: Ints, squares: Ints, first: int, top: int, tag_bits: int) -> None:
    """(a − b)² = a² + b² − 2ab"""
    if top == first:
        for row in range(WIDTH):
            squares[first + row] = tile[row * WIDTH + row]
    for row in range(WIDTH):
        both = load(squares, first, WIDTH) + at(squares, top + row)
        store(tile, row * WIDTH, both - (load(tile, row * WIDTH, WIDTH) << 1) << tag_bits)


@inline
def _add_tile(
    keys: Ints, source: int, target: int, tile: Ints, first: int, top: int, padded: int
) -> None:
    """In its place, and mirrored."""
    for row in range(WIDTH):
        place = first * padded + (top + row) * WIDTH
        change = load(tile, row * WIDTH, WIDTH)
        store(keys, target + place, load(keys, source + place, WIDTH) + change)
    if top > first:
        for row in range(WIDTH):
            place = top * padded + (first + row) * WIDTH
            change = gather(tile[row:], load(_COLUMN, 0, WIDTH))
            store(keys, target + place, load(keys, source + place, WIDTH) + change)


@inline
def _add_genes(sums: Any, packed: Floats, columns: int, rows: int, start: int, stop: int) -> Any:
    a, b, c, d, e, f, g, h = sums
    for gene in range(start, stop):
        pairs = packed, columns + gene * WIDTH, rows + gene * WIDTH
        a, b, c, d = _plus(a, pairs, 0), _plus(b, pairs, 1), _plus(c, pairs, 2), _plus(d, pairs, 3)
        e, f, g, h = _plus(e, pairs, 4), _plus(f, pairs, 5), _plus(g, pairs, 6), _plus(h, pairs, 7)
    return a, b, c, d, e, f, g, h


@inline
def _plus(total: Any, pairs: tuple[Floats, int, int], i: int) -> Any:
    """Add one gene's products to the part's vector number i."""
    packed, columns, rows = pairs
    own, other = load(packed, columns + i % _PARTS * _LANES, _LANES), at(packed, rows + i // _PARTS)
    return multiply_add(own, filled(other, _LANES), total)
