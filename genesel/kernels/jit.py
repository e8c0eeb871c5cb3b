"""The one decorator for compiled code, and a cache that is never stale or torn."""

import hashlib
import logging
import os
import re
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
import platformdirs
from filelock import FileLock
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

log = logging.getLogger(__name__)


_PACKAGE = Path(__file__).parents[1]
_IMPORT = re.compile(rb"^from genesel\.([\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)


@cache
def _cache_root() -> Path | None:
    """None if it cannot be written."""
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("genesel"))
    try:
        root.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return root if os.access(root, os.W_OK) else None


@cache
def _imports(file: Path) -> list[Path]:
    modules = [
        _PACKAGE.joinpath(*module.decode().split("."), name.decode())
        for module, names in _IMPORT.findall(file.read_bytes())
        for name in (b"", *re.findall(rb"\w+", names))
    ]
    return [file for module in modules if (file := module.with_suffix(".py")).is_file()]


@cache
def _digest(file: Path) -> str:
    """Of a module and all that it imports: numba only watches a kernel's own file."""
    files = [file]
    for known in files:
        files += [new for new in dict.fromkeys(_imports(known)) if new not in files]
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:16]


@cache
def _cache_lock(process: int) -> AbstractContextManager[Any]:
    """Processes take turns, so that each kernel compiles once. A fork needs its own lock."""
    return FileLock(root / "lock") if (root := _cache_root()) else nullcontext()


def kernel(function: Function) -> Function:
    """Compile a function that Python calls: on first use, cached, and without the GIL."""
    users_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = (
        f"{_cache_root()}/kernels-{_digest(Path(function.__code__.co_filename))}"
    )
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    dispatcher = numba.njit(cache=bool(_cache_root()), **options)(function)
    numba.config.CACHE_DIR = users_folder
    compile_unlocked = dispatcher.compile

    def compile_locked(signature: Any) -> Any:
        with (
            global_compiler_lock,
            _cache_lock(os.getpid()),
            event.install_listener("numba:compile", _Notice()),
        ):
            return compile_unlocked(signature)

    dispatcher.compile = compile_locked
    return dispatcher


def inline(function: Function) -> Function:
    """Compile a small function into the kernels that call it. In Python it stays as it is.

    It counts no references, which would cost more than its work, so it cannot make or return
    an array. Use `kernel` for that.
    """
    return register_jitable(forceinline=True, error_model="numpy", _nrt=False)(function)


class _Notice(event.Listener):
    def on_start(self, _: event.Event) -> None:
        _announce_compiling()

    def on_end(self, _: event.Event) -> None:
        pass


@cache
def _announce_compiling() -> None:
    advice = "later runs reuse them" if _cache_root() else "set NUMBA_CACHE_DIR to keep them"
    log.info("Compiling the kernels that this run needs: some seconds; %s.", advice)
