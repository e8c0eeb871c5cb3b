"""What a page shows of predicted classes."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from genesel.core.outcome import Classes
from genesel.evaluation import classes, probabilities
from genesel.evaluation.held_out import HeldOut, Question
from genesel.evaluation.intervals import interval
from genesel.report.kinds import class_figures
from genesel.report.page import Section, filled_columns
from genesel.report.spelling import PROPER_NAMES, percent, spelled

LABELS = {
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced accuracy",
    "auc": PROPER_NAMES["auc"],
    "sensitivity": "sensitivity",
    "specificity": "specificity",
    "ppv": "positive predictive value",
    "npv": "negative predictive value",
    "brier": "Brier score",
    "calibration_intercept": "calibration intercept",
    "calibration_slope": "calibration slope",
}
HEADLINE = ("accuracy", "balanced_accuracy", "auc", "sensitivity", "specificity")
METHODS = ""
EFFECT = (
    "Hedges' g: how many standard deviations the positive class lies above the other or, with"
    " more classes, the most distinct class above the rest"
)
_MOST_IN_A_MATRIX = 16
_THRESHOLDS = np.arange(1, 100) / 100


def prediction_columns(held: HeldOut) -> dict[str, np.ndarray]:
    names = _names(held)
    labels = np.array([*names, ""], object)
    shares = {f"p_{name}": p for name, p in zip(names, held.scores.T.round(6), strict=True)}
    return {"class": labels[held.codes], "predicted": labels[held.predicted], **shares}


def sections(held: HeldOut, question: Question) -> Iterator[Section]:
    yield _each_class(held)
    yield _confusion(held)
    yield _roc(held, question)
    yield _calibration(held, question)
    if question.positive is not None:
        yield Section(
            "Decision curve",
            "The net benefit of acting when the probability reaches a threshold: true positives"
            " less false positives, which weigh as the threshold's odds. The panel is of use"
            " where its curve lies above both others.",
            figure=(
                "decision_curve",
                class_figures.decision_curve(
                    _THRESHOLDS, probabilities.net_benefit(held, question, _THRESHOLDS)
                ),
            ),
        )


def _names(held: HeldOut) -> tuple[str, ...]:
    assert isinstance(held.outcome, Classes)
    return held.outcome.names


def _each_class(held: HeldOut) -> Section:
    labels = range(len(names := _names(held)))
    table = {
        "class": names,
        "samples": np.bincount(held.codes, held.weights, len(names)).round().astype(int),
        "recall": [percent(interval(classes.recall(held, k), held)) for k in labels],
    }
    if len(names) > 2:
        aucs = (interval(classes.class_auc(held, k), held) for k in labels)
        table[LABELS["auc"]] = [spelled("auc", auc) for auc in aucs]
    pooling = " It is the mean over the cohorts, however few of the class each has." * bool(
        held.by_cohort
    )
    return Section(
        "Each class",
        f"Recall is the share of a class's samples that were recognised.{pooling} Balanced"
        " accuracy is the mean recall, so a large class cannot carry it.",
        filled_columns(pd.DataFrame(table)),
    )


def _confusion(held: HeldOut) -> Section:
    names, counts = _names(held), classes.confusion(held).round(1)
    calls = [*names, "no answer"][: len(names) + bool(counts[:, -1].any())]
    text = "" if held.locked else "Samples, as the mean of the times each was held out."
    if len(names) <= _MOST_IN_A_MATRIX:
        table = pd.DataFrame(counts[:, : len(calls)], columns=calls).map("{:.10g}".format)
        table.insert(0, "true \\ predicted", names, allow_duplicates=True)
        return Section("Confusion matrix", text, table)
    np.fill_diagonal(counts, 0)
    worst = np.argsort(-counts, axis=None, kind="stable")[: min(30, np.count_nonzero(counts))]
    rows = [
        (names[true], calls[called], f"{counts[true, called]:.10g}")
        for true, called in zip(*np.unravel_index(worst, counts.shape), strict=True)
    ]
    table = pd.DataFrame(rows, columns=["true", "predicted", "samples"])
    return Section("The commonest mistakes", *((text, table) if rows else ("There were none.",)))


def _roc(held: HeldOut, question: Question) -> Section:
    names, positive = _names(held), question.positive
    labels = np.unique(held.codes).tolist() if positive is None else [positive]
    curves = {names[label]: classes.roc(held, label) for label in labels}
    text = "Each class against the rest." if positive is None else "The dot is the threshold."
    if held.by_cohort:
        text += " A curve is the mean of the cohorts' curves."
    point = None
    if positive is not None:
        point = 1 - classes.recall(held, 1 - positive).value, classes.recall(held, positive).value
    return Section("ROC curve", text, figure=("roc", class_figures.roc_curves(curves, point)))


def _calibration(held: HeldOut, question: Question) -> Section:
    what = "the likeliest class" if question.positive is None else _names(held)[question.positive]
    curve = probabilities.calibration_curve(held, question)
    return Section(
        "Calibration",
        f"The predicted probability of {what}, against how often that was the truth. Points on"
        " the diagonal give an intercept of 0 and a slope of 1. A slope under 1 means that the"
        " model is too sure, and one over 1 that it is too modest.",
        figure=("calibration", class_figures.calibration(curve)),
    )
