"""The decorators for compiled code."""

import functools
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import event
from numba.extending import is_jitted, register_jitable

from genesel.kernels import cache

try:
    from genesel.kernels.numba_private import COMPACT, UNCOUNTED, around_compiling
except (ImportError, AttributeError):  # the same results, more slowly, from an unguarded cache
    COMPACT, UNCOUNTED, around_compiling = {}, {}, lambda dispatcher, context: None

Function = TypeVar("Function", bound=Callable[..., Any])

log = logging.getLogger(__name__)


def kernel(function: Function, **options: Any) -> Function:
    """Compile a function that Python calls: on first use, cached, and without the GIL."""
    folder = cache.folder_for(Path(function.__code__.co_filename))
    users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    options |= {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    dispatcher = numba.njit(cache=bool(folder), **options)(function)
    numba.config.CACHE_DIR = users_folder
    if is_jitted(dispatcher):  # not under NUMBA_DISABLE_JIT
        around_compiling(dispatcher, functools.partial(_guarded, folder))
    return dispatcher


def inline(function: Function, **options: Any) -> Function:
    """Compile a small function into the kernels that call it. In Python it stays as it is.

    It counts no references, which would cost more than its work, so it cannot make or return
    an array. Use `kernel` for that.
    """
    return register_jitable(forceinline=True, error_model="numpy", **UNCOUNTED | options)(function)


def compact_kernel(function: Function) -> Function:
    """For code that LLVM should not unroll or vectorise. Like `inline`, it can make no array.

    Where loops are short or use vectors already, that makes them slower, and takes twice as long.
    """
    return kernel(function, **COMPACT)


def compact_inline(function: Function) -> Function:
    return inline(function, **COMPACT)


@contextmanager
def _guarded(folder: Path | None) -> Iterator[None]:
    compiling = _Compiling()
    with cache.using(folder) if folder else nullcontext():
        with event.install_listener("numba:compile", compiling):
            yield
        if folder and compiling.started:
            cache.seal(folder)


class _Compiling(event.Listener):
    started = False

    def on_start(self, _: event.Event) -> None:
        self.started = True
        _announce_compiling()

    def on_end(self, _: event.Event) -> None:
        pass


@functools.cache
def _announce_compiling() -> None:
    advice = "later runs reuse them" if cache.root() else "set NUMBA_CACHE_DIR to keep them"
    log.info("Compiling the kernels that this run needs: some seconds; %s.", advice)
