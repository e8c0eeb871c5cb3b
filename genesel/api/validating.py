"""A locked model, set against the known outcomes of another table."""

import hashlib
import logging
import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from genesel.api.models import Answers, SavedModel, load_model, mode_of
from genesel.core.covariates import coded
from genesel.core.errors import InputError
from genesel.core.outcome import Classes, Outcome
from genesel.core.positive import as_spelled_in, positive_class
from genesel.core.wording import amount, listing
from genesel.datasets.design import cohort_names, numbered_samples, recognised
from genesel.evaluation.classes import accuracy, balanced_accuracy
from genesel.evaluation.held_out import HeldOut, Question
from genesel.evaluation.validation import Validation
from genesel.pipeline.calibration import ClassDecision
from genesel.pipeline.model_file import NamedModel
from genesel.pipeline.pool import standardized

if TYPE_CHECKING:
    from genesel.report.page import Report

log = logging.getLogger(__name__)


def validate(
    model: SavedModel | str | os.PathLike[str],
    data: Any,
    *,
    out: str | os.PathLike[str] | None = None,
    alone: bool = False,
    together: bool = False,
    prevalence: float | None = None,
    **reading: Any,
) -> "Report":
    """`genesel validate`, with its options. Files are kept only if `out` names a folder."""
    from genesel.report.validation import validation_report

    model = model if isinstance(model, SavedModel) else load_model(model)
    if prevalence is not None:
        model = SavedModel(_at_prevalence(model.named, prevalence))
    answers = model.answers(data, mode_of(alone, together), reading)
    study = recognised(answers.study, reading.get("groups") != "none", find_cohorts=False)
    report = validation_report(_validation(model.named, answers._replace(study=study)))
    if out is not None:
        _write(Path(out), report.files)
    return report


def _write(folder: Path, files: dict[str, bytes]) -> None:
    """Only over what an earlier validation wrote, and nobody has changed since."""
    record = folder / "validation.sha256"
    ours = record.read_text("utf-8").splitlines() if record.is_file() else []
    for name in files:
        if (path := folder / name).exists() and _listed(name, path.read_bytes()) not in ours:
            raise InputError(f"{path} would be lost. Give another --out.")
    folder.mkdir(parents=True, exist_ok=True)
    for line in ours:
        stale = folder / Path(line.partition("  ")[2]).name
        if stale.is_file() and _listed(stale.name, stale.read_bytes()) == line:
            stale.unlink()
    record.write_text("".join(_listed(*file) + "\n" for file in files.items()), "utf-8")
    for name, content in files.items():
        (folder / name).write_bytes(content)


def _listed(name: str, content: bytes) -> str:
    return f"{hashlib.sha256(content).hexdigest()}  {name}"


def _at_prevalence(named: NamedModel, percent: float) -> NamedModel:
    decision = named.model.decision
    positive = positive_class(named.classes, named.settings.get("positive"))
    if positive is None or not isinstance(decision, ClassDecision) or len(decision.classes) < 2:
        raise InputError("prevalence: it takes a model of two classes.")
    if not 0 < percent < 100:
        raise InputError("prevalence: it is a percentage, above 0 and below 100.")
    model = replace(named.model, decision=decision.at_prevalence(positive, percent / 100))
    return replace(named, model=model, settings=named.settings | {"prevalence": percent})


def _validation(named: NamedModel, answers: Answers) -> Validation:
    study, predictions, trained_on = answers
    outcome = in_the_models_terms(named, study.outcome)
    if not outcome.known.any():
        raise InputError(f"{study.name}: no sample has a known outcome.")
    if trained_on.any():
        seen = (
            f"{amount(trained_on.sum(), 'sample')} ({listing(study.samples[trained_on].tolist())})"
        )
        if trained_on[outcome.known].all():
            raise InputError(f"{study.name}: the model was trained on all of these {seen}.")
        log.info("The model was trained on %s, so the figures leave them out.", seen)

    scores, predicted, flags, _ = predictions
    foreign = range(0)
    if isinstance(outcome, Classes):
        foreign = range(len(named.classes), len(outcome.names))
        scores = np.pad(scores, [(0, 0), (0, len(foreign))])
        predicted = predictions.trusted_classes
    samples, (groups, cohorts) = np.arange(len(flags)), numbered_samples(study)
    terms = standardized(named.model.covariates, coded(named.covariates, study.covariates))
    every = HeldOut(
        outcome, scores, predicted, samples, groups, cohorts, samples * 0, True, terms, foreign
    )
    question = Question.of(named.classes, named.settings)
    return Validation(named, study, predictions, trained_on, every, question, cohort_names(study))


def in_the_models_terms(named: NamedModel, outcome: Outcome | None) -> Outcome:
    """Classes are numbered as the model's, and any others after them."""
    if outcome is None or outcome.kind != named.outcome:
        option = {
            "classes": "--labels COLUMN or FILE:COLUMN",
            "survival": "--survival",
            "values": "--outcome",
        }
        raise InputError(f"This model is judged against {option[named.outcome]}.")
    if not isinstance(outcome, Classes):
        return outcome
    own = [as_spelled_in(named.classes, name) for name in outcome.names]
    names = tuple(dict.fromkeys([*named.classes, *own]))
    if unknown := names[len(named.classes) :]:
        message = f"The model knows {listing(named.classes, 10)}, but not {listing(unknown)}."
        if len(unknown) == len(own):
            raise InputError(message)
        log.info("%s Those samples count as errors.", message)
    codes = np.array([*map(names.index, own), -1])[outcome.codes]
    return replace(outcome, codes=codes, names=names)


def log_accuracy(named: NamedModel, answers: Answers, was_asked: bool) -> None:
    """For `predict`, if the table happens to have classes."""
    outcome = answers.study.outcome
    if not isinstance(outcome, Classes) or not outcome.known.any():
        return
    try:
        outcome = in_the_models_terms(named, outcome)
    except InputError:
        if was_asked and not named.covariates:  # else a file may have been given for those
            raise
        return
    scores, answered = answers.predictions.scores, answers.predictions.trusted_classes
    samples = np.arange(len(scores))
    every = HeldOut(outcome, scores, answered, samples, samples, None, samples * 0, locked=True)
    held = every[outcome.known]
    log.info(
        "Accuracy %.1f%% (%d of %d samples); balanced accuracy %.1f%%.",
        *(100 * accuracy(held).value, (held.predicted == held.codes).sum(), len(held)),
        100 * balanced_accuracy(held).value,
    )
    if n_seen := np.count_nonzero(answers.trained_on & outcome.known):
        log.info("That is too high: the model was trained on %d of these samples.", n_seen)
