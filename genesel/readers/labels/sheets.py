"""Labels and other sample data from a second file."""

import re
from dataclasses import dataclass
from pathlib import Path

from genesel.readers.files import read_text, suffix
from genesel.readers.formats import geo
from genesel.readers.formats.genepattern import read_cls
from genesel.readers.grids.delimited import grid_of_text
from genesel.readers.grids.workbooks import is_workbook, read_sheet
from genesel.readers.names import vocabulary


@dataclass(frozen=True)
class LabelFile:
    path: Path
    columns: list[list[str]]  # with any header; but a lone column is just the labels
    notes: tuple[str, ...] = ()


def read_label_file(path: Path) -> LabelFile:
    if suffix(path) == ".cls":
        labels, notes = read_cls(path)
        return LabelFile(path, [labels], notes)
    advice = "Save the labels in a file of their own."
    sheet = read_sheet(path, None, advice) if is_workbook(path) else None
    text = sheet.text() if sheet else read_text(path)
    if re.match(geo.SERIES_MATRIX, text):
        described = geo.sample_columns(path, text)
        return LabelFile(path, [[name, *texts] for name, texts in described.items()])
    grid = sheet.grid() if sheet else grid_of_text(path, text)
    columns = grid.columns(range(len(grid.header)))
    first, *rest = columns[0]
    if len(columns) == 1 and first not in rest and vocabulary.is_label(first):
        return LabelFile(path, [rest])
    return LabelFile(path, columns)
