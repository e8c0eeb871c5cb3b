"""The one decorator for compiled code, and a cache that is never stale or torn."""

import hashlib
import logging
import os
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


def _cache_folder() -> Path | None:
    """A folder for this version of the kernels, or None if it cannot be written.

    numba only watches a kernel's own file, so it would miss a change in one that it calls.
    """
    sources = (path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py")))
    digest = hashlib.sha256(
        b"".join(code for code in sources if b"numba" in code or b".kernels" in code)
    )
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("genesel")
    folder = Path(root, f"kernels-{digest.hexdigest()[:16]}")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return folder if os.access(folder, os.W_OK) else None


_FOLDER = _cache_folder()


@cache
def _cache_lock(process: int) -> AbstractContextManager[Any]:
    """Processes take turns, so that each kernel compiles once. A fork needs its own lock."""
    return FileLock(_FOLDER / "lock") if _FOLDER else nullcontext()


def kernel(function: Function) -> Function:
    """Compile a function that Python calls: on first use, cached, and without the GIL."""
    users_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(_FOLDER)
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    dispatcher = numba.njit(cache=bool(_FOLDER), **options)(function)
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
    advice = "later runs reuse them" if _FOLDER else "set NUMBA_CACHE_DIR to keep them"
    log.info("Compiling the kernels that this run needs: some seconds; %s.", advice)
