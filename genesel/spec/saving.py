"""A spec as a run's folder keeps it: with no absolute path, so that the project can be moved."""

import os
import re
from pathlib import Path
from typing import Any

import yaml

from genesel.spec.loading import Spec
from genesel.spec.paths import names_a_file, paths_in, with_paths


def spec_file(spec: Spec, folder: Path) -> bytes:
    """The text that gives the same spec of one cell when it is read from that folder."""
    cell = spec.cells[0].settings.model_dump(exclude_none=True)
    cell["dataset"] = with_paths(
        cell["dataset"], lambda _, text: _seen_from(folder, text) if names_a_file(text) else text
    )
    outputs = spec.outputs.model_dump(exclude_defaults=True)
    if spec.outputs.published:
        outputs["published"] = _seen_from(folder, spec.outputs.published)
    return yaml.safe_dump(outputs | cell, sort_keys=False, allow_unicode=True).encode()


def _seen_from(folder: Path, text: str) -> str:
    """Through a link as it was written, unless the real place is nearer or `..` forbids that."""
    places = [os.path.realpath(text)]
    if os.path.realpath(written := os.path.abspath(text)) == places[0]:  # noqa: PTH100
        places.insert(0, written)
    ways = [Path(os.path.relpath(place, folder.resolve())) for place in places]
    return min(ways, key=lambda way: way.parts.count("..")).as_posix()


def without_absolute_paths(record: Any, spec: Spec) -> Any:
    """A record about the spec, with its files named from the working folder, or by name alone."""
    texts = {spec.outputs.published or ""}
    texts.update(text for cell in spec.cells for text in paths_in(cell.resolved["dataset"]))
    absolute = sorted(filter(os.path.isabs, texts), key=len, reverse=True)
    pattern = re.compile("|".join(map(re.escape, absolute)))

    def shortened(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: shortened(item) for key, item in value.items()}
        if isinstance(value, list):
            return [shortened(item) for item in value]
        return (
            pattern.sub(lambda found: _short(found[0]), value) if isinstance(value, str) else value
        )

    return shortened(record) if absolute else record


def _short(text: str) -> str:
    path = Path(text)
    return path.relative_to(Path.cwd()).as_posix() if path.is_relative_to(Path.cwd()) else path.name
