"""What a panel says about each type of cell, and what it still lacks."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from genesel.core.profiles import Profiles
from genesel.kernels.arrays import Floats, Ints

ENOUGH_CELLS = 30  # the recall of fewer is uncertain by 15 points or more
CONFUSED = 0.03  # the share of two types' cells that are taken for each other
MOST_PAIRS = 15
GENES_A_SIDE = 3
WORTH_ADDING = 3.5  # standard errors between the two types


class Marker(NamedTuple):
    type: int
    gene: int
    in_type: float  # the share of cells that express it
    in_others: float  # the same, on average over the other types


class Pair(NamedTuple):
    first: int
    second: int
    mistaken: float
    for_first: Ints  # genes outside the panel that are higher in it, best first
    for_second: Ints


def markers(profiles: Profiles, panel: Ints) -> Iterator[Marker]:
    """The panel's genes that are clearly highest in one type: by type, the clearest first."""
    own = profiles.columns(panel)
    others = (own.detected.sum(axis=0) - own.detected) / (len(own.types) - 1)
    for kind, marking in enumerate(profiles.marking()[:, panel]):
        for gene in np.argsort(-marking)[: np.count_nonzero(marking)]:
            yield Marker(kind, int(panel[gene]), own.detected[kind, gene], others[kind, gene])


def by_highest_type(profiles: Profiles, panel: Ints) -> Ints:
    """The panel's genes in the order that puts a dot plot's large dots on its diagonal."""
    own = profiles.columns(panel)
    return panel[np.lexsort((-own.marking().max(axis=0), own.means.argmax(axis=0)))]


def confused_pairs(confusion: Floats, profiles: Profiles, spare: Ints) -> Iterator[Pair]:
    """The worst first, each with the best of the spare genes. `confusion` is true by predicted."""
    rates = confusion / np.maximum(confusion.sum(axis=1, keepdims=True), 1e-9)
    mistaken, profiles = np.triu(rates + rates.T, 1) / 2, profiles.columns(spare)
    for place in np.argsort(-mistaken, axis=None, kind="stable")[:MOST_PAIRS]:
        first, second = divmod(int(place), len(rates))
        if mistaken[first, second] < CONFUSED:
            return
        gaps = profiles.gaps(first, second)
        gaps[abs(gaps) < WORTH_ADDING * np.sqrt((1 / profiles.sizes[[first, second]]).sum())] = 0
        up, down = (spare[_largest(side)] for side in (gaps, -gaps))
        yield Pair(first, second, mistaken[first, second], up, down)


def unlearned(types: Ints, donors: np.ndarray | None) -> Ints:
    """The types that are gone when their one donor is held out."""
    return np.array([kind for kind, _, n_donors in too_small(types, donors) if n_donors == 1], int)


def too_small(types: Ints, donors: np.ndarray | None) -> Iterator[tuple[int, int, int | None]]:
    """Types with few cells or from one donor of several, with their cells and donors."""
    for kind, size in enumerate(np.bincount(types).tolist()):
        n_donors = None if donors is None else len(np.unique(donors[types == kind]))
        if size < ENOUGH_CELLS or n_donors == 1:
            yield kind, size, n_donors


def _largest(gaps: Floats) -> Ints:
    best = np.argsort(-gaps, kind="stable")[:GENES_A_SIDE]
    return best[gaps[best] > 0]
