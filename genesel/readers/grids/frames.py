"""A pandas DataFrame as a grid, with its index as the first column."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from genesel.core.errors import InputError
from genesel.readers.grids.cells import TEXT, number, spell


class FrameGrid:
    path = Path("the table")
    notes: tuple[str, ...] = ()
    decimal_commas = False

    def __init__(self, table: Any) -> None:
        frame = pd.DataFrame(table)
        if frame.empty:
            raise InputError("The table is empty.")
        if frame.columns.nlevels > 1:
            raise InputError("The table has several levels of column names. Keep one.")
        self._frame, self._levels = frame, frame.index.to_frame()
        self.row_numbers: Sequence[int] = range(len(frame) + 1)
        start = self._levels.shape[1]
        self.numbers = np.full((len(frame) + 1, start + frame.shape[1]), TEXT)
        _fill(self.numbers[1:, :start], self._levels)
        _fill(self.numbers[1:, start:], frame)

    @cached_property
    def header(self) -> list[str]:
        return [spell(name).strip() for name in (*self._frame.index.names, *self._frame.columns)]

    def cell(self, row: int, column: int) -> str:
        return self.columns([column])[0][row]

    def rows(self, indices: Sequence[int]) -> list[list[str]]:
        return [
            _texts(self._levels.iloc[row - 1]) + _texts(self._frame.iloc[row - 1])
            if row
            else self.header
            for row in indices
        ]

    def columns(self, indices: Sequence[int]) -> list[list[str]]:
        start = self._levels.shape[1]
        found = (
            self._levels.iloc[:, k] if k < start else self._frame.iloc[:, k - start]
            for k in indices
        )
        return [[self.header[k], *_texts(cells)] for k, cells in zip(indices, found, strict=True)]


def _fill(numbers: np.ndarray, frame: pd.DataFrame) -> None:
    numeric = np.array([dtype.kind in "fiu" for dtype in frame.dtypes])
    if numeric.all():
        numbers[:] = frame.to_numpy(float, na_value=np.nan)
        return
    numbers[:, numeric] = frame.loc[:, numeric].to_numpy(float, na_value=np.nan)
    for column in np.flatnonzero(~numeric).tolist():
        numbers[:, column] = list(map(number, _texts(frame.iloc[:, column])))


def _texts(cells: "pd.Series[Any]") -> list[str]:
    return [
        "" if gap else spell(cell).strip()
        for cell, gap in zip(cells.tolist(), cells.isna().tolist(), strict=True)
    ]
