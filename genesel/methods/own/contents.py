"""What a user's object consists of: its values, and all of the user's code that it can reach.

A pickle will not do as its digest: it holds paths, addresses and the order of sets.
"""

import hashlib
import inspect
import random
import site
import sys
import sysconfig
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

# `from random import shuffle` brings one along. Each call seeds them, so their state is no content.
GLOBAL_GENERATORS = {id(f.__self__): f.__self__ for f in (random.random, np.random.rand)}  # type: ignore[attr-defined]

_INSTALLED = (
    sysconfig.get_path("stdlib"),
    *site.getsitepackages(),
    site.getusersitepackages(),
    str(Path(__file__).parents[2]),
)
_ABOUT_A_CLASS = {"__dict__", "__weakref__", "__module__", "__firstlineno__", "__slotnames__"}


def is_installed_file(file: str) -> bool:
    """Workers are expected to have such code. Any other is sent to them."""
    return not file.endswith(".py") or any(map(Path(file).is_relative_to, _INSTALLED))


class Contents:
    def __init__(self, thing: Any):
        self.modules: set[ModuleType] = set()  # the user's own
        self._seen: dict[int, tuple[Any, str]] = {}  # holding an object keeps its id its own
        self.digest = self._digest(thing)

    def _digest(self, thing: Any) -> str:
        if isinstance(thing, str | bytes | int | float | complex | None):
            return repr(thing)
        if id(thing) in GLOBAL_GENERATORS:
            return type(thing).__name__
        if id(thing) not in self._seen:
            self._seen[id(thing)] = thing, "a cycle"
            parts = [self._digest(part) for part in self._parts(thing)]
            parts = sorted(parts) if isinstance(thing, set | frozenset) else parts
            text = repr((type(thing).__name__, parts))
            self._seen[id(thing)] = thing, hashlib.sha256(text.encode()).hexdigest()[:16]
        return self._seen[id(thing)][1]

    def _parts(self, thing: Any) -> Any:
        if isinstance(thing, list | tuple | set | frozenset):
            return thing
        if isinstance(thing, dict):
            return thing.items()
        if isinstance(thing, CodeType):
            return thing.co_code, thing.co_consts, thing.co_names
        if isinstance(thing, ModuleType | FunctionType | type):
            return self._parts_of_code(thing)
        if isinstance(thing, property):
            return thing.fget, thing.fset
        if isinstance(thing, cached_property):
            return [thing.func]
        if hasattr(thing, "__wrapped__"):  # a static method, or a cached or compiled function
            return [thing.__wrapped__]
        try:
            reduced = thing.__reduce_ex__(4)
        except TypeError:  # it keeps no state that a copy could have
            return [type(thing)]
        return [list(part) if isinstance(part, Iterator) else part for part in reduced]

    def _parts_of_code(self, code: Any) -> Any:
        module = code if isinstance(code, ModuleType) else sys.modules.get(code.__module__)
        if module and module.__name__ != "__main__":
            if is_installed_file(getattr(module, "__file__", None) or ""):
                package = sys.modules.get(module.__name__.partition(".")[0])
                version = str(getattr(package, "__version__", ""))
                return module.__name__, code.__name__, version
            self.modules.add(module)
        if isinstance(code, FunctionType):
            used = {name: code.__globals__.get(name) for name in _names(code.__code__)}
            enclosed = inspect.getclosurevars(code).nonlocals
            return code.__code__, code.__defaults__, code.__kwdefaults__, enclosed, used
        members = {
            name: member
            for name, member in vars(code).items()
            if name not in _ABOUT_A_CLASS and (isinstance(code, type) or name[:2] != "__")
        }
        return getattr(code, "__bases__", None), members


def _names(code: CodeType) -> list[str]:
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return [*code.co_names, *(name for nested in inner for name in _names(nested))]
