"""Tables as CSV that a spreadsheet cannot take for formulas."""

import re
from typing import Any

import pandas as pd

_FORMULA = re.compile(r"[\t\r]|\s*(=|[-+@].)", re.DOTALL)
_NUMBER = re.compile(r"[-+](\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


def as_text(value: Any) -> Any:
    """Text that a spreadsheet would run gets an apostrophe in front."""
    runs = isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value)
    return f"'{value}" if runs else value


def to_csv(table: pd.DataFrame) -> bytes:
    safe = table.set_axis(range(table.shape[1]), axis=1)
    for column in safe.columns:
        if not pd.api.types.is_numeric_dtype(safe[column]):
            safe[column] = pd.Series(
                [as_text(v) for v in safe[column].tolist()], safe.index, object
            )
    header = [as_text(str(name)) for name in table.columns]
    return safe.to_csv(
        index=False, header=header, lineterminator="\n", float_format="%.8g"
    ).encode()
