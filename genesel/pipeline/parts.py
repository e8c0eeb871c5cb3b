"""A model's parts as plain JSON values, and back. A file can name only the parts listed here."""

from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import cache, cached_property
from importlib import import_module
from typing import Any, get_type_hints

import numpy as np
from pydantic import TypeAdapter

from genesel.core.errors import InputError
from genesel.core.training import Training
from genesel.kernels.arrays import Floats, Ints, Mask
from genesel.methods import registry
from genesel.methods.predictors.contract import Fitted
from genesel.settings.classifiers import Classifier
from genesel.settings.own import REGISTERED

# By module. Stored models name these parts and their fields, so a change takes a migration.
_PARTS = {
    "core.covariates": "Covariate",
    "core.outcome": "Survival Values",
    "methods.predictors.c45.tree": "Tree",
    "methods.predictors.linear": "LinearModel",
    "methods.predictors.lasso": "LassoModel",
    "methods.predictors.logistic": "LogisticModel",
    "methods.predictors.straightening": "Straightening",
    "methods.predictors.weighted_sum": "WeightedSum",
    "methods.preprocessing.cells": "PanelShare",
    "methods.preprocessing.chain": "Chain",
    "methods.preprocessing.counts": "PerMillion",
    "methods.preprocessing.reference": "Relative",
    "methods.preprocessing.levelling": "LogsWhereLinear WithinSample",
    "methods.preprocessing.steps": "Clipping Filling Logarithm Standardizing",
    "pipeline.calibration": "ClassDecision",
    "pipeline.forecasts": "RiskForecast ValueForecast",
    "pipeline.cells": "CellCheck CellMarks",
    "pipeline.fingerprints": "Fingerprints",
    "pipeline.model": "Model",
    "pipeline.parts": "Refitted",
    "pipeline.placing.memory": "Memory GeneSet Limits",
    "pipeline.placing.grades": "Tail",
    "pipeline.placing.likeness": "Likeness",
    "pipeline.placing.placement": "Placement",
    "pipeline.placing.range_check": "RangeCheck",
}
_MODULE_OF = {name: module for module, names in _PARTS.items() for name in names.split()}
_DTYPES: dict[Any, Any] = {Floats: np.float64, Ints: np.int64, Mask: np.bool_}


@dataclass(frozen=True, eq=False)
class Refitted:
    """A classifier that is no listed part is stored as what it was fitted on."""

    settings: dict[str, Any]
    X: Floats
    y: Ints
    groups: Ints
    seed: int
    outcome: Any = None  # unless it is the classes in y

    @cached_property
    def _fitted(self) -> Fitted:
        name = self.settings["name"]
        if "digest" in self.settings and name not in REGISTERED["name"]:
            raise InputError(
                f"The model's classifier, {name}, is not one of genesel's. Register it as for"
                " training: with --plugin FILE, or with genesel.register in Python."
            )
        settings: Classifier = TypeAdapter(Classifier).validate_python(self.settings)
        data = Training.of_classes(self.X, self.y, self.groups)
        return registry.fit(
            replace(data, outcome=self.outcome or data.outcome), settings, self.seed
        )

    def scores(self, X: Floats) -> Floats:
        return self._fitted.scores(X)


def is_listed(part: object) -> bool:
    return type(part).__module__ == f"genesel.{_MODULE_OF.get(type(part).__name__)}"


def to_plain(value: Any) -> Any:
    if is_dataclass(value):
        own = {field.name: to_plain(getattr(value, field.name)) for field in fields(value)}
        return {"part": type(value).__name__, **own}
    if isinstance(value, np.ndarray) and not value.size and value.ndim > 1:
        return {"shape": list(value.shape)}
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return [to_plain(each) for each in value] if isinstance(value, tuple | list) else value


def from_plain(plain: Any, hint: Any = None) -> Any:
    """Raises ValueError, TypeError or KeyError where it is not what `to_plain` gives."""
    if dtype := _array_type(hint, plain):
        if isinstance(plain, dict):
            return np.empty(plain["shape"], dtype)
        if (array := np.array(plain)).dtype.kind not in "bif" or not array.ndim:
            raise ValueError("not an array of numbers")
        return array.astype(dtype)
    if isinstance(plain, dict) and "part" in plain:
        part, hints = _part(plain["part"])
        return part(**{k: from_plain(v, hints[k]) for k, v in plain.items() if k != "part"})
    return tuple(map(from_plain, plain)) if isinstance(plain, list) else plain


def with_genes(plain: Any, change: Callable[[Any], Any]) -> Any:
    """The same, with each entry of each field `genes` changed: from columns to names, or back."""
    if isinstance(plain, dict) and "part" in plain:
        return {
            key: list(map(change, value)) if key == "genes" else with_genes(value, change)
            for key, value in plain.items()
        }
    holds_parts = isinstance(plain, list) and plain and isinstance(plain[0], dict)
    return [with_genes(each, change) for each in plain] if holds_parts else plain


def _array_type(hint: Any, plain: Any) -> Any:
    for array, dtype in _DTYPES.items():
        if hint == array or (plain is not None and hint == array | None):
            return dtype
    return None


@cache
def _part(name: str) -> tuple[type, dict[str, Any]]:
    part = getattr(import_module(f"genesel.{_MODULE_OF[name]}"), name)
    return part, get_type_hints(part)
