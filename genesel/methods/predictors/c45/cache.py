"""Which slot holds what is known of a set of rows. When all are taken, an idle one is reused."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genesel.kernels.arrays import Ints
from genesel.kernels.jit import compact_inline
from genesel.kernels.rng import mix
from genesel.kernels.subsets import Bits, copy

SCRATCH = 0  # a slot that is never filed, so that fresh zeros are an empty cache
MOST_WORTH = 32

_END = SCRATCH
_SIGHTINGS = 2**18
_MOST_HITS = 3  # that a slot gets credit for


class Cache(NamedTuple):
    """A hash table with chains. A clock's hand goes round, and takes a slot without credit."""

    heads: Ints  # each chain's first slot
    links: Ints  # each slot's successor
    rows: Bits
    credit: NDArray[np.uint8]  # a hit adds its worth, and the passing hand takes one
    hand: Ints
    sighted: NDArray[np.uint32]  # the hashes of rows that were turned away


def cache_bytes(n_words: int) -> int:
    return 17 + 8 * n_words


def new_cache(n_slots: int, n_words: int) -> Cache:
    heads, links = np.zeros((2, n_slots), np.int64)
    rows = np.zeros((n_slots, n_words), np.uint64)
    credit, sighted = np.zeros(n_slots, np.uint8), np.zeros(_SIGHTINGS, np.uint32)
    return Cache(heads, links, rows, credit, np.zeros(1, np.int64), sighted)


@compact_inline
def find(cache: Cache, rows: Bits, worth: int, wary: bool) -> tuple[int, bool]:
    """The rows' slot, and whether they had it before. If wary, it is SCRATCH the first time.

    `worth`, from 1 to MOST_WORTH, says how much work the slot saves.
    """
    code = _hash(rows)
    chain = _chain(cache, code)
    slot = cache.heads[chain]
    while slot != _END:
        if _same(cache.rows[slot], rows):
            cache.credit[slot] = min(cache.credit[slot] + worth, _MOST_HITS * worth)
            return slot, True
        slot = cache.links[slot]
    if wary and cache.sighted[code % _SIGHTINGS] != code:
        cache.sighted[code % _SIGHTINGS] = code
        return SCRATCH, False
    slot = _vacate(cache)
    copy(rows, cache.rows[slot])
    cache.credit[slot] = worth - 1
    cache.links[slot], cache.heads[chain] = cache.heads[chain], slot
    return slot, False


@compact_inline
def _vacate(cache: Cache) -> int:
    slot = cache.hand[0] % (len(cache.links) - 1) + 1
    while cache.credit[slot]:
        cache.credit[slot] -= 1
        slot = slot % (len(cache.links) - 1) + 1
    cache.hand[0] = slot

    chain = _chain(cache, _hash(cache.rows[slot]))
    before = cache.heads[chain]
    if before == slot:
        cache.heads[chain] = cache.links[slot]
    else:
        while before != _END and cache.links[before] != slot:
            before = cache.links[before]
        cache.links[before] = cache.links[slot]
    return slot


@compact_inline
def _chain(cache: Cache, code: int) -> int:
    return code * len(cache.heads) >> 32


@compact_inline
def _hash(rows: Bits) -> int:
    state = np.uint64(0)
    for word in rows:
        state = mix(state ^ word)
    return np.int64(state >> np.uint64(32))  # type: ignore[return-value]


@compact_inline
def _same(rows: Bits, others: Bits) -> bool:
    differences = np.uint64(0)
    for i in range(len(rows)):
        differences |= rows[i] ^ others[i]
    return differences == 0
