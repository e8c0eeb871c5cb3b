"""Calling a user's method: the same seed gives the same result, and a failure names its place."""

import random
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from genesel.core.errors import InputError
from genesel.core.outcome import Classes, Outcome
from genesel.core.seeds import short_seed
from genesel.methods.own.contents import is_installed_file
from genesel.settings.own import Own

_global_generators = threading.RLock()


@contextmanager
def own_code(name: str, seed: int) -> Iterator[None]:
    """Much code draws from the global generators, so they are seeded too, and then put back."""
    with _global_generators:
        numpy_state, python_state = np.random.get_state(), random.getstate()
        np.random.seed(short_seed(seed))
        random.seed(seed)
        try:
            yield
        except (InputError, MemoryError):
            raise
        except Exception as error:
            raise InputError(f"{name}{_place(error)}: {type(error).__name__}: {error}") from error
        finally:
            np.random.set_state(numpy_state)
            random.setstate(python_state)


def _place(error: Exception) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not is_installed_file(frame.filename)]
    return f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""


def fitted_estimator(settings: Own, X: np.ndarray, outcome: Outcome, seed: int) -> Any:
    """A copy with the spec's parameters. A `random_state` that the user left open gets the seed."""
    from sklearn.base import clone

    estimator = clone(settings.plugin.thing)
    estimator.set_params(**settings.parameters)
    unseeded = [
        key
        for key, value in estimator.get_params().items()
        if key.rpartition("__")[2] == "random_state" and value is None
    ]
    estimator.set_params(**dict.fromkeys(unseeded, short_seed(seed)))
    estimator.fit(X.copy(), target(outcome))  # it may write to X, which other tasks share
    return estimator


def target(outcome: Outcome) -> np.ndarray:
    """Classes are numbered from 0 without a gap, as some libraries insist."""
    return outcome.narrowed().codes if isinstance(outcome, Classes) else outcome.as_array().copy()
