"""A model.json of format 1, as the present format has it."""

from typing import Any

import numpy as np

from genesel.pipeline.parts import to_plain


def from_format_1(old: dict[str, Any]) -> dict[str, Any]:
    """Raises ValueError, TypeError or LookupError if it is damaged: it has no checksum."""
    genes, classes = old["genes"], old["classes"]
    _require(all(isinstance(name, str) for name in genes + classes))
    _require(len(set(genes)) == len(genes) > 0 and len(set(classes)) == len(classes))
    low, high = _numbers(old["range"], 2, len(genes)).tolist()
    model = {
        "part": "Model",
        "chain": {
            "part": "Chain",
            "genes": genes,
            "steps": [_step(step, old) for step in old["preprocess"]],
        },
        "covariates": None,
        "predictor": _predictor(old, len(genes), len(classes)),
        "decision": {
            "part": "ClassDecision",
            "classes": list(range(len(classes))),
            "n_classes": len(classes),
        },
        "placement": {"part": "RangeCheck", "low": low, "high": high},
    }
    return {
        "outcome": "classes",
        "classes": classes,
        "scale": "counts" if "depth_genes" in old else None,
        "covariates": [],
        "settings": {"classifier": old["classifier"]},
        "model": model,
        "trained_on": None,
        "symbols": {},
    }


def _step(step: dict[str, Any], old: dict[str, Any]) -> dict[str, Any]:
    settings, learned = step["settings"], _numbers(step["learned"], -1, len(old["genes"])).tolist()
    match settings["step"]:
        case "log_cpm":  # the genes' shares are not known, so none may be absent
            genes = old["depth_genes"]
            return {"part": "PerMillion", "genes": genes, "shares": [0] * len(genes)}
        case "clip":
            return {"part": "Clipping", "low": settings["low"], "high": settings["high"]}
        case "log2":
            return {"part": "Logarithm", "offset": float(settings["offset"])}
        case "standardize":
            return {"part": "Standardizing", "mean": learned[0], "sd": learned[1]}
    return {"part": "Filling", "values": learned[0]}


def _predictor(old: dict[str, Any], n_genes: int, n_classes: int) -> dict[str, Any]:
    stored = old.get("parameters") or old["training"]
    arrays = {name: _numbers(array["values"], *array["shape"]) for name, array in stored.items()}
    shapes = {name: array.shape for name, array in arrays.items()}
    plain = {name: to_plain(array) for name, array in arrays.items()}
    if "training" in old:
        rows = shapes["y"]
        _require(shapes["X"] == (*rows, n_genes) and shapes["groups"] == rows)
        _require(set(plain["y"]) == set(range(n_classes)) and min(plain["groups"]) >= 0)
        return {
            "part": "Refitted",
            "settings": old["classifier"],
            "seed": int(old["seed"]),
            **plain,
        }
    if old["classifier"]["name"] == "c45":
        gene, nodes = arrays["gene"], np.arange(len(arrays["gene"]))
        _require(shapes.pop("counts") == (len(nodes), n_classes) and gene.max() < n_genes)
        _require(set(shapes.values()) == {nodes.shape} and arrays["counts"].any(axis=1).all())
        for children in (arrays["left"], arrays["right"]):
            _require(((gene == -1) | (nodes < children) & (children < len(nodes))).all())
        return {"part": "Tree", **plain}
    _require(shapes["knots"] == shapes["heights"] == (n_genes, 9))
    _require(shapes["coefficients"] == (n_genes, n_classes))
    _require(shapes["intercepts"] == shapes["present"] == (n_classes,))
    return {"part": "LogisticModel", **plain}


def _numbers(values: list[Any], *shape: int) -> np.ndarray:
    array = np.array(values)
    _require(array.dtype.kind in "if" and np.isfinite(array).all())
    return array.reshape(shape)


def _require(holds: object) -> None:
    if not holds:
        raise ValueError("a damaged model")
