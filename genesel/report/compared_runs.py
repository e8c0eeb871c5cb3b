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
    methods = [str(result.planned.cell.value(settings.compare)) for result in run.results]
    blocking = [key for key in run.axes if not _tells_the_method(key, run.results, methods)]
    rows, flattered = [], {}
    for result, method in zip(run.results, methods, strict=True):
        if method in settings.without:
            continue
        values = result.by_trial.get(quantity, np.empty(0))
        if np.isnan(values).all() and f"apparent_{quantity}" in result.by_trial:
            values, flattered[method] = result.by_trial[f"apparent_{quantity}"], True
            method += " (apparent)"
        axes = result.planned.cell.axes
        block = repr([axes[key] for key in blocking if key in axes])
        rows += [(method, block, value) for value in values[~np.isnan(values)]]
    return pd.DataFrame(rows, columns=["method", "block", "value"]), list(flattered)


def _tells_the_method(key: str, results: list[CellResult], methods: list[str]) -> bool:
    """As `classifier` tells `classifier.name`. No two methods would share such a key's block."""
    values = [repr(result.planned.cell.axes.get(key)) for result in results]
    return len(set(methods)) > 1 and len(set(zip(values, methods, strict=True))) == len(set(values))
