"""Large subsets that are unlike any before, as a swarm's are, get their matrices in teams."""

from typing import Any

import numpy as np

from genesel.kernels.arrays import Ints
from genesel.kernels.jit import inline, kernel
from genesel.kernels.subsets import ONE, Bits, lowest, popcount
from genesel.methods.predictors.knn.strips import clear
from genesel.methods.predictors.knn.tiles import TEAM, update_tiles

_TURN_COST = 2  # in genes
FEWEST_CHANGES = 64  # below which a team never pays

# Marks in the order of a Gray code: from one to the next, a single matrix begins or ends a stretch.
_MARKS = np.arange(2**TEAM) ^ np.arange(2**TEAM) >> 1


@inline
def team_pays(team: Bits, n_changes: int) -> bool:
    """Whether starting from no genes together is less work than `n_changes` each."""
    n_genes = 0
    for i in range(team.shape[1]):
        word = np.uint64(0)
        for member in range(len(team)):
            word |= team[member, i]
        n_genes += popcount(word)
    return n_genes + _TURN_COST * 2 ** len(team) < n_changes * len(team)


@kernel
def fill_slots(state: Any, team: Bits) -> None:
    """Give each of the team's subsets the next slot, with its keys but no score yet."""
    padded, tiler, targets = state.lattice.shape[1], state.tiler, state.tiler.targets
    for member in range(len(team)):
        slot = (state.written[0] + member) % len(state.known)
        for i in range(team.shape[1]):
            state.held[i, slot] = team[member, i]
        state.known[slot], targets[member] = np.nan, slot * padded * padded
        clear(state.keys, targets[member], state.labels[1], state.labels[2])
    state.written[0] += len(team)
    count = _list_genes(team, padded, tiler.genes, tiler.marks)
    update_tiles(state.keys, targets[0], len(team), state.lattice, tiler, count, state.tag_bits)


@kernel
def _list_genes(team: Bits, padded: int, genes: Ints, marks: Ints) -> int:
    """List the team's genes by their marks. Give their number."""
    mark_of, places = np.zeros(64 * team.shape[1], np.int64), np.zeros(len(_MARKS), np.int64)
    for member in range(len(team)):
        for i in range(team.shape[1]):
            word = team[member, i]
            while word:
                mark_of[64 * i + lowest(word)] |= 1 << member
                word &= word - ONE
    for mark in mark_of:
        places[mark] += 1
    count = 0
    for mark in _MARKS[1:]:
        places[mark], count = count, count + places[mark]
    for gene, mark in enumerate(mark_of):
        if mark:
            genes[places[mark]], marks[places[mark]] = gene * padded, mark
            places[mark] += 1
    return count
