"""A model.json of format 1, as the present format has it."""

from typing import Any

import numpy as np

from genesel.pipeline.parts import to_plain
from genesel.pipeline.soundness import require


def from_format_1(old: dict[str, Any]) -> dict[str, Any]:
    """Raises ValueError, TypeError or LookupError if it is damaged: it has no checksum."""
    genes, classes = old["genes"], old["classes"]
    low, high = _numbers(old["range"], 2, len(genes)).tolist()
    model = {
        "part": "Model",
        "chain": {
            "part": "Chain",
            "genes": genes,
            "steps": [_step(step, old) for step in old["preprocess"]],
        },
        "covariates": None,
        "predictor": _predictor(old),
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


def _predictor(old: dict[str, Any]) -> dict[str, Any]:
    stored = old.get("parameters") or old["training"]
    plain = {name: to_plain(_numbers(a["values"], *a["shape"])) for name, a in stored.items()}
    if "training" in old:
        settings, seed = old["classifier"], int(old["seed"])
        return {"part": "Refitted", "settings": settings, "seed": seed, **plain}
    return {"part": "Tree" if old["classifier"]["name"] == "c45" else "LogisticModel", **plain}


def _numbers(values: list[Any], *shape: int) -> np.ndarray:
    array = np.array(values)
    require(array.dtype.kind in "if" and np.isfinite(array).all())
    return array.reshape(shape)
