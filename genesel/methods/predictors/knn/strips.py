"""The matrix of all pairs' keys, in strips of WIDTH samples with a set of lanes per neighbour.

A key is a squared distance on the lattice, with the neighbour's row and then its class in the low
bits. The least keys are thus the nearest neighbours, and a tie goes to the earlier row.
"""

from typing import Any

import numpy as np

from genesel.kernels.arrays import Ints
from genesel.kernels.jit import inline
from genesel.kernels.processor import COMPARED_AS, NORMAL
from genesel.kernels.vectors import at, filled, load, prefetch, squared, store, view, where

WIDTH = 8
BARRED = 1 << 61  # in the key of a pair from one group; above every distance
DEPTH = 4  # neighbours that one scan finds


@inline
def clear(keys: Ints, matrix: int, groups: Ints, tags: Ints) -> None:
    """The keys of no genes."""
    padded = len(groups)
    for first in range(0, padded, WIDTH):
        own = load(groups, first, WIDTH)
        for row in range(padded):
            barred = where(own == at(groups, row), filled(BARRED, WIDTH), 0)
            store(keys, matrix + first * padded + row * WIDTH, barred + at(tags, row))


@inline
def update(
    keys: Ints, origin: int, strip: int, lattice: Ints, first: int, n: int, gene: int, adding: bool
) -> None:
    """Write the strip as the origin's keys with one gene added or removed."""
    own = load(lattice, gene + first, WIDTH)
    for row in range(n):
        change = squared(own - at(lattice, gene + row))
        key = load(keys, origin + row * WIDTH, WIDTH)
        store(keys, strip + row * WIDTH, key + change if adding else key - change)


@inline
def finish(
    keys: Ints,
    origin: int,
    strip: int,
    lattice: Ints,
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
    barred = _comparable(filled(BARRED, WIDTH))
    least = (barred, barred, barred, barred)
    gap, diameter = _comparable(extremes[0]), _comparable(extremes[1])
    own, own_class = load(lattice, gene + first, WIDTH), load(y, first, WIDTH)
    for row in range(n):
        prefetch(keys, ahead + row * WIDTH)
        prefetch(keys, strip + (len(y) + row) * WIDTH)
        change = squared(own - at(lattice, gene + row))
        key = load(keys, origin + row * WIDTH, WIDTH)
        key = key + change if adding else key - change
        store(keys, strip + row * WIDTH, key)
        least = _with(least, _comparable(key))
        if row >= first:  # the matrix is symmetric
            gap = where(own_class == at(y, row), gap, min(gap, _comparable(key)))
            diameter = max(diameter, _comparable(key & (BARRED - 1)))
    nearest = _keys(least[0]), _keys(least[1]), _keys(least[2]), _keys(least[3])
    return nearest, (_keys(gap), _keys(diameter))


@inline
def _comparable(keys: Any) -> Any:
    return view(keys + NORMAL, COMPARED_AS)


@inline
def _keys(comparable: Any) -> Any:
    return view(comparable, np.int64) - NORMAL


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
