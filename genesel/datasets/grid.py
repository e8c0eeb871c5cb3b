"""A rectangle of cells, to be read as text or as numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from genesel.datasets import cells

ESCAPED = "\0"  # stands for a delimiter within a cell


@dataclass(frozen=True)
class Grid:
    """Rows stay whole lines, since few cells are ever wanted as text. The first is the header."""

    path: Path
    lines: list[str]  # without quoting, and each of the same width
    row_numbers: Sequence[int]  # of the lines in the file, for messages
    delimiter: str
    notes: tuple[str, ...] = ()

    @cached_property
    def header(self) -> list[str]:
        return self.row(0)

    def row(self, index: int) -> list[str]:
        return self._tidy(self.lines[index].split(self.delimiter))

    def rows(self, indices: Sequence[int]) -> list[list[str]]:
        return [self.row(index) for index in indices]

    def columns(self, indices: Sequence[int]) -> list[list[str]]:
        """Lines are split only as far as needed, from whichever end is nearer."""
        width, delimiter = len(self.header), self.delimiter
        left = [index for index in indices if 2 * index < width]
        right = [index for index in indices if 2 * index >= width]
        found: dict[int, list[str]] = {}
        if left:
            splits = max(left) + 1
            picked = [
                parts[index]
                for line in self.lines
                for parts in [line.split(delimiter, splits)]
                for index in left
            ]
            found |= {index: picked[k :: len(left)] for k, index in enumerate(left)}
        if right:
            splits = width - min(right)
            picked = [
                parts[index - width]
                for line in self.lines
                for parts in [line.rsplit(delimiter, splits)]
                for index in right
            ]
            found |= {index: picked[k :: len(right)] for k, index in enumerate(right)}
        return [self._tidy(found[index]) for index in indices]

    def glance(self, rows: Sequence[int], columns: Sequence[int]) -> list[str]:
        """A few thousand cells from all over a part of the grid."""
        columns = spread(columns, 100)
        rows = spread(rows, min(40, 20_000 // len(self.header) + 2))
        split = (self.lines[row].split(self.delimiter) for row in rows)
        return self._tidy([parts[column] for parts in split for column in columns])

    @cached_property
    def decimal_commas(self) -> bool:
        body = self.glance(range(1, len(self.lines)), range(len(self.header)))
        return cells.has_decimal_commas(body)

    @cached_property
    def numbers(self) -> NDArray[np.float64]:
        """NaN where a cell is missing, and infinite where it is text, as all of the header is."""
        width = len(self.header)
        comma = ESCAPED if self.delimiter == "," else ","

        def with_points(line: str) -> str:
            # Beside decimal commas a point could mark thousands, so it spoils its cell.
            return line.replace(".", "x").replace(comma, ".")

        lines = [self.delimiter.join("0" * width), *self.lines[1:]]
        respell = with_points if self.decimal_commas else None
        numbers = cells.parse(lines, self.delimiter, width, respell)
        numbers[0] = cells.TEXT
        return numbers

    def _tidy(self, texts: list[str]) -> list[str]:
        if ESCAPED in "".join(texts):
            texts = [text.replace(ESCAPED, self.delimiter) for text in texts]
        return list(map(str.strip, texts))


def spread(items: Sequence, most: int) -> Sequence:
    """Evenly spaced items, the last among them."""
    return items[:: -(len(items) // most + 1)][::-1]
