"""Lines of delimited text to numbers, compiled: `cells.number` for millions of cells.

Library parsers fail on a table that mixes text and numbers in both directions, or are told the
layout first. This marks each cell as it goes, so that the layout can be found afterwards.
"""

from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from genesel.kernels.jit import inline, kernel
from genesel.readers.grids.cells import ESCAPED, MISSING, TEXT, number

Bytes = NDArray[np.uint8]

_BATCH = 100_000  # cells a call
_UNSURE = -np.inf  # a rare cell that the kernel leaves to Python
_NEWLINE, _SPACE, _PLUS, _MINUS, _ZERO, _NINE, _E, _A, _Z = b"\n +-09eAZ"
_LOWER_CASE = 32  # the bit that letters differ by
_MOST_DIGITS, _MOST_EXPONENT = 19, 60  # a uint64 holds any 19 digits

_EXACT = [Fraction(10) ** power for power in range(-_MOST_EXPONENT, _MOST_EXPONENT + 1)]
_TENS = np.array([float(ten) for ten in _EXACT])
_TENS_REST = np.array([float(ten - Fraction(float(ten))) for ten in _EXACT])
_MISSING_WORDS = np.array(sorted(int.from_bytes(b"\1" + word.encode()) for word in MISSING))
_LONGEST_MISSING = max(map(len, MISSING))


def scan(
    lines: list[str], delimiter: str, width: int, decimal_commas: bool
) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """The first `width` cells of each line as numbers, and how many cells each line has."""
    numbers, counts = np.empty((len(lines), width)), np.empty(len(lines), np.int64)
    point = (ESCAPED if delimiter == "," else ",") if decimal_commas else "."
    step = _BATCH // width + 1
    for start in range(0, len(lines), step):
        batch = slice(start, start + step)
        text = np.frombuffer("\n".join([*lines[batch], ""]).encode(), np.uint8)
        marks = ord(delimiter), ord(point)
        if _scan(text, *marks, _MISSING_WORDS, numbers[batch], counts[batch]):
            for row in start + np.flatnonzero((numbers[batch] == _UNSURE).any(axis=1)):
                cells = lines[row].split(delimiter)
                for column in np.flatnonzero(numbers[row, : len(cells)] == _UNSURE):
                    numbers[row, column] = number(cells[column], point)
    return numbers, counts


@kernel
def _scan(
    text: Bytes,
    delimiter: int,
    point: int,
    missing_words: NDArray[np.int64],
    numbers: NDArray[np.float64],
    counts: NDArray[np.int64],
) -> bool:
    """Fill `numbers` and `counts`, and say whether any cell was left to Python."""
    unsure = False
    at = 0
    for row in range(len(counts)):
        column = 0
        while True:
            start = at
            value, at = _read_number(text, at, delimiter, point)
            if value == TEXT or not _ends_cell(_byte(text, at), delimiter):
                value, at = _read_word(text, start, delimiter, missing_words)
            if column < numbers.shape[1]:
                numbers[row, column] = value
                unsure |= value == _UNSURE
            column += 1
            at += 1
            if _byte(text, at - 1) == _NEWLINE:
                break
        counts[row] = column
    return unsure


@inline
def _byte(text: Bytes, at: int) -> np.int64:
    return np.int64(text[np.uint64(at)])  # unsigned, to skip the test for a negative index


@inline
def _ends_cell(byte: np.int64, delimiter: int) -> bool:
    return (byte == delimiter) | (byte == _NEWLINE)


