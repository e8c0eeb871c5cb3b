"""Sending a user's object to a worker, with the code that the worker could not import."""

import io
import pickle
from typing import Any

import cloudpickle

from genesel.methods.own.contents import GLOBAL_GENERATORS, Contents


class _Packer(cloudpickle.Pickler):
    """A global generator stands for the worker's own, which is the one that gets seeded."""

    def persistent_id(self, thing: Any) -> int | None:
        return list(GLOBAL_GENERATORS).index(id(thing)) if id(thing) in GLOBAL_GENERATORS else None


class _Unpacker(pickle.Unpickler):
    def persistent_load(self, number: int) -> Any:
        return list(GLOBAL_GENERATORS.values())[number]


def packed(thing: Any) -> bytes:
    for module in Contents(thing).modules:
        cloudpickle.register_pickle_by_value(module)
    file = io.BytesIO()
    _Packer(file).dump(thing)
    return file.getvalue()


def unpacked(pickled: bytes) -> Any:
    return _Unpacker(io.BytesIO(pickled)).load()
