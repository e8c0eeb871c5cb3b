"""Where compiled kernels are kept, so that none is ever stale or damaged."""

import hashlib
import os
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import cache
from pathlib import Path

import platformdirs

from genesel.kernels.locks import locked

MOST_FOLDERS = 200  # a module has one for each version of its code; the package fills about 30

_PACKAGE = Path(__file__).parents[1]
_IMPORT = re.compile(rb"\nfrom genesel\.([\w.]+) import (\([^)]*\)|.*)")
_checked: set[Path] = set()
_in_use: list[Path] = []  # compiling a kernel compiles those that it calls


@cache
def root() -> Path | None:
    """None if it cannot be written."""
    place = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("genesel"))
    try:
        place.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return place if os.access(place, os.W_OK) else None


@cache
def folder_for(module: Path) -> Path | None:
    """Named after all the code that the module's kernels can read: numba only watches one file."""
    digest = hashlib.sha256(b"".join(map(_text, sources(module)))).hexdigest()[:16]
    return (place := root()) and place / f"kernels-{digest}"


def sources(module: Path) -> list[Path]:
    """The module, and those of the package that it imports, directly or not."""
    files = [module]
    for known in files:
        files += [new for new in _imports(known) if new not in files]
    return files


_text = cache(Path.read_bytes)


@cache
def _imports(file: Path) -> list[Path]:
    found = []
    for dotted, names in _IMPORT.findall(_text(file)):
        module = _file_of(dotted)
        found.append(module)
        if module and module.name == "__init__.py":  # its names may be modules too
            found += [_file_of(dotted + b"." + name) for name in re.findall(rb"\w+", names)]
    return list(filter(None, dict.fromkeys(found)))


@cache
def _file_of(dotted: bytes) -> Path | None:
    place = _PACKAGE.joinpath(*dotted.decode().split("."))
    return next(filter(Path.is_file, (place.with_suffix(".py"), place / "__init__.py")), None)


@contextmanager
def using(folder: Path) -> Iterator[None]:
    """While numba loads or saves there, in one thread. Processes take turns, and compile once."""
    with nullcontext() if _in_use else locked(folder.parent / "lock", wait=True):
        if folder not in _checked:
            _checked.add(folder)
            _drop_if_damaged(folder)
        _in_use.append(folder)
        try:
            yield
        finally:
            _in_use.pop()


def seal(folder: Path) -> None:
    """After numba has saved a kernel. It keeps no checksum, and would run damaged code."""
    with suppress(OSError):  # unsealed, it is compiled again
        (folder / "checksum").write_bytes(_checksum(folder))
        by_use = sorted(folder.parent.glob("kernels-*"), key=os.path.getmtime)
        for unused in by_use[:-MOST_FOLDERS]:
            shutil.rmtree(unused)


def _drop_if_damaged(folder: Path) -> None:
    with suppress(OSError):
        os.utime(folder)
        if (folder / "checksum").read_bytes() == _checksum(folder):
            return
    for file in _saved(folder):
        file.unlink(missing_ok=True)


def _saved(folder: Path) -> list[Path]:
    return sorted(folder.glob("*/*.nb[ic]"))


def _checksum(folder: Path) -> bytes:
    return b" ".join(b"%08x" % zlib.crc32(file.read_bytes()) for file in _saved(folder))
