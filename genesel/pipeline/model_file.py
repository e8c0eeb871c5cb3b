"""model.json: a fitted model as plain numbers."""

import json
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from genesel import __version__
from genesel.core.errors import InputError
from genesel.core.study import Study
from genesel.core.training import Training
from genesel.kernels.arrays import Floats
from genesel.methods import registry
from genesel.methods.predictors.contract import Fitted
from genesel.methods.preprocessing.steps import FittedStep
from genesel.pipeline.fitting import Model
from genesel.settings.classifiers import Classifier
from genesel.settings.preprocessing import Step

MODEL_FORMAT = 1

# The classifiers that are dataclasses of arrays, with the name of each class.
_PARAMETRIC = {"logistic": "LogisticModel", "c45": "Tree"}


def model_state(model: Model, settings: Classifier, seed: int) -> dict[str, Any]:
    """A parametric classifier gives its parameters; any other, what it was fitted on."""
    classifier: Any = model.classifier
    data = model.pool.data.columns(model.genes)
    state = {
        "classes": model.pool.classes.tolist(),
        "preprocess": [
            {"settings": step.settings.model_dump(), "learned": step.learned.tolist()}
            for step in (*model.steps, model.gap_filler)
        ],
        "classifier": settings.model_dump(),
        "range": [data.X.min(axis=0).tolist(), data.X.max(axis=0).tolist()],
    }
    if settings.name in _PARAMETRIC:
        arrays = {field.name: getattr(classifier, field.name) for field in fields(classifier)}
        return state | {"parameters": {name: _plain(array) for name, array in arrays.items()}}
    arrays = {"X": data.X, "y": data.y, "groups": data.groups}
    return state | {
        "training": {name: _plain(array) for name, array in arrays.items()},
        "seed": seed,
    }


def model_file(state: dict[str, Any], columns: list[int], data: Study, classes: list[str]) -> bytes:
    named = {
        "format_version": MODEL_FORMAT,
        "genesel": __version__,
        "genes": data.genes[columns].tolist(),
        **state,
        "classes": [classes[number] for number in state["classes"]],
    }
    if state["preprocess"][0]["settings"]["step"] == "log_cpm":
        named["note"] = (
            "Counts are normalised by the sum over depth_genes: predict needs the whole table."
        )
        named["depth_genes"] = data.genes.tolist()
    return json.dumps(named, ensure_ascii=False).encode()


def restored_classifier(state: dict[str, Any]) -> Fitted:
    settings: Classifier = TypeAdapter(Classifier).validate_python(state["classifier"])
    if "parameters" in state:
        arrays = {name: _array(plain) for name, plain in state["parameters"].items()}
        return getattr(registry.module(settings), _PARAMETRIC[settings.name])(**arrays)
    X, y, groups = (_array(state["training"][name]) for name in ("X", "y", "groups"))
    return registry.fit(
        Training.of_classes(X, y, groups, len(state["classes"])), settings, state["seed"]
    )


def _plain(array: np.ndarray) -> dict[str, Any]:
    return {
        "whole": array.dtype.kind == "i",
        "shape": array.shape,
        "values": array.ravel().tolist(),
    }


def _array(plain: dict[str, Any]) -> np.ndarray:
    return np.array(plain["values"], np.int64 if plain["whole"] else np.float64).reshape(
        plain["shape"]
    )


@dataclass(frozen=True)
class SavedModel:
    genes: list[str]
    depth_genes: list[str]  # all genes of the training table, if counts are normalised by their sum
    classes: list[str]
    steps: list[FittedStep]
    classifier: Fitted
    range: Floats  # each gene's lowest and highest training value, after the steps


def load_model(path: Path) -> SavedModel:
    """From model.json, or from the folder that holds it."""
    path = path / "model.json" if path.is_dir() else path
    try:
        state = json.loads(path.read_bytes())
        if state["format_version"] > MODEL_FORMAT:
            raise InputError(f"{path}: written by a later genesel. Upgrade to open it.")
        genes, read_step = state["genes"], TypeAdapter(Step).validate_python
        steps = [
            FittedStep(read_step(step["settings"]), np.reshape(step["learned"], (-1, len(genes))))
            for step in state["preprocess"]
        ]
        return SavedModel(
            genes,
            state.get("depth_genes", []),
            state["classes"],
            steps,
            restored_classifier(state),
            np.reshape(state["range"], (2, len(genes))),
        )
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{path}: cannot read the model: {error.strerror}.") from None
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path}: not a whole model.json from `genesel select`.") from None
