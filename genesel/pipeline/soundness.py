"""Whether a model's parts fit together. A checksum only shows that a file is as it was written."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass, replace
from typing import Any

import numpy as np

from genesel.pipeline.calibration import ClassDecision
from genesel.pipeline.model import Model

# The axes of each part's arrays. An axis has one length within a part; those in capitals have
# the model's.
_AXES = {
    "ClassDecision": {"classes": "OUTPUTS"},
    "Filling": {"values": "PANEL"},
    "GeneSet": {"genes": "g", "offsets": "cohorts g", "drift": "g"},
    "LassoModel": {
        "weights": "PANEL OUTPUTS",
        "covariate_weights": "TERMS OUTPUTS",
        "intercepts": "OUTPUTS",
    },
    "Likeness": {"means": "strata g", "spreads": "g", "factors": "factors g"},
    "LogisticModel": {
        "knots": "PANEL knots",
        "heights": "PANEL knots",
        "coefficients": "INPUTS OUTPUTS",
        "intercepts": "OUTPUTS",
        "present": "OUTPUTS",
    },
    "PerMillion": {"genes": "g", "shares": "g"},
    "Placement": {"stand_ins": "PANEL each", "floors": "two PANEL"},
    "RangeCheck": {"low": "PANEL", "high": "PANEL"},
    "Refitted": {"X": "rows PANEL", "y": "rows", "groups": "rows"},
    "Relative": {"genes": "g", "levels": "g", "squares": "PANEL"},
    "Standardizing": {"mean": "PANEL", "sd": "PANEL"},
    "Straightening": dict.fromkeys(("low", "high", "logged", "offsets"), "g"),
    "Tree": dict.fromkeys(("gene", "threshold", "left", "right"), "n") | {"counts": "n OUTPUTS"},
    "WeightedSum": {"weights": "INPUTS"},
    "WithinSample": {"genes": "g", "levels": "g"},
}


def check_model(model: Model, n_classes: int, n_terms: int) -> None:
    """Raises ValueError where predicting would never end, or read beyond an array."""
    n_genes, n_outputs = len(model.panel), 1
    require(len(set(model.panel.tolist())) == n_genes)
    if isinstance(decision := model.decision, ClassDecision):
        n_outputs = len(decision.classes)
        require(decision.n_classes == n_classes and set(decision.classes) <= set(range(n_classes)))
    else:
        require(not n_classes)
    known = {"PANEL": n_genes, "TERMS": n_terms, "INPUTS": n_genes + n_terms, "OUTPUTS": n_outputs}
    require((model.covariates is None) == (n_terms == 0))
    if model.covariates is not None:
        _check_axes(model.covariates, _AXES["Standardizing"], {"PANEL": n_terms})
    for part in _parts(replace(model, covariates=None)):
        name = type(part).__name__
        _check_axes(part, _AXES.get(name, {}), dict(known))
        if name == "Tree":
            _check_tree(part, n_genes)
        if name == "Refitted":
            require(set(part.y) == set(range(n_outputs)) and part.groups.min() >= 0)


def require(holds: object) -> None:
    if not holds:
        raise ValueError("a damaged model")


def _parts(value: Any) -> Iterator[Any]:
    if is_dataclass(value):
        yield value
        value = tuple(getattr(value, field.name) for field in fields(value))
    for each in value if isinstance(value, tuple) else ():
        yield from _parts(each)


def _check_axes(part: Any, arrays: dict[str, str], lengths: dict[str, int]) -> None:
    for field, axes in arrays.items():
        array = getattr(part, field)
        require(not np.isnan(array).any())
        for axis, length in zip(axes.split(), array.shape, strict=True):
            require(lengths.setdefault(axis, length) == length)


def _check_tree(tree: Any, n_genes: int) -> None:
    """Children follow their parents, so there is no cycle."""
    nodes = np.arange(len(tree.gene))
    require(-1 <= tree.gene.min() <= tree.gene.max() < n_genes and tree.counts.any(axis=1).all())
    for children in (tree.left, tree.right):
        require(((tree.gene == -1) | (nodes < children) & (children < len(nodes))).all())
