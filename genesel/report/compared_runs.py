"""A run's trials as the tests between methods take them."""

import numpy as np
import pandas as pd

from genesel.experiment.results import CellResult
from genesel.report.tables import Run
from genesel.settings.outputs import Statistics

_USUAL = {"classes": "accuracy", "survival": "c_index", "values": "r"}


def compared_quantity(run: Run, settings: Statistics) -> str:
    return settings.quantity or _USUAL[run.results[0].planned.data.design.outcome.kind]


def compared_runs(run: Run, settings: Statistics) -> tuple[pd.DataFrame, list[str]]:
    """A row for each trial, and the methods that only have an apparent figure."""
    quantity = compared_quantity(run, settings)
    named = [(str(result.planned.cell.value(settings.compare)), result) for result in run.results]
    compared = [(method, result) for method, result in named if method not in settings.without]
    blocking = [key for key in run.axes if key != settings.compare and _makes_blocks(key, compared)]
    rows, flattered = [], {}
    for method, result in compared:
        values = result.by_trial.get(quantity, np.empty(0))
        if np.isnan(values).all() and f"apparent_{quantity}" in result.by_trial:
            values, flattered[method] = result.by_trial[f"apparent_{quantity}"], True
            method += " (apparent)"
        axes = result.planned.cell.axes
        block = repr([axes[key] for key in blocking if key in axes])
        rows += [(method, block, value) for value in values[~np.isnan(values)]]
    return pd.DataFrame(rows, columns=["method", "block", "value"]), list(flattered)


def _makes_blocks(key: str, compared: list[tuple[str, CellResult]]) -> bool:
    """Not if it only goes with the method, as `classifier` goes with `classifier.name`."""
    methods_at: dict[str, set[str]] = {}
    for method, result in compared:
        methods_at.setdefault(repr(result.planned.cell.axes.get(key)), set()).add(method)
    is_crossed = {method for method, _ in compared} in methods_at.values()
    return is_crossed or key.partition(".")[0] == "dataset"
