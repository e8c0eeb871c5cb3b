"""A saved model applied to a file."""

import logging
from pathlib import Path
from typing import Any

import numpy as np

from genesel.datasets import describe, load_dataset
from genesel.errors import InputError
from genesel.saved_model import load_model
from genesel.validation import accuracies

log = logging.getLogger(__name__)


def predict_file(model_path: Path, source: str, **reading: Any) -> dict[str, np.ndarray]:
    """sample, predicted, and a probability for each class. Labels, if there are any, score it."""
    model = load_model(model_path)
    # The model, not the look of these samples, says whether counts are normalised.
    data = load_dataset(
        source,
        **reading,
        counts=False,
        need_labels=False,
        expected_genes=model.depth_genes or model.genes,
    )
    log.info("%s", describe(data))
    probabilities = model.probabilities(data)
    predicted = np.array(model.classes)[probabilities.argmax(axis=1)]
    if data.classes is not None and (data.classes != "").any():
        _score(data.classes, predicted, model.classes, must=reading.get("labels") is not None)
    columns = {
        f"p_{name}": shares for name, shares in zip(model.classes, probabilities.T, strict=True)
    }
    return {"sample": data.samples, "predicted": predicted, **columns}


def _score(labels: np.ndarray, predicted: np.ndarray, classes: list[str], must: bool) -> None:
    spelled = {name.casefold(): name for name in classes}
    known = labels != ""
    actual = np.array([spelled.get(label.casefold(), label) for label in labels[known].tolist()])
    if unknown := sorted(set(actual.tolist()) - set(classes)):
        message = (
            f"The model knows {', '.join(classes)}, but not the label {', '.join(unknown[:10])}."
        )
        if not np.isin(actual, classes).any():
            if must:
                raise InputError(message)
            return
        log.info("%s Those samples count as errors.", message)
    y, guessed = np.unique([actual, predicted[known]], return_inverse=True)[1].reshape(2, -1)
    plain, balanced = accuracies(y, guessed, np.zeros_like(y), 1)
    log.info(
        "Accuracy %.1f%% (%d of %d samples); balanced accuracy %.1f%%.",
        *(100 * plain[0], (y == guessed).sum(), len(y), 100 * balanced[0]),
    )
