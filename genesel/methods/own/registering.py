"""Giving a user's classifier, selector or search function a name that specs can use."""

import hashlib
import inspect
import re
import runpy
import sys
import traceback
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from genesel.core.errors import InputError
from genesel.methods.own.contents import Contents
from genesel.methods.own.packing import packed, unpacked
from genesel.settings.base import ANY_OUTCOME, method_name, models_in
from genesel.settings.classifiers import Classifier
from genesel.settings.own import REGISTERED
from genesel.settings.searches import Search

_SECTIONS = {"algorithm": Search, "name": Classifier}


@dataclass(eq=False)
class Registered:
    name: str
    thing: Any
    outcome: str
    keys: frozenset[str]
    file_digest: str = ""  # of the plug-in file, if one registered it

    def digest(self) -> str:
        return Contents((self.thing, self.outcome, self.file_digest)).digest

    def __reduce__(self) -> Any:
        return _restored, (packed(vars(self)),)


def _restored(fields: bytes) -> Registered:
    return Registered(**unpacked(fields))


def register(name: str, method: Any, *, outcome: str | None = None) -> None:
    """Let specs name a method of your own.

    A scikit-learn classifier or regressor becomes a `classifier`. A scikit-learn feature selector,
    or a function of a `SearchProblem`, becomes a `search`. `outcome` is what the method is for:
    "classes", "survival" or "values". By default it is "values" for a regressor, else "classes".
    """
    if not isinstance(name, str) or not re.fullmatch(r"[^\W\d][\w-]*", name):
        raise InputError(f"register: {name!r:.60} cannot be a name. Use a word, such as my_search.")
    if outcome is not None and outcome not in ANY_OUTCOME:
        raise InputError(f"register: outcome is one of {', '.join(sorted(ANY_OUTCOME))}.")
    if isinstance(method, type):
        raise InputError(f"register: give {name} an instance, as in {method.__name__}().")
    if hasattr(method, "get_params"):
        roles, keys = _roles_of_estimator(method), list(method.get_params())
        outcome = outcome or _outcome_of_estimator(method)
    elif callable(method):
        roles, keys = ["algorithm"], list(inspect.signature(method).parameters)[1:]
    else:
        roles = []
    if not roles:
        raise InputError(
            f"register: {name} is a {type(method).__name__}, which is no scikit-learn classifier"
            " or feature selector, and no search function."
        )
    if any(name in map(method_name, models_in(_SECTIONS[role])) for role in roles):
        raise InputError(f"register: genesel has a method named {name}. Choose another name.")
    for role in roles:
        REGISTERED[role][name] = Registered(name, method, outcome or "classes", frozenset(keys))


def _roles_of_estimator(estimator: Any) -> list[str]:
    """Some have both, as RFE has."""
    selects = hasattr(last_step(estimator), "get_support")
    return ["algorithm"] * selects + ["name"] * hasattr(estimator, "predict")


def _outcome_of_estimator(estimator: Any) -> str:
    from sklearn.base import BaseEstimator, is_regressor

    # A selector around a regressor, such as a lasso, is often meant for classes.
    only_predicts = _roles_of_estimator(estimator) == ["name"]
    regresses = only_predicts and isinstance(estimator, BaseEstimator) and is_regressor(estimator)
    return "values" if regresses else "classes"


def last_step(estimator: Any) -> Any:
    """Of a pipeline; any other estimator is its own."""
    return estimator.steps[-1][1] if hasattr(estimator, "named_steps") else estimator


def run_plugin(file: Path) -> None:
    """Run a file that calls `register`. Like a script, it can import the modules beside it."""
    if not file.is_file():
        raise InputError(f"--plugin {file}: there is no such file.")
    before = _all_registered()
    sys.path.append(str(file.resolve().parent))
    try:
        runpy.run_path(str(file), run_name="genesel_plugin")
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(file)]
        place = f"{file}, line {lines[-1]}" if lines else file
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        raise InputError(f"{place}: {kind}{error}") from error
    digest = hashlib.sha256(file.read_bytes()).hexdigest()
    for plugin in _all_registered() - before:
        plugin.file_digest = digest


def _all_registered() -> set[Any]:
    return {plugin for plugins in REGISTERED.values() for plugin in plugins.values()}
