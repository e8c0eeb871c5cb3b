"""Samples in order of expression, several times faster than by `argsort`.

A key is a value's bits with the sample's number in place of the last few, so one plain sort of
integers gives both. Values that agree in all the other bits (about 12 digits) count as tied.
"""

import numpy as np

from genesel.kernels.arrays import Floats, Ints
from genesel.kernels.jit import kernel


def sorted_keys(genes: Floats) -> tuple[Ints, int]:
    """Each row's keys, ascending, and the mask of the bits that hold the sample."""
    mask = (1 << genes.shape[1].bit_length()) - 1
    keys = (genes + 0.0).view(np.int64)  # the sum is a copy, in which -0 has become 0
    _make_keys(keys, mask)
    keys.sort()
    return keys, mask


@kernel
def _make_keys(bits: Ints, mask: int) -> None:
    for row in bits:
        for sample in range(len(row)):
            # The bits of negative floats run backwards, until all but the sign are flipped.
            ascending = row[sample] ^ ((row[sample] >> 63) & 0x7FFF_FFFF_FFFF_FFFF)
            row[sample] = ascending & ~mask | sample
