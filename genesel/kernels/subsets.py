"""Gene subsets as bits: gene g is bit g % 64 of word g // 64. A batch has a subset per row."""

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from genesel.kernels.arrays import Ints
from genesel.kernels.jit import inline, kernel
from genesel.kernels.rng import State, below

Bits = NDArray[np.uint64]

ONE = np.uint64(1)


def padded(n_genes: int) -> int:
    """Room for whole words of genes."""
    return -(-n_genes // 64) * 64


def pack(genes: Ints, n_genes: int) -> Bits:
    mask = np.zeros(padded(n_genes), np.bool_)
    mask[genes] = True
    return np.packbits(mask, bitorder="little").view(np.uint64)


def members(subset: Bits) -> Ints:
    """The subset's genes, ascending."""
    return np.unpackbits(subset.view(np.uint8), bitorder="little").nonzero()[0]


@intrinsic
def popcount(_, word):  # type: ignore[no-untyped-def]
    return types.int64(types.uint64), lambda _, builder, __, args: builder.ctpop(args[0])


@intrinsic
def lowest(_, word):  # type: ignore[no-untyped-def]
    """The position of the lowest set bit, or 64."""
    never_zero = ir.IntType(1)(0)
    return types.int64(types.uint64), lambda _, builder, __, args: builder.cttz(args[0], never_zero)


@inline
def holds(subset: Bits, gene: int) -> bool:
    return (subset[gene >> 6] >> np.uint64(gene & 63)) & ONE == ONE


@inline
def flip(subset: Bits, gene: int) -> None:
    subset[gene >> 6] ^= ONE << np.uint64(gene & 63)


@inline
def size(subset: Bits) -> int:
    total = 0
    for i in range(len(subset)):
        total += popcount(subset[i])
    return total


@inline
def copy(source: Bits, target: Bits) -> None:
    for i in range(len(source)):
        target[i] = source[i]


@inline
def add_random(subset: Bits, n_genes: int, rng: State) -> None:
    """Add a gene. The subset must lack one."""
    gene = below(rng, n_genes)
    while holds(subset, gene):
        gene = below(rng, n_genes)
    flip(subset, gene)


@inline
def remove_random(subset: Bits, forced: Bits, n_free: int, rng: State) -> None:
    """Remove one of the subset's `n_free` genes that are not forced."""
    skip = below(rng, n_free)
    for i in range(len(subset)):
        free = subset[i] & ~forced[i]
        if skip < popcount(free):
            for _ in range(skip):
                free &= free - ONE
            flip(subset, 64 * i + lowest(free))
            return
        skip -= popcount(free)


@kernel
def constrain(
    subsets: Bits, n_genes: int, forced: Bits, fewest: int, most: int, rng: State
) -> None:
    """Give each subset its forced genes, then add or drop random ones until its size is allowed."""
    n_forced = size(forced)
    for row in range(len(subsets)):
        subset = subsets[row]
        for i in range(len(subset)):
            subset[i] |= forced[i]
        held = size(subset)
        for _ in range(held, fewest):
            add_random(subset, n_genes, rng)
        for n_free in range(held - n_forced, most - n_forced, -1):
            remove_random(subset, forced, n_free, rng)
