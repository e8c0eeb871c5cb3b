"""Lets a long task use the cores that its run leaves idle."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

_PARTS_PER_THREAD = 8

_counting = threading.RLock()
_idle = 0


class _Help(threading.local):
    seconds = 0.0  # of CPU time, that others have worked for this thread


_help = _Help()


def cpu_seconds() -> float:
    """This thread's clock, which counts the work that it has shared out."""
    return time.thread_time() + _help.seconds


@contextmanager
def allowed(n_cores: int) -> Iterator[None]:
    """Within it, this process may keep so many more cores busy."""
    _add_idle(n_cores)
    try:
        yield
    finally:
        _add_idle(-n_cores)


def occupied() -> AbstractContextManager[None]:
    return allowed(-1)


def share(work: Callable[[slice, int], None], n_items: int) -> None:
    """Call `work(items, thread)` until all items are done. This thread is number 0."""
    with _counting:
        n_extra = max(0, min(_idle, n_items - 1))
        _add_idle(-n_extra)
    try:
        if n_extra:
            _in_threads(work, n_items, n_extra + 1)
        else:
            work(slice(None), 0)
    finally:
        _add_idle(n_extra)


def _add_idle(count: int) -> None:
    global _idle
    with _counting:
        _idle += count


def _in_threads(work: Callable[[slice, int], None], n_items: int, n_threads: int) -> None:
    size = max(1, n_items // (n_threads * _PARTS_PER_THREAD))
    starts = iter(range(0, n_items, size))
    errors: list[BaseException] = []
    seconds = [0.0] * n_threads

    def take_parts(thread: int) -> None:
        try:
            while not errors and (start := next(starts, None)) is not None:
                work(slice(start, start + size), thread)
        except BaseException as error:
            errors.append(error)
        seconds[thread] = time.thread_time()

    # Daemons, unlike an executor's threads, do not hold up the exit after Ctrl-C.
    threads = [
        threading.Thread(target=take_parts, args=[thread], daemon=True)
        for thread in range(1, n_threads)
    ]
    for thread in threads:
        thread.start()
    take_parts(0)
    for thread in threads:
        thread.join()
    _help.seconds += sum(seconds[1:])
    if errors:
        raise errors[0]
