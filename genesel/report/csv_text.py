"""Tables as CSV that a spreadsheet cannot take for formulas."""

import csv
import io
import re
from typing import Any

_FORMULA = re.compile(r"[\t\r]|\s*(=|[-+@].)", re.DOTALL)
_NUMBER = re.compile(r"[-+](\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


def to_csv(table: Any, header: bool = True) -> bytes:
    """From a DataFrame, or from a dict of columns, which spares a command the import of pandas."""
    columns = [[_cell(name)] * header + _cells(values) for name, values in table.items()]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(zip(*columns, strict=True))
    return text.getvalue().encode(errors="replace")


def _cells(values: Any) -> list[Any]:
    if getattr(values, "dtype", None) == "float64":  # one call for all is quicker
        numbers = tuple((values + 0.0).tolist())
        return ("%.8g " * len(numbers) % numbers).replace("nan", "").split(" ")[:-1]
    cells = values.tolist() if hasattr(values, "tolist") else list(values)
    if set(map(type, cells)) in ({str}, {int}):  # few of a long column's names differ
        return list(map({cell: _cell(cell) for cell in set(cells)}.get, cells))
    return list(map(_cell, cells))


def _cell(value: Any) -> Any:
    if isinstance(value, float):  # adding 0 turns -0 into 0
        return f"{value + 0.0:.8g}" if value == value else ""
    if isinstance(value, str) and "\r" in value:  # the csv module would not quote it
        value = value.replace("\r\n", "\n").replace("\r", "\n")
    if isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value):
        return f"'{value}"
    return value
