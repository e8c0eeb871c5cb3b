"""A table in a paper's layout."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from genesel.experiment.results import CellResult
from genesel.report.tables import Run
from genesel.settings.outputs import Layout
from genesel.spec.loading import column_name

_WHOLE = {
    "evaluations",
    "perfect",
    "samples",
    "genes",
    "classes",
    "population",
    "panels",
    "genes_above_chance",
}
_DIGITS = {"p_value": 4, "seconds": 3, "auc": 3, "c_index": 3, "r": 3}


def laid_out(run: Run, layout: Layout) -> pd.DataFrame:
    """Cells are never averaged: a varied key that the layout does not place joins its rows."""
    cells = [
        (result, quantities)
        for result, quantities in zip(run.results, run.quantities, strict=True)
        if all(
            str(value) == layout.only[key] for key, value in result.keys(list(layout.only)).items()
        )
    ]
    placed = [*layout.rows, *layout.columns]
    row_keys = list(layout.rows)
    for key in run.varied:
        if _count(cells, [*placed, key]) > _count(cells, placed):
            placed.append(key)
            row_keys.append(key)

    rows: dict[tuple, dict[str, str]] = {}
    headings: dict[str, None] = {}
    for result, quantities in cells:
        side, top = (tuple(result.keys(keys).values()) for keys in (row_keys, layout.columns))
        for quantity in layout.values:
            named = len(layout.values) > 1 or not top
            heading = " ".join(map(str, (*top, *([quantity] if named else []))))
            for run_name, text in _entries(result, quantities, quantity, layout):
                rows.setdefault((*side, *run_name), {})[heading] = text
                headings[heading] = None
    side_names = [*map(column_name, row_keys), *(["run"] if layout.runs else [])]
    order = {
        side: n for n, side in enumerate(dict.fromkeys(side[: len(row_keys)] for side in rows))
    }
    sides = sorted(
        rows, key=lambda side: (order[side[: len(row_keys)]], side[-1:] in (("mean",), ("sd",)))
    )
    body = [[*side, *(rows[side].get(heading, "") for heading in headings)] for side in sides]
    table = pd.DataFrame(body, columns=[*side_names, *headings], dtype=object)
    if layout.columns and len(layout.values) == 1 and layout.values != ["accuracy"]:
        # Only `accuracy` may go without a label.
        table.insert(len(side_names), "quantity", layout.values[0], allow_duplicates=True)
    return table


def _count(cells: list[tuple[CellResult, Any]], keys: list[str]) -> int:
    return len({tuple(result.keys(keys).values()) for result, _ in cells})


def _entries(
    result: CellResult, quantities: dict[str, float], quantity: str, layout: Layout
) -> Iterator[tuple[tuple, str]]:
    value = quantities.get(quantity, np.nan)
    if np.isnan(value):
        return
    digits = 0 if quantity in _WHOLE else _DIGITS.get(quantity, 2)
    starred = layout.mark_perfect and quantity == layout.values[0] and quantities["perfect"]
    text = f"{value:.{digits}f}{'*' if starred else ''}"
    if not layout.runs:
        yield (), text
        return
    trials = result.by_trial.get(quantity, np.empty(0))
    for number, each in enumerate(trials, 1):
        yield (number,), f"{each:.{digits}f}"
    yield ("mean",), f"{trials.mean():.{digits}f}" if quantity in _WHOLE and len(trials) else text
    if len(trials) > 1:
        yield ("sd",), f"{trials.std(ddof=1):.{max(digits, 2)}f}"
