"""The spec that `genesel select` runs."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from genesel.settings.cell import Source
from genesel.spec.loading import Spec, load_spec

_ESTIMATOR = {"method": "kfold", "folds": 5, "repeats": 3}
_ENDPOINTS = ("labels", "survival", "outcome")


def panel_spec(files: Sequence[str], options: dict[str, Any], assignments: Sequence[str]) -> Spec:
    given = {key: _plain(value) for key, value in options.items() if value not in (None, (), [])}
    if isinstance(given.get("genes"), int):
        given["n_genes"] = given.pop("genes")
    reading = {key: given.pop(key) for key in Source.model_fields if key in given}
    reading |= {"more": list(files[1:])} if files[1:] else {}
    name = Path(Path(files[0]).name.removesuffix(".gz")).stem.strip(".") or "panel"
    for endpoint in (reading[key] for key in _ENDPOINTS if key in reading):  # it may have several
        name += "_" + re.sub(r"\W+", "_", Path(endpoint).name)[:60]
    written = {
        "title": f"A gene panel for {', '.join(Path(file).name for file in files)}",
        "dataset": {"path": files[0], **reading},
        "estimator": _ESTIMATOR,
        "panel": True,
        **given,
    }
    spec = load_spec(written, assignments, name, place="select")
    if spec.cells[0].settings.dataset.split:  # the user's test set must stay out of the panel
        spec = load_spec(written | {"estimator": "holdout"}, assignments, name, place="select")
    # Other groups or another size are another experiment, and get a folder of their own.
    told = {f"dataset.{key}": value for key, value in reading.items() if key not in _ENDPOINTS}
    told |= {key: value for key, value in given.items() if key != "permutations"}
    return replace(spec, overrides=told | spec.overrides)


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return list(value)
    return str(value) if isinstance(value, Path) else value
