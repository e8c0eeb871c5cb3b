"""From the text of cells to numbers."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

TEXT = np.inf  # stands for a cell that is neither a finite number nor missing
MISSING = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "null", "?", "."})
NUMBER = re.compile(r"[-+−]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", re.ASCII)  # either decimal mark

_DECIMAL_COMMA = re.compile(r"[-+−]?\d*,\d+([eE][-+]?\d+)?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_BATCH = 100_000  # cells


def number(cell: str) -> float:
    """A cell's value: NaN if it is missing, TEXT if it is no number."""
    cell = cell.strip()
    if NUMBER.fullmatch(cell) and "," not in cell:
        return float(cell.replace("−", "-"))
    return np.nan if cell.lower() in MISSING else TEXT


def has_decimal_commas(cells: Sequence[str]) -> bool:
    commas = sum(1 for cell in cells if "," in cell and _DECIMAL_COMMA.fullmatch(cell))
    return commas > 0 and commas > sum(1 for c in cells if "." in c and NUMBER.fullmatch(c))


def maybe_thousands(cells: Sequence[str], mark: str) -> str | None:
    """A cell such as 1,234 if all the cells would suit whole numbers with a thousands mark."""
    marked = [cell for cell in cells if mark in cell]
    return marked[0] if marked and all(map(_GROUPED.fullmatch, marked)) else None


def parse(
    lines: Sequence[str], delimiter: str, width: int, respell: Callable[[str], str] | None = None
) -> NDArray[np.float64]:
    """What `number` gives for every cell of the lines, but at the speed of NumPy's parser.

    That parser fails on text, so the columns where one batch of lines held some are spared it in
    the next. Batches start small, since the first has nothing to go by.
    """
    numbers = np.empty((len(lines), width))
    convert = lru_cache(maxsize=64)(number)
    wordy: list[int] = []
    start, size = 0, 1
    while start < len(lines):
        batch = lines[start : start + size]
        batch = [respell(line) for line in batch] if respell else batch
        parsed = numbers[start : start + size]
        parsed[:] = _parse_batch(batch, delimiter, wordy, convert)
        wordy = np.flatnonzero(np.isinf(parsed).any(axis=0)).tolist()
        start, size = start + size, min(4 * size, _BATCH // width + 1)
    return numbers


def _parse_batch(
    lines: Sequence[str], delimiter: str, wordy: list[int], convert: Callable[[str], float]
) -> NDArray[np.float64] | list[list[float]]:
    converters: dict[int | str, Callable[[str], float]] = dict.fromkeys(wordy, convert)
    for attempt in (lines, (_spell_out_missing(line, delimiter) for line in lines)):
        try:
            return np.loadtxt(
                attempt, delimiter=delimiter, comments=None, converters=converters, ndmin=2
            )
        except ValueError:
            continue
    return [_parse_cells(line.split(delimiter), convert) for line in lines]


def _parse_cells(cells: list[str], convert: Callable[[str], float]) -> list[float]:
    return [float(cell) if _plain(cell) else convert(cell) for cell in cells]


_plain = re.compile(r"-?[0-9]+\.?[0-9]*").fullmatch


def _spell_out_missing(line: str, delimiter: str) -> str:
    """Write the commonest missing values as nan."""
    line += delimiter
    for spelling in ("", "NA", "null", "?"):
        gap = delimiter + spelling + delimiter
        while gap in line:  # twice where gaps are neighbours
            line = line.replace(gap, f"{delimiter}nan{delimiter}")
    return line[:-1]
