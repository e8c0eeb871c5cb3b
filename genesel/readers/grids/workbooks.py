"""A workbook's sheet as a grid."""

import re
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from genesel.core.errors import InputError
from genesel.core.wording import amount, listing
from genesel.readers.files import check_size, reading, suffix
from genesel.readers.grids.cells import spell
from genesel.readers.grids.delimited import grid_of_rows
from genesel.readers.grids.grid import Grid

_WORKBOOKS = (".xlsx", ".xlsm", ".ods")

_DATES = {date, datetime, time, timedelta}
_IMPLAUSIBLE_DATE = 7000  # days since 1900
_MOST_EMPTY = 5_000_000  # cells that the library may lay out for nothing
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)><(?!/)')
_CHUNK = 2**20


@dataclass(frozen=True)
class Sheet:
    path: Path
    rows: list[list[Any]]
    notes: tuple[str, ...]

    def grid(self) -> Grid:
        grid = grid_of_rows(self.path, self.rows)
        return replace(grid, notes=grid.notes + self.notes, typed=True)

    def text(self, n_rows: int | None = None) -> str:
        """As it was before a spreadsheet opened it."""
        return "".join("\t".join(map(spell, row)) + "\n" for row in self.rows[:n_rows])


def is_workbook(path: Path) -> bool:
    """Sequencing services name their tab-separated text .xls, so that Excel opens it."""
    if suffix(path) != ".xls":
        return suffix(path) in _WORKBOOKS
    with reading(path, "a workbook"), path.open("rb") as file:
        return file.read(2) in (b"\xd0\xcf", b"PK")


def read_sheet(path: Path, sheet: str | None, advice: str | None = None) -> Sheet:
    from python_calamine import CalamineWorkbook

    with reading(path, "a workbook"), path.open("rb") as file:
        _check_reach(path)
        book = CalamineWorkbook.from_filelike(file)
        names = book.sheet_names
        if sheet is not None and sheet not in names:
            raise InputError(f"{path}: no sheet '{sheet}'. It has {listing(names, 20)}.")
        wanted = names if sheet is None else [sheet]
        sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in wanted]
        tables = [found for found in sheets if found.height > 1 and found.width > 1] or sheets[:1]
        if len(tables) > 1:
            advice = advice or "Name one with --sheet (dataset.sheet in a spec)."
            held = listing((table.name for table in tables), 20)
            raise InputError(f"{path}: several sheets hold tables: {held}. {advice}")
        check_size(path, tables[0].total_height, tables[0].total_width)
        rows: list[list[Any]] = tables[0].to_python(skip_empty_area=False)
    return Sheet(path, rows, _undo_dates(rows))


def _check_reach(path: Path) -> None:
    """Refuse a stray cell far from the table, before the library fills the space between."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as book:
        for part in book.infolist():
            if not re.search(r"worksheets/[^/]+\.xml$", part.filename):
                continue
            room = _MOST_EMPTY + part.file_size // 10
            with book.open(part) as xml:
                start = xml.read(_CHUNK)
                declared = re.search(rb'dimension ref="\w+:([A-Z]+)(\d+)"', start[:2000])
                # Scanning a large sheet is slow, so there its declared size is trusted.
                large = part.file_size > _CHUNK
                if large and (not declared or _column(declared[1]) * int(declared[2]) <= room):
                    continue
                right, low = _last_filled(chain([start], iter(partial(xml.read, _CHUNK), b"")))
            if _column(right) * low > room:
                raise InputError(
                    f"{path}: a sheet reaches to column {right.decode()} and row {low:,}, and is"
                    " nearly empty. Delete the stray cells outside the table."
                )


def _last_filled(chunks: Iterable[bytes]) -> tuple[bytes, int]:
    """The last column and the last row that hold a value."""
    right, low, before = b"A", 1, b""
    for chunk in chunks:
        if cells := _FILLED_CELL.findall(before + chunk):
            right = max({right, *(letters for letters, _ in cells)}, key=_column)
            low = max(low, int(cells[-1][1]))
        before = chunk[-200:]
    return right, low


def _column(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(letters[::-1]))


def _undo_dates(rows: list[list[Any]]) -> tuple[str, ...]:
    """Give back the numbers that a date format hides. Real dates and names stay."""
    dated = [row for row in rows if not _DATES.isdisjoint(map(type, row))]
    if not dated:
        return ()
    some = rows[:: 1 + len(rows) // 200]
    numeric = np.mean([[type(cell) in (float, int) for cell in row] for row in some], axis=0) > 0.5
    count = 0
    for row in dated:
        has_numbers = 2 * sum(type(cell) in (float, int) for cell in row) >= sum(numeric)
        for column, cell in enumerate(row):
            if type(cell) in _DATES:
                days = _days(cell)
                if days < _IMPLAUSIBLE_DATE or (has_numbers and numeric[column]):
                    row[column], count = days, count + 1
    note = f"Read {amount(count, 'cell')} formatted as a date as the number stored."
    return (note,) if count else ()


def _days(cell: date | time | timedelta) -> float:
    """The number that a spreadsheet stores. It counts a 29 February 1900 that never was."""
    if isinstance(cell, time):
        cell = datetime.combine(date.min, cell) - datetime.min
    if isinstance(cell, date):
        moment = cell if isinstance(cell, datetime) else datetime.combine(cell, time())
        cell = moment - datetime(1899, 12, 30 if moment >= datetime(1900, 3, 1) else 31)
    return round(cell / timedelta(days=1), 7)
