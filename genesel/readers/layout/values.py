"""The values of a table's genes and samples, as the file means them."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from genesel.core.errors import InputError
from genesel.core.matrix import evenly
from genesel.core.study import Study
from genesel.core.wording import amount, listing
from genesel.kernels.arrays import Floats, Ints, Mask, Names
from genesel.readers.grids.cells import MISSING, number
from genesel.readers.grids.grid import Cells, Grid
from genesel.readers.layout.view import View

_NOT_AMPLIFIED = re.compile(
    r"undet(ermined|ected|\.)?|no ?(c[tqp]|amp\w*)|>=? ?(3[5-9]|4\d|50)([.,]0+)?", re.IGNORECASE
)
# Other assays write these too, where they mean a low value.
_NOT_DETECTED = re.compile(r"n\.?d\.?|not detected|neg(ative)?|-+|999([.,]0+)?", re.IGNORECASE)
_LARGEST_QPCR = 2_000_000  # cells
_STRIP = 2**16  # cells
_INTENSITY = re.compile(r"(LFQ intensity|iBAQ|Intensity|Reporter intensity) .")
# Thousands mark and decimal mark. Spaces and apostrophes of all kinds count as a space.
_CONVENTIONS = [(",", "."), (".", ","), (" ", "."), (" ", ","), ("", "."), ("", ",")]


def without_undetected(grid: Cells, ct: bool) -> tuple[Floats, Mask | None]:
    """The grid's numbers with gaps where a qPCR table says that nothing amplified, and those."""
    numbers = grid.numbers
    if numbers.size > _LARGEST_QPCR or not (ct or _hold_cycles(numbers)):
        return numbers, None
    found = np.zeros(numbers.shape, bool)
    columns = np.flatnonzero((np.isinf(numbers[1:]) | (numbers[1:] == 999)).any(axis=0)).tolist()
    for column, texts in zip(columns, grid.columns(columns), strict=True):
        words = set(texts)
        words = {
            *filter(_NOT_AMPLIFIED.fullmatch, words),
            *filter(_NOT_DETECTED.fullmatch, words if ct else ()),
        }
        if words:
            found[1:, column] = np.isin(texts[1:], list(words))
    return (np.where(found, np.nan, numbers), found) if found.any() else (numbers, None)


def _hold_cycles(numbers: Floats) -> bool:
    some = numbers[np.ix_(evenly(len(numbers), 100), evenly(numbers.shape[1], 100))]
    some = some[np.isfinite(some)]
    return int(np.count_nonzero((some >= 12) & (some <= 45))) >= 0.4 * some.size


def with_conventions(study: Study, undetected: Mask | None, ct: bool) -> Study:
    """qPCR's word for no signal is a value, and mass spectrometry's zero is none."""
    values = study.values[:]
    if undetected is not None and undetected.any():
        highest = np.fmax.reduce(values, axis=None)
        last = next(cycle for cycle in (40, 45, 50, highest) if not highest > cycle)
        return replace(study, values=np.where(undetected, last, values), scale="ct").noted(
            f"Read {amount(int(undetected.sum()), 'value')} without amplification as not detected:"
            f" cycle {last:g}."
        )
    if ct:
        return replace(study, scale="ct")
    intensities = sum(bool(_INTENSITY.match(name)) for name in study.samples[:50].tolist())
    if 2 * intensities > min(50, len(study.samples)) and np.any(values > 1000):
        study = replace(study, values=np.where(values == 0, np.nan, values), scale="linear")
        if (values == 0).any():
            return study.noted("An intensity of 0 was read as not measured.")
    return study


