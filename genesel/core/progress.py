"""Lets a long task say how far it has come, to whoever shows a run's progress."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

_listeners: list[Callable[[str], None]] = []


def tell(stage: str) -> None:
    for listener in tuple(_listeners):
        listener(stage)


@contextmanager
def heard_by(listener: Callable[[str], None]) -> Iterator[None]:
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)
