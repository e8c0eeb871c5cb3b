"""A run's folder: whose it is, and writing to it without ever losing anything."""

import hashlib
import json
import logging
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from filelock import Timeout

from genesel.core.errors import InputError
from genesel.experiment.journal import holds_tasks
from genesel.experiment.versions import FORMAT_VERSION
from genesel.kernels.locks import locked

MANIFEST = "run.json"
JOURNAL = "journal.jsonl"
REPLACED = "replaced"
SAVED_SPEC = "spec.yaml"

_LOCK = ".lock"
_EXTENDING = ("trials", "permutations")  # more of these adds to a run

log = logging.getLogger(__name__)


def default_folder(name: str, overrides: dict[str, Any]) -> Path:
    """results/NAME or, with overrides, a folder inside it that only those overrides lead to."""
    told = ",".join(
        f"{key}={value}" for key, value in sorted(overrides.items()) if key not in _EXTENDING
    )
    readable = re.sub(
        r"[^A-Za-z0-9_.,=+-]+", "_", told.replace(", ", "+").replace("'", "")
    ).lower()[:80]
    if readable != told:
        readable += "-" + hashlib.sha256(told.encode()).hexdigest()[:8]
    return Path("results", name, readable)


def read_manifest(folder: Path) -> dict[str, Any] | None:
    """The folder's run.json, or None if it has none of ours."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except (FileNotFoundError, ValueError):
        return None
    match manifest:
        case {"format_version": int(version)} if version > FORMAT_VERSION:
            raise InputError(f"{folder}: written by a later genesel. Upgrade to open it.")
        case {"format_version": int(), "cells": list(cells), "files": list(files)}:
            keys = [cell.get("key") if isinstance(cell, dict) else None for cell in cells]
            return manifest if all(isinstance(name, str) for name in keys + files) else None
    return None


@contextmanager
def claimed(folder: Path, manifest: dict[str, Any], is_default: bool) -> Iterator[None]:
    """Hold the folder for this run, which may continue the one that is there."""
    lock = ExitStack()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        _refuse_foreign_files(folder)
        lock.enter_context(locked(folder / _LOCK, wait=False))
    except Timeout:
        raise InputError(
            f"{folder}: another run is writing there. Wait for it, or use another --out."
        ) from None
    except (FileExistsError, FileNotFoundError, NotADirectoryError, PermissionError) as error:
        raise InputError(f"{folder}: cannot be a run's folder: {error.strerror}.") from None
    with lock:
        earlier = read_manifest(folder)
        if not earlier and (folder / MANIFEST).exists():
            _set_aside(folder, [MANIFEST], f"a damaged {MANIFEST}")
        if earlier and not _keys(earlier) <= _keys(manifest):
            if not is_default:
                raise InputError(
                    f"{folder} holds another experiment (other data, settings or version of"
                    " genesel), and is left as it is. Use another --out."
                )
            names = [*earlier["files"], JOURNAL, MANIFEST]
            _set_aside(folder, names, "a run with other data, settings or code")
            earlier = None
        files = earlier["files"] if earlier else []
        _replace_all(folder, {MANIFEST: _json(manifest | {"complete": False, "files": files})})
        yield


def publish(folder: Path, files: dict[str, bytes], manifest: dict[str, Any]) -> None:
    """Put the results in place of earlier ones. The manifest comes last and vouches for them."""
    earlier = read_manifest(folder) or {"files": []}
    in_the_way = [
        name for name in files if name not in earlier["files"] and (folder / name).exists()
    ]
    if in_the_way:
        _set_aside(folder, in_the_way, f"{in_the_way[0]}, which {MANIFEST} did not list")
    _replace_all(
        folder, files | {MANIFEST: _json(manifest | {"complete": True, "files": list(files)})}
    )
    for name in set(earlier["files"]) - set(files):
        if name != SAVED_SPEC:
            (folder / Path(name).name).unlink(missing_ok=True)


def _keys(manifest: dict[str, Any]) -> set[str]:
    return {cell["key"] for cell in manifest["cells"]}


def _refuse_foreign_files(folder: Path) -> None:
    entries = sorted(folder.iterdir())  # before the manifest, which another run may be writing
    if read_manifest(folder) is None and not holds_tasks(folder / JOURNAL):
        for entry in entries:
            is_inner_run = entry.is_dir() and ("=" in entry.name or entry.name == REPLACED)
            if not entry.name.startswith(".") and not is_inner_run:
                raise InputError(
                    f"{folder} holds other files, such as {entry.name}. Use an empty --out."
                )


def _set_aside(folder: Path, names: list[str], what: str) -> None:
    place = next(path for n in count(1) if not (path := folder / REPLACED / str(n)).exists())
    place.mkdir(parents=True)
    for name in (Path(name).name for name in names):
        if (folder / name).exists():
            (folder / name).rename(place / name)
    log.info("%s held %s. It is now in %s.", folder, what, place)


def _replace_all(folder: Path, files: dict[str, bytes]) -> None:
    """Draft every file before any is put in place, so that a full disk changes nothing."""
    drafts = {name: folder / f".{name}.part" for name in files}
    try:
        for name, draft in drafts.items():
            draft.write_bytes(files[name])
        for name, draft in drafts.items():
            draft.replace(folder / name)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)


def _json(manifest: dict[str, Any]) -> bytes:
    # A file's name need not be UTF-8. Its other bytes become JSON's escapes.
    return json.dumps(manifest, indent=1, ensure_ascii=False).encode(errors="backslashreplace")
