"""A saved model applied to a file."""

import logging
from pathlib import Path
from typing import Any

import numpy as np

from genesel.core.errors import InputError
from genesel.core.study import Study
from genesel.core.wording import amount, listing
from genesel.datasets.load import load_dataset
from genesel.evaluation.splits import accuracies
from genesel.kernels.arrays import Floats, Ints
from genesel.methods.preprocessing.steps import UnfitValue, apply_steps
from genesel.pipeline.model_file import SavedModel, load_model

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
    log.info("%s", data.describe())
    probabilities = model.classifier.scores(_panel_values(model, data))
    predicted = np.array(model.classes)[probabilities.argmax(axis=1)]
    if data.classes is not None and (data.classes != "").any():
        _score(data.classes, predicted, model.classes, must=reading.get("labels") is not None)
    columns = {
        f"p_{name}": shares for name, shares in zip(model.classes, probabilities.T, strict=True)
    }
    return {"sample": data.samples, "predicted": predicted, **columns}


def _panel_values(model: SavedModel, data: Study) -> Floats:
    """The panel's genes, found by name and prepared as in training."""
    _require(model.genes, data, "the panel")
    _require(model.depth_genes, data, "normalising counts, which takes the whole table")
    needed = model.depth_genes or model.genes
    table = data.values.take(_places(needed, data.genes.tolist()), axis=1)
    panel = _places(model.genes, needed)
    gaps = np.isnan(table[:, panel])
    for sample in data.samples[gaps.all(axis=1)][:1]:
        raise InputError(f"{data.name}: sample '{sample}' has no value for any gene of the panel.")
    for sample in data.samples[np.nansum(table, axis=1) == 0][: bool(model.depth_genes)]:
        raise InputError(f"{data.name}: sample '{sample}' has no counts at all.")
    try:
        X = apply_steps(model.steps, table, panel)
    except UnfitValue as unfit:
        raise unfit.named(data.name, data.samples, np.array(needed)) from None

    if gaps.any():
        genes = np.array(model.genes)[gaps.any(axis=0)].tolist()
        log.info("Gaps in these genes got the training median: %s.", listing(genes))
    outside = ((model.range[0] > X) | (model.range[1] < X)).sum(axis=1)
    if (strange := outside > np.maximum(1, (~gaps).sum(axis=1) / 2)).any():
        log.info(
            "In %s most panel genes lie outside their training range, so do not trust them: %s."
            " Is this table on the same scale as the training table?",
            *(amount(strange.sum(), "sample"), listing(data.samples[strange].tolist())),
        )
    return X


def _require(genes: list[str], data: Study, purpose: str) -> None:
    present = set(data.genes.tolist())
    if missing := [gene for gene in genes if gene not in present]:
        listed = ", ".join(missing[:30]) + (", ..." if len(missing) > 30 else "")
        raise InputError(
            f"{data.name} lacks {len(missing):,} of the {len(genes):,} genes for {purpose}:"
            f" {listed}."
        )


def _places(genes: list[str], among: list[str]) -> Ints:
    place_of = {gene: place for place, gene in enumerate(among)}
    return np.array([place_of[gene] for gene in genes])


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
