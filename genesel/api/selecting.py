"""`genesel select`, from Python."""

import os
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from genesel.api.models import SavedModel, load_model
from genesel.api.running import Tables, checked_plan, no_progress, run_plan
from genesel.datasets.load import load_dataset
from genesel.settings.cell import Source
from genesel.spec.selecting import panel_spec


class PanelTables(Tables):
    """The tables of a `select`, with its first sentence and its model."""

    headline: str
    model: SavedModel


def select(
    data: Any,
    *,
    out: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    overrides: Sequence[str] = (),
    **options: Any,
) -> PanelTables:
    """Find a panel, and estimate its accuracy. `data` is a DataFrame, AnnData, a file or several.

    The options are the command's, with `_` for `-`, and any other key of the spec. Those that name
    a column may instead hold its values. Files are kept only if `out` names a folder.
    """
    reading = {key: options.pop(key) for key in Source.model_fields if key in options}
    files = list(data) if isinstance(data, list | tuple) else [data]
    study = None
    if not all(map(_is_text, [*files, *reading.values()])):
        study = load_dataset(data, **reading)
        files, reading = [study.name], {key: _told(key, value) for key, value in reading.items()}
    spec = panel_spec(list(map(str, files)), reading | options, overrides)
    plan = checked_plan(spec, study)
    with TemporaryDirectory() if out is None else nullcontext(out) as place:
        report = run_plan(
            plan, Path(place), jobs, scheduler, no_progress, saves_spec=not study
        ).whole()
        selection = PanelTables(report.tables)
        selection.headline, selection.model = report.headline, load_model(place)
    return selection


def _is_text(value: Any) -> bool:
    """As a spec can hold it."""
    if isinstance(value, list | tuple):
        return len(value) < 30 and all(isinstance(each, str) for each in value)
    return value is None or isinstance(value, str | os.PathLike | bool)


def _told(key: str, value: Any) -> Any:
    if isinstance(value, str | bool | None):
        return value
    return [] if key in ("covariate", "ignore") else key
