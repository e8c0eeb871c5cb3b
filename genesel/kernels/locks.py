"""A lock between processes that never outlives its holder, on any file system."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any
from uuid import uuid4

from filelock import FileLock, Timeout

BEAT_SECONDS = 0.5
_MISSED_BEATS = 10  # after which the holder counts as dead


def locked(path: Path, wait: bool) -> AbstractContextManager[Any]:
    """Entering it raises `Timeout` if another process holds it, unless that is waited for."""
    if _has_flock(path.parent):
        return FileLock(path, blocking=wait)
    return _beating(path.with_name(f"{path.name}.beat"), wait)


@cache
def _has_flock(folder: Path) -> bool:
    """Lustre and NFS may be mounted without it."""
    if sys.platform == "win32":
        return True
    import fcntl

    with TemporaryFile(dir=folder, prefix=".") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX)
        except OSError:
            return False
    return True


@contextmanager
def _beating(path: Path, wait: bool) -> Iterator[None]:
    """A file that its holder keeps rewriting. No two machines' clocks are compared."""
    while not _created(path):
        if _is_alive(path) and not wait:
            raise Timeout(str(path))
    done = threading.Event()

    def beat() -> None:
        while not done.wait(BEAT_SECONDS):
            with suppress(OSError), path.open("r+") as file:
                file.write(uuid4().hex)

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        done.set()
        path.unlink(missing_ok=True)


def _created(path: Path) -> bool:
    try:
        with path.open("x") as file:
            file.write(uuid4().hex)
    except FileExistsError:
        return False
    return True


def _is_alive(path: Path) -> bool:
    """Watches for a beat. The file of a dead holder is removed."""
    with suppress(FileNotFoundError):
        first = path.read_bytes()
        for _ in range(10 * _MISSED_BEATS):
            time.sleep(BEAT_SECONDS / 10)
            if path.read_bytes() != first:
                return True
        path.unlink()
    return False
