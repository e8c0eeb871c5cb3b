"""Lets a long task use the cores that its run leaves idle."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

import numpy as np

from genesel.kernels.arrays import Ints

Work = Callable[[Ints, int], None]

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


def share(work: Work, n_rows: int, n_columns: int) -> None:
    """Call `work(items, thread)` until a grid of items, numbered row by row, is done.

    This thread is number 0. Call after call, a thread keeps to the same columns as far as it can.
    """
    with _counting:
        n_extra = max(0, min(_idle, n_rows * n_columns - 1))
        _add_idle(-n_extra)
    try:
        items = np.arange(n_rows * n_columns)
        if n_extra:
            shares = np.array_split(items.reshape(n_rows, n_columns).T.ravel(), n_extra + 1)
            shares = [_shared_columns_last(own, n_rows, n_columns) for own in shares]
            _in_threads(work, [_ever_smaller_parts(own) for own in shares])
        else:
            work(items, 0)
    finally:
        _add_idle(n_extra)


def _add_idle(count: int) -> None:
    global _idle
    with _counting:
        _idle += count


def _shared_columns_last(items: Ints, n_rows: int, n_columns: int) -> Ints:
    """Otherwise row by row. So a thread that helps out at the end meets a column that it knows."""
    columns = items % n_columns
    return items[np.lexsort((items, np.bincount(columns)[columns] < n_rows))]


def _ever_smaller_parts(items: Ints) -> deque[Ints]:
    parts: deque[Ints] = deque()
    while len(items):
        size = 1 + len(items) // 3
        parts.append(items[:size])
        items = items[size:]
    return parts


def _in_threads(work: Work, shares: list[deque[Ints]]) -> None:
    """A thread that has done its share takes the others' last parts."""
    errors: list[BaseException] = []
    seconds = [0.0] * len(shares)

    def parts_for(thread: int) -> Iterator[Ints]:
        for take in shares[thread].popleft, *(other.pop for other in shares):
            with suppress(IndexError):
                while not errors:
                    yield take()

    def take_parts(thread: int) -> None:
        try:
            for part in parts_for(thread):
                work(part, thread)
        except BaseException as error:
            errors.append(error)
        seconds[thread] = time.thread_time()

    # Daemons, unlike an executor's threads, do not hold up the exit after Ctrl-C.
    threads = [
        threading.Thread(target=take_parts, args=[thread], daemon=True)
        for thread in range(1, len(shares))
    ]
    for thread in threads:
        thread.start()
    take_parts(0)
    for thread in threads:
        thread.join()
    _help.seconds += sum(seconds[1:])
    if errors:
        raise errors[0]
