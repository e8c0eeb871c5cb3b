"""The files that a spec names."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

_FILE_KEYS = ("path", "more", "green", "gene_names", "target")  # or a name from the catalogue
_COLUMN_KEYS = ("labels", "survival", "outcome")  # COLUMN, FILE or FILE:COLUMN


def names_a_file(text: str) -> bool:
    """As FILE, as FILE:COLUMN, or as the folder of a sparse matrix."""
    is_file = any(map(os.path.isfile, (text, text.rpartition(":")[0])))
    return is_file or (os.path.isdir(text) and any(Path(text).glob("*.mtx*")))  # noqa: PTH112


def paths_in(dataset: dict[str, Any]) -> Iterator[str]:
    """Each text that may name a file."""
    for value in filter(None, map(dataset.get, (*_FILE_KEYS, *_COLUMN_KEYS))):
        yield from value if isinstance(value, list) else [value]


def with_paths(dataset: dict[str, Any], change: Callable[[str, str], str]) -> dict[str, Any]:
    """The section, with `change(key, text)` in place of each text that may name a file."""

    def changed(key: str, value: Any) -> Any:
        if isinstance(value, list):
            return [changed(key, item) for item in value]
        return change(key, value) if isinstance(value, str) else value

    keys = [key for key in (*_FILE_KEYS, *_COLUMN_KEYS) if key in dataset]
    return dataset | {key: changed(key, dataset[key]) for key in keys}


def found_from(folder: Path, key: str, text: str) -> str:
    """A name that is no file may be a catalogue's or a column's, so it stays."""
    path = folder / os.path.expanduser(text)  # noqa: PTH111 (Path's may raise)
    return str(path) if names_a_file(str(path)) or (key in _FILE_KEYS and path.suffix) else text


def gene_or_file(folder: Path, entry: Any) -> Any:
    """An entry of a list of genes, or its absolute path if it names a file."""
    if not isinstance(entry, str):
        return entry
    path = folder / os.path.expanduser(entry)  # noqa: PTH111
    is_file = path.suffix.lower() in (".txt", ".csv", ".tsv") or os.path.isfile(path)  # noqa: PTH113
    return str(path.absolute()) if is_file else entry
