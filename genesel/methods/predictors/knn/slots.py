"""Which subset each stored matrix belongs to, and how a new subset differs from it."""

import numpy as np

from genesel.kernels.arrays import Ints
from genesel.kernels.jit import inline
from genesel.kernels.subsets import ONE, Bits, lowest, popcount

MOST_SLOTS = 64


@inline
def closest_slot(subset: Bits, held: Bits, n_filled: int, differences: Ints) -> tuple[int, int]:
    """The slot whose subset differs least, or -1 if the empty one does, and by how many genes."""
    size = 0
    for slot in range(n_filled):
        differences[slot] = 0
    for i in range(len(held)):
        size += popcount(subset[i])
        for slot in range(n_filled):
            differences[slot] += popcount(subset[i] ^ held[i, slot])
    best = size << 8
    for slot in range(n_filled):
        best = min(best, (differences[slot] << 8) + slot + 1)
    return (best & 255) - 1, best >> 8


@inline
def hold(subset: Bits, held: Bits, source: int, target: int, changes: Ints, padded: int) -> int:
    """Note the target's new subset, and list where on the lattice each changed gene begins.

    The removed genes come first. Returns how many they are.
    """
    n_removed, first_added = 0, len(changes)
    for i in range(len(held)):
        old = held[i, source] if source >= 0 else np.uint64(0)
        held[i, target] = subset[i]
        added, removed = subset[i] & ~old, old & ~subset[i]
        while added:
            first_added -= 1
            changes[first_added] = (64 * i + lowest(added)) * padded
            added &= added - ONE
        while removed:
            changes[n_removed] = (64 * i + lowest(removed)) * padded
            n_removed += 1
            removed &= removed - ONE
    return n_removed
