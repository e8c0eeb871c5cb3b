"""The matrix of all pairs' keys, in strips of WIDTH samples with a set of lanes per neighbour.

A key is a squared distance on the grid, with the neighbour's row and then its class in the low
bits. The least keys are thus the nearest neighbours, and a tie goes to the earlier row.
"""

from typing import Any

from genesel.kernels.jit import inline
from genesel.kernels.vectors import filled, load, prefetch, squared, store, total, where
from genesel.training import Ints

WIDTH = 8
BARRED = 1 << 61  # in the key of a pair from one group; above every distance
DEPTH = 4  # neighbours that one scan finds


@inline
def _at(array: Ints, index: int) -> int:
    """An element by its flat index, with no test for a negative one."""
    return total(load(array, index, 1))


@inline
def clear(keys: Ints, strip: int, groups: Ints, tags: Ints, first: int, n: int) -> None:
    own = load(groups, first, WIDTH)
    for row in range(n):
        barred = where(own == _at(groups, row), filled(BARRED, WIDTH), 0)
        store(keys, strip + row * WIDTH, barred + _at(tags, row))


@inline
def update(
    keys: Ints,
    origin: int,
    strip: int,
    grid: Ints,
    first: int,
    n: int,
    changes: Ints,
    n_added: int,
    n_removed: int,
) -> int:
    """Add and remove genes from the origin's keys. Returns where the keys now are."""
    for start, stop, adding in (
        (0, n_added, True),
        (len(changes) - n_removed, len(changes), False),
    ):
        while start + 4 <= stop:  # four genes a pass save most of the loads and stores
            a, b, c, d = changes[start], changes[start + 1], changes[start + 2], changes[start + 3]
            own_a, own_b = load(grid, a + first, WIDTH), load(grid, b + first, WIDTH)
            own_c, own_d = load(grid, c + first, WIDTH), load(grid, d + first, WIDTH)
            for row in range(n):
                change = (
                    squared(own_a - _at(grid, a + row))
                    + squared(own_b - _at(grid, b + row))
                    + squared(own_c - _at(grid, c + row))
                    + squared(own_d - _at(grid, d + row))
                )
                key = load(keys, origin + row * WIDTH, WIDTH)
                store(keys, strip + row * WIDTH, key + change if adding else key - change)
            origin, start = strip, start + 4
        for i in range(start, stop):
            gene = changes[i]
            own = load(grid, gene + first, WIDTH)
            for row in range(n):
                change = squared(own - _at(grid, gene + row))
                key = load(keys, origin + row * WIDTH, WIDTH)
                store(keys, strip + row * WIDTH, key + change if adding else key - change)
            origin = strip
    return origin


@inline
def finish(
    keys: Ints,
    origin: int,
    strip: int,
    grid: Ints,
    y: Ints,
    first: int,
    n: int,
    gene: int,
    adding: bool,
    ahead: int,
    extremes: Any,
) -> Any:
    """Make the last change, and in the same pass find each sample's least keys.

    Also updates the extremes: the least key between classes, and the greatest of all. Meanwhile
    the next strip is fetched, from `ahead`.
    """
    barred = filled(BARRED, WIDTH)
    least = (barred, barred, barred, barred)
    gap, diameter = extremes
    own, own_class = load(grid, gene + first, WIDTH), load(y, first, WIDTH)
    for row in range(n):
        prefetch(keys, ahead + row * WIDTH)
        prefetch(keys, strip + (n + row) * WIDTH)
        change = squared(own - _at(grid, gene + row))
        key = load(keys, origin + row * WIDTH, WIDTH)
        key = key + change if adding else key - change
        store(keys, strip + row * WIDTH, key)
        least = _with(least, key)
        if row >= first:  # the matrix is symmetric
            gap = where(own_class == _at(y, row), gap, min(gap, key))
            diameter = max(diameter, key & (BARRED - 1))
    return least, (gap, diameter)


@inline
def list_nearest(keys: Ints, strip: int, n: int, least: Any, count: int, nearest: Ints) -> None:
    """Store at least `count` keys of each sample, ascending, starting from the least."""
    barred = filled(BARRED, WIDTH)
    for found in range(0, count, DEPTH):
        if found:
            last, least = least[DEPTH - 1], (barred, barred, barred, barred)
            for row in range(n):
                key = load(keys, strip + row * WIDTH, WIDTH)
                least = _with(least, where(key > last, key, barred))
        for i in range(DEPTH):
            store(nearest, (found + i) * WIDTH, least[i])


@inline
def _with(least: Any, key: Any) -> Any:
    """Insert a key into the ascending least, with no branch."""
    first, second, third, fourth = least
    return (
        min(first, key),
        min(second, max(first, key)),
        min(third, max(second, key)),
        min(fourth, max(third, key)),
    )
