"""Every operation on vectors, against NumPy's."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from genesel.kernels import vectors as v
from genesel.kernels.jit import kernel
from genesel.kernels.processor import PART_BYTES
from genesel.kernels.subsets import lowest, popcount
from genesel.kernels.vectors import view

LANES = 8


@kernel
def arithmetic(a, b, number, out):
    x, y = v.load(a, 1, LANES), v.load(b, 1, LANES)  # from an address that is not aligned
    results = x + y, x - y, x * y, min(x, y), max(x, y), number - x, x * number
    for row in range(len(results)):
        v.store(out, row * LANES, results[row])
    v.store(out, 7 * LANES, v.where(x > y, x, number))
    return v.to_bits(x > y), v.to_bits(x >= y), v.to_bits(x == y), v.at(a, 2)


@pytest.mark.parametrize("dtype", [np.int64, np.uint16, np.float32])
def test_arithmetic_and_comparisons(dtype):
    a, b = np.random.default_rng(0).integers(-900, 900, (2, LANES + 1)).astype(dtype)
    a[3], number, out = b[3], dtype(7), np.zeros((8, LANES), dtype)
    *masks, element = arithmetic(a, b, number, out)
    x, y = a[1:], b[1:]
    expected = x + y, x - y, x * y, np.minimum(x, y), np.maximum(x, y), number - x, x * number
    assert_array_equal(out, [*expected, np.where(x > y, x, number)])
    assert masks == [np.packbits(m, bitorder="little")[0] for m in (x > y, x >= y, x == y)]
    assert element == a[2]


@kernel
def of_integers(a, b, indices, word, out):
    x, y = v.load(a, 0, LANES), v.load(b, 0, LANES)
    v.prefetch(a, 10**9)
    results = (
        *(x & y, x | y, x ^ y, x << 3, x >> 3, v.squared(x)),
        v.gather(a, v.load(indices, 0, LANES)),
        v.permuted(y, v.load(indices, 0, LANES)),
        v.where(v.from_bits(word, LANES), x, y),
        v.filled(a[0], LANES),
        v.convert(x > y, np.int64),
        v.convert(v.convert(x, np.uint8), np.int64),
        view(view(x, np.uint32) + 1, np.int64),
    )
    for row in range(len(results)):
        v.store(out, row * LANES, results[row])
    return v.total(x), popcount(word), lowest(word)


def test_bits_gathers_and_integer_conversions():
    rng = np.random.default_rng(1)
    x, y = rng.integers(-(2**31), 2**31, (2, LANES))
    indices, out = rng.integers(LANES, size=LANES), np.zeros((13, LANES), np.int64)
    assert of_integers(x, y, indices, np.uint64(0b10010100), out) == (x.sum(), 3, 2)
    expected = [
        *(x & y, x | y, x ^ y, x << 3, (x.view(np.uint64) >> 3).view(np.int64), x * x),
        x[indices],
        y[indices],
        np.where([0, 0, 1, 0, 1, 0, 0, 1], x, y),
        np.full(LANES, x[0]),
        x > y,
        x % 256,
        (x.view(np.uint32) + 1).view(np.int64),
    ]
    assert_array_equal(out, expected)


@kernel
def of_floats(a, b, out):
    x, y = v.load(a, 0, LANES), v.load(b, 0, LANES)
    whole = v.convert(x, np.int64)
    results = (
        x / y,
        v.multiply_add(x, y, x),
        v.convert(whole, np.float64),
        v.convert(v.convert(whole, np.float32), np.float64),
    )
    for row in range(len(results)):
        v.store(out, row * LANES, results[row])
    return v.greatest(0 - x)


def test_floats():
    x, y = np.random.default_rng(2).integers(1, 4000, (2, LANES)) / 4
    out = np.zeros((4, LANES))
    assert of_floats(x, y, out) == -x.min()
    assert_array_equal(out, [x / y, x * y + x, np.floor(x), np.floor(x)])


@kernel
def copy_part(a, out):
    v.store(out, 0, v.load_part(a, 1, 200))


def test_a_part_is_what_fits_the_processor():
    a, out = np.arange(201, dtype=np.int64), np.zeros(200, np.int64)
    copy_part(a, out)
    assert_array_equal(np.trim_zeros(out), a[1 : 1 + PART_BYTES // 8])
