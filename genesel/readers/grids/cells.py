"""Between the text of a cell and its value."""

import re
from collections.abc import Sequence

import numpy as np

ESCAPED = "\0"  # stands for a delimiter within a cell
TEXT = np.inf  # stands for a cell that is neither a finite number nor missing
MISSING = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "null", "?", "."})
NUMBER = re.compile(r"[-+−]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", re.ASCII)  # either decimal mark

_DECIMAL_COMMA = re.compile(r"[-+−]?\d*,\d+([eE][-+]?\d+)?")


def number(cell: str, point: str = ".") -> float:
    """A cell's value, given the decimal mark: NaN if it is missing, TEXT if it is no number."""
    cell = cell.strip()
    # Any other mark could be for thousands, so it spoils the cell.
    spelt = cell.replace(point, ".") if point == "." or "." not in cell else ""
    if NUMBER.fullmatch(spelt) and "," not in spelt:
        value = float(spelt.replace("−", "-"))
        return value if np.isfinite(value) else TEXT
    return np.nan if cell.lower() in MISSING else TEXT


def spell(cell: object) -> str:
    """A typed cell as a spreadsheet shows it."""
    if isinstance(cell, float):
        return str(cell).removesuffix(".0")
    return "" if cell is None else " ".join(str(cell).replace("\t", " ").splitlines())


def has_decimal_commas(cells: Sequence[str]) -> bool:
    commas = sum(1 for cell in cells if "," in cell and _DECIMAL_COMMA.fullmatch(cell))
    return commas > 0 and commas > sum(1 for c in cells if "." in c and NUMBER.fullmatch(c))
