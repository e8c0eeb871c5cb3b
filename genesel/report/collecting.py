"""Several finished runs as one table."""

import csv
import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from genesel.core.errors import InputError
from genesel.experiment.folder import MANIFEST, REPLACED, read_manifest
from genesel.spec.axes import BARE_KEYS
from genesel.spec.loading import column_name, setting

log = logging.getLogger(__name__)


def finished_runs(roots: Sequence[Path]) -> dict[Path, dict[str, Any]]:
    """The manifest of every finished run under these folders."""
    runs, seen = {}, set()
    for root in roots:
        if not root.is_dir():
            raise InputError(f"{root}: no such folder.")
        for folder in sorted(path.parent for path in root.rglob(MANIFEST)):
            manifest = read_manifest(folder)
            if (
                not manifest
                or REPLACED in folder.relative_to(root).parts[:-1]
                or folder.resolve() in seen
            ):
                continue
            seen.add(folder.resolve())
            if manifest["complete"] and (folder / "summary.csv").is_file():
                runs[folder] = manifest
            else:
                log.info("%s is left out: it has not finished. Its command resumes it.", folder)
    if not runs:
        raise InputError(f"There is no finished run under {', '.join(map(str, roots))}.")
    return runs


def read_rows(path: Path) -> list[dict[str, str]]:
    """One of our own CSVs, with every value as it was written."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def collect(roots: Sequence[Path]) -> dict[str, list[Any]]:
    """A row per cell, with a column for each key that was varied, set, or differs between runs."""
    runs = finished_runs(roots)
    keys = _telling_keys(list(runs.values()))
    rows: list[dict[str, Any]] = []
    for folder, manifest in runs.items():
        cells = [cell for cell in manifest["cells"] if "error" not in cell]
        figures = read_rows(folder / "summary.csv")
        if len(figures) != len(cells):
            raise InputError(f"{folder}: summary.csv was edited. Its command writes it anew.")
        for cell, row in zip(cells, figures, strict=True):
            values = {
                column_name(key): cell["axes"].get(key, setting(cell["settings"], key))
                for key in keys
            }
            rows.append({"run": folder.as_posix(), "spec": manifest["name"], **values, **row})
    names = dict.fromkeys(name for row in rows for name in row)
    for section in names.keys() & BARE_KEYS:  # `classifier` says all that `classifier.name` does
        names.pop(f"{section}.{BARE_KEYS[section]}", None)
    return {name: [row.get(name) for row in rows] for name in names}


def _telling_keys(manifests: list[dict[str, Any]]) -> list[str]:
    cells = [cell["settings"] for manifest in manifests for cell in manifest["cells"]]
    named = [
        key
        for m in manifests
        for key in (*m["varied"], *m["overrides"])
        if key.partition(".")[0] not in m["outputs"]
    ]
    values: dict[str, set[str]] = {}
    for settings in cells:
        for key, value in _flat(settings):
            values.setdefault("dataset" if key == "dataset.path" else key, set()).add(repr(value))
    return list(dict.fromkeys([*named, *(key for key, seen in values.items() if len(seen) > 1)]))


def _flat(settings: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        yield from (
            _flat(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]
        )
