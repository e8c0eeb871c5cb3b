"""The spec that `genesel select` runs."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from genesel.spec.loading import Spec, load_spec
from genesel.spec.paths import names_a_file

_ESTIMATOR = {"method": "kfold", "folds": 5, "repeats": 3}


def panel_spec(
    data: str,
    reading: dict[str, Any],
    genes: int | None,
    permutations: int | None,
    assignments: Sequence[str],
) -> tuple[Spec, bytes]:
    """The spec, and the text of a file that gives the same one from any folder."""
    name = Path(Path(data).name.removesuffix(".gz")).stem.strip(".") or "panel"
    reading = {key: value for key, value in reading.items() if value}
    if "labels" in reading:  # one table may have several endpoints
        name += "_" + re.sub(r"\W+", "_", Path(reading["labels"]).name)[:60]
    written = {
        "title": f"A gene panel for {Path(data).name}",
        "dataset": {"path": data, **reading},
        "estimator": _ESTIMATOR,
        "n_genes": genes,
        "permutations": permutations or 0,
        "panel": True,
    }
    spec = load_spec(written, assignments, name, place="select")
    if spec.cells[0].settings.dataset.split:  # the user's test set must stay out of the panel
        spec = load_spec(written | {"estimator": "holdout"}, assignments, name, place="select")
    # Other groups or another size are another experiment, and get a folder of their own.
    told = {f"dataset.{key}": value for key, value in reading.items() if key != "labels"}
    spec = replace(spec, overrides=told | ({"n_genes": genes} if genes else {}) | spec.overrides)

    cell = spec.cells[0].settings.model_dump(exclude_none=True)
    for key in ("path", "labels", "green"):
        value = cell["dataset"].get(key, "")
        if names_a_file(value):
            cell["dataset"][key] = str(Path(value).absolute())
    saved = spec.outputs.model_dump(exclude_defaults=True) | cell
    return spec, yaml.safe_dump(saved, sort_keys=False, allow_unicode=True).encode()
