"""A grid as records by fields, whichever way it lies.

A *record* is a sample or an annotation of the genes, and a *field* is a gene or something known of
the samples. The header is the first record or the first field.
"""

import re
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from genesel.kernels.arrays import Floats, Mask
from genesel.readers.grids.grid import Cells

T = TypeVar("T")
Stubs = dict[int, list[str]]  # by position, the columns that may hold names

# Meant as a number, so a mistake to report and not text to leave out: 1,234.5, <0.1, 12%, -Inf.
_SPOILT_NUMBER = re.compile(
    r"[-+−(<>~$€£' ]*(\d[\d.,'\u2019\s]*[-%)€*]?|inf(inity)?)", re.IGNORECASE
)


class View:
    def __init__(self, grid: Cells, numbers: Floats, stubs: Stubs, in_rows: bool) -> None:
        self.grid, self.in_rows, self._stubs = grid, in_rows, stubs
        self.numbers = numbers if in_rows else numbers.T
        self.records, self.fields = self.orient(grid.rows, self._columns)
        self.record_names = stubs[0] if in_rows else grid.header

    def orient(self, of_rows: T, of_columns: T) -> tuple[T, T]:
        """From rows and columns to records and fields, or back."""
        return (of_rows, of_columns) if self.in_rows else (of_columns, of_rows)

    def _columns(self, indices: Sequence[int]) -> list[list[str]]:
        new = [index for index in indices if index not in self._stubs]
        known = self._stubs | dict(zip(new, self.grid.columns(new), strict=True))
        return [known[index] for index in indices]

    def cell(self, record: int, field: int) -> str:
        row, column = self.orient(record, field)
        return self.grid.cell(row, column)

    def holds_words(self, record: int, field: int) -> bool:
        return not _SPOILT_NUMBER.fullmatch(self.cell(record, field))


def wordy_lines(numbers: Floats) -> tuple[Mask, Mask]:
    """The rows and the columns that are nearly all text where the others have numbers."""
    # Text counts against four numbers, and a missing cell for nothing.
    votes = np.isfinite(numbers).view(np.int8)
    votes *= -4
    votes += np.isinf(numbers).view(np.int8)
    has_number = votes.min(axis=1) < 0
    columns = votes[has_number].sum(axis=0, dtype=np.int32) > 0
    # Names lead, and many of them may look like numbers.
    columns[:2] = np.sign(votes[has_number, :2]).sum(axis=0) > 0
    votes *= (votes.min(axis=0) < 0) & ~columns
    rows = votes.sum(axis=1, dtype=np.int32) > 0
    rows[0] = True
    return rows, columns


def counts_up(numbers: Floats) -> bool:
    return len(numbers) > 1 and bool(np.isfinite(numbers).all() and np.all(np.diff(numbers) == 1))


def whole_and_distinct(numbers: Floats) -> bool:
    numbers = numbers[np.isfinite(numbers)]
    return not np.any(numbers % 1) and 4 <= len(numbers) == len(np.unique(numbers))
