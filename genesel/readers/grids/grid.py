"""A rectangle of cells, to be read as text or as numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from genesel.readers.grids.cells import ESCAPED

T = TypeVar("T")


class Cells(Protocol):
    """What a table's layout is found from. The first row is the header."""

    @property
    def path(self) -> Path: ...
    @property
    def row_numbers(self) -> Sequence[int]: ...
    @property
    def numbers(self) -> NDArray[np.float64]: ...
    @property
    def decimal_commas(self) -> bool: ...
    @property
    def notes(self) -> tuple[str, ...]: ...
    @property
    def header(self) -> list[str]: ...

    def cell(self, row: int, column: int) -> str: ...
    def rows(self, indices: Sequence[int]) -> list[list[str]]: ...
    def columns(self, indices: Sequence[int]) -> list[list[str]]: ...


@dataclass(frozen=True)
class Grid:
    """Rows stay whole lines, since few cells are ever wanted as text. The first is the header."""

    path: Path
    lines: list[str]  # without quoting, and each of the same width
    row_numbers: Sequence[int]  # of the lines in the file, for messages
    delimiter: str
    numbers: NDArray[np.float64]  # NaN if missing; infinite if text, as all of the header is
    decimal_commas: bool
    notes: tuple[str, ...] = ()
    typed: bool = False  # the numbers came as numbers, so their marks are not in doubt

    @cached_property
    def header(self) -> list[str]:
        return self.row(0)

    def cell(self, row: int, column: int) -> str:
        return self._tidy([self.lines[row].split(self.delimiter, column + 1)[column]])[0]

    def row(self, index: int) -> list[str]:
        return self._tidy(self.lines[index].split(self.delimiter))

    def rows(self, indices: Sequence[int]) -> list[list[str]]:
        return [self.row(index) for index in indices]

    def columns(self, indices: Sequence[int]) -> list[list[str]]:
        """Lines are split only as far as needed, from whichever end is nearer."""
        width, delimiter = len(self.header), self.delimiter
        if list(indices) == [0] and width > 1:  # the commonest case, and twice as fast this way
            return [self._tidy([line[: line.index(delimiter)] for line in self.lines])]
        left = max((index + 1 for index in indices if 2 * index < width), default=0)
        right = max((width - index for index in indices if 2 * index >= width), default=0)
        found: dict[int, list[str]] = {}
        for near, split, splits, offset in [
            ([index for index in indices if index < left], str.split, left, 0),
            ([index for index in indices if index >= left], str.rsplit, right, width),
        ]:
            rows = (split(line, delimiter, splits) for line in (self.lines if near else ()))
            cells = [row[index - offset] for row in rows for index in near]
            found.update({index: cells[k :: len(near)] for k, index in enumerate(near)})
        return [self._tidy(found[index]) for index in indices]

    def _tidy(self, texts: list[str]) -> list[str]:
        if ESCAPED in "".join(texts):
            texts = [text.replace(ESCAPED, self.delimiter) for text in texts]
        return list(map(str.strip, texts))


def spread(items: Sequence[T], most: int) -> Sequence[T]:
    """Evenly spaced items, the last among them."""
    return items[:: -(len(items) // most + 1)][::-1]