@inline
def _read_number(text: Bytes, at: int, delimiter: int, point: int) -> tuple[float, int]:
    """The number that starts here, or TEXT, and where it ends."""
    while _byte(text, at) == _SPACE != delimiter:
        at += 1
    negative = _byte(text, at) == _MINUS
    start = at = at + (negative | (_byte(text, at) == _PLUS))
    digits, at = _read_digits(text, at, np.uint64(0))
    count, exponent = at - start, 0
    if _byte(text, at) == point:
        digits, end = _read_digits(text, at + 1, digits)
        count, exponent, at = count + end - at - 1, at + 1 - end, end
    if count == 0:
        return TEXT, at
    if _byte(text, at) | _LOWER_CASE == _E:
        down = _byte(text, at + 1) == _MINUS
        first = at + 1 + (down | (_byte(text, at + 1) == _PLUS))
        power, at = _read_digits(text, first, np.uint64(0))
        if at == first:
            return TEXT, at
        exponent += int(np.int64(power)) * (-1 if down else 1) if at - first < 5 else 2**40
    while _byte(text, at) == _SPACE != delimiter:
        at += 1
    while count > _MOST_DIGITS and (_byte(text, start) == _ZERO or _byte(text, start) == point):
        count, start = count - (_byte(text, start) == _ZERO), start + 1
    if count > _MOST_DIGITS or abs(exponent) > _MOST_EXPONENT:
        return _UNSURE, at
    value = _times_ten_to(digits, exponent)
    return -value if negative and value != _UNSURE else value, at


@inline
def _read_digits(text: Bytes, at: int, digits: np.uint64) -> tuple[np.uint64, int]:
    while _ZERO <= _byte(text, at) <= _NINE:
        digits = digits * np.uint64(10) + np.uint64(_byte(text, at) - _ZERO)
        at += 1
    return digits, at


@inline
def _times_ten_to(digits: np.uint64, exponent: int) -> float:
    """Rounded exactly as Python's float rounds, or _UNSURE."""
    if digits <= np.uint64(2**53) and -22 <= exponent <= 0:  # both operands are exact
        return float(np.int64(digits)) / _TENS[_MOST_EXPONENT - exponent]
    # Otherwise each factor is the sum of two floats, and the product is good to about 100 bits.
    low = digits & np.uint64(2047) if digits > np.uint64(2**53) else np.uint64(0)
    high, ten = float(digits - low), _TENS[_MOST_EXPONENT + exponent]
    product = high * ten
    rest = _product_error(high, ten) + high * _TENS_REST[_MOST_EXPONENT + exponent]
    rest += float(low) * ten
    doubt = product * 2.0**-85
    below, above = product + (rest - doubt), product + (rest + doubt)
    return below if below == above else _UNSURE


@inline
def _product_error(a: float, b: float) -> float:
    """What rounding takes from a * b, exactly (Dekker 1971)."""
    a_wide, b_wide = a * (2.0**27 + 1), b * (2.0**27 + 1)
    a_high, b_high = a_wide - (a_wide - a), b_wide - (b_wide - b)
    a_low, b_low = a - a_high, b - b_high
    return a_high * b_high - a * b + a_high * b_low + a_low * b_high + a_low * b_low


@inline
def _read_word(
    text: Bytes, at: int, delimiter: int, missing_words: NDArray[np.int64]
) -> tuple[float, int]:
    """NaN or TEXT for a cell that is no plain number, and where it ends."""
    start, plain = at, True
    while not _ends_cell(_byte(text, at), delimiter):
        byte = _byte(text, at)
        plain = plain and bool(_SPACE <= byte < 128 or byte == 0)
        at += 1
    if not plain:  # it may be a number in odd spaces, or with a typographic minus
        return _UNSURE, at
    end = at
    while start < end and _byte(text, start) == _SPACE:
        start += 1
    while start < end and _byte(text, end - 1) == _SPACE:
        end -= 1
    if end - start > _LONGEST_MISSING:
        return TEXT, at
    word = np.int64(1)
    for index in range(start, end):
        byte = _byte(text, index)
        word = word << 8 | (byte | _LOWER_CASE if _A <= byte <= _Z else byte)
    found = False
    for missing in missing_words:
        found |= word == missing
    return np.nan if found else TEXT, at