def block_values(
    view: View, records: Ints, fields: Ints, samples: Names, names: Names
) -> tuple[Floats, list[str]]:
    """Samples by genes, and notes. `names` are those of all fields."""
    grid, (rows, columns) = view.grid, view.orient(records, fields)
    values, has_text = _copied(view.numbers, records, fields, view.in_rows)
    if not has_text:
        if isinstance(grid, Grid) and (grid.decimal_commas or not grid.typed):
            _check_marks(grid, values, _texts(grid, rows, columns))
        return values, ["Commas were read as decimal marks."] if grid.decimal_commas else []
    sample, gene = np.argwhere(np.isinf(values))[0]
    cell = view.cell(records[sample], fields[gene])
    if any(_pattern(*marks).fullmatch(_plain(cell)) for marks in _CONVENTIONS[:4]):
        texts = [list(map(_plain, row)) for row in _texts(grid, rows, columns)]
        if marks := _convention(grid, {text for row in texts for text in row}, cell):
            values = np.array(
                [[number(t.replace(marks[0], ""), marks[1]) for t in row] for row in texts]
            )
            note = f"Read '{cell}' as {number(_plain(cell).replace(marks[0], ''), marks[1]):.10g}."
            return np.ascontiguousarray(values if view.in_rows else values.T), [note]
    row, column = view.orient(records[sample], fields[gene])
    qpcr = _NOT_AMPLIFIED.fullmatch(cell) or _NOT_DETECTED.fullmatch(cell)
    advice = " If these are qPCR cycles and it means not detected, pass --ct." if qpcr else ""
    raise InputError(
        f"{grid.path}, row {grid.row_numbers[row]}, column {column + 1} (sample"
        f" '{samples[sample]}', gene '{names[fields[gene]]}'): {listing([cell])} is not a finite"
        f" number.{advice} Write numbers with one kind of decimal mark and no unit, and a missing"
        " value as NA; or leave the column or row out with --ignore."
    )


def _copied(numbers: Floats, records: Ints, fields: Ints, in_rows: bool) -> tuple[Floats, bool]:
    """The block, and whether it holds text. It is turned in strips that fit the cache."""
    values, has_text = np.empty((len(records), len(fields))), False
    width, rows = max(1, len(fields) if in_rows else _STRIP // len(records)), _run(records)
    for start in range(0, len(fields), width):
        strip = numbers[:, _run(fields[start : start + width])][rows]
        values[:, start : start + width] = strip
        has_text = has_text or bool(np.isinf(strip).any())
    return values, has_text


def _run(indices: Ints) -> Ints | slice:
    """A slice where the indices have no gap, which spares a copy."""
    gapless = indices.size and indices[-1] - indices[0] == indices.size - 1
    return slice(indices[0], indices[-1] + 1) if gapless else indices


def _texts(grid: Cells, rows: Ints, columns: Ints) -> Iterator[list[str]]:
    for row in rows.tolist():
        cells = grid.rows([row])[0]
        yield [cells[column] for column in columns.tolist()]


def _plain(cell: str) -> str:
    return re.sub(r"[\s'\u2019]", " ", cell)


def _pattern(thousands: str, point: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}({re.escape(thousands)}\d{{3}})*|0" if thousands else r"\d*"
    return re.compile(rf"[-+−]?({whole})({re.escape(point)}\d+)?")


def _convention(grid: Cells, cells: set[str], example: str) -> tuple[str, str] | None:
    """The one pair of marks that all cells suit."""
    cells = {cell for cell in cells if cell.lower() not in MISSING and not cell.isdigit()}
    fitting = [marks for marks in _CONVENTIONS if all(map(_pattern(*marks).fullmatch, cells))]
    if len({thousands for thousands, _ in fitting}) > 1:
        raise _two_readings(grid, example)
    return fitting[0] if fitting and fitting[0][0] else None


def _check_marks(grid: Grid, values: Floats, texts: Iterator[list[str]]) -> None:
    """Refuse 1,234 beside 567, which a wrong guess would put in the wrong order."""
    mark = "," if grid.decimal_commas else "."
    # A point is nearly always a decimal mark, so doubting it takes more cells.
    needed = 0 if mark == grid.delimiter else 1 if mark == "," or grid.delimiter == ";" else 5
    some = values.ravel()[:: 1 + values.size // 20_000]
    if (
        not some.size
        or (abs(some) >= 1000).any()
        or (needed and np.mean(some == some.round()) < 0.01)
    ):
        return
    if mark != grid.delimiter and not any(mark in line for line in grid.lines[1:]):
        return
    grouped, marked = re.compile(rf"[-+−]?[1-9]\d{{0,2}}\{mark}\d{{3}}"), ""
    wholes: set[str] = set()
    for cells in texts:
        for cell in cells:
            if mark in cell and not grouped.fullmatch(cell):
                return
            marked = marked or (cell if mark in cell else "")
        wholes.update(cell for cell in cells if len(cell) > 1 and cell.isdigit())
    if marked and len(wholes) >= needed and all(len(cell) < 4 for cell in wholes):
        raise _two_readings(grid, marked)


def _two_readings(grid: Cells, cell: str) -> InputError:
    return InputError(
        f"{grid.path}: cannot tell whether '{cell}' has a decimal mark or a thousands mark. Save"
        " the numbers with decimal points and without thousands marks."
    )
