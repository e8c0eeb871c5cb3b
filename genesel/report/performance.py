"""How well a panel predicts, as the pages of `select` and `validate` both show it."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from genesel.core.outcome import Classes
from genesel.evaluation.confounding import association
from genesel.evaluation.metrics import (
    ALL,
    COVARIATES,
    PANEL,
    WITHIN,
    Assessment,
    Row,
    main_metric,
    measures,
)
from genesel.report import panel_figures
from genesel.report.kinds.contract import kind_of
from genesel.report.page import Section, filled_columns
from genesel.report.spelling import sentence_case, spelled

MODELS = {
    PANEL: "this way of choosing a panel",
    "lasso": "a lasso tuned inside each split",
    "all_genes": "a ridge model of all genes",
}
_MOST_DRAWN_COHORTS = 60
_BELOW_CHANCE = "An AUC, C or r below chance counts as chance in it."


def metrics_table(assessment: Assessment) -> pd.DataFrame:
    return pd.DataFrame(assessment.rows, columns=Row._fields).round(6)


def result(assessment: Assessment) -> str:
    """The main figures, to follow a word such as `Held-out`."""
    kind, metric = kind_of(assessment.held.outcome), main_metric(assessment.held.outcome)
    known = [name for name in kind.HEADLINE if not np.isnan(assessment.figure(name).estimate)]
    figures = "; ".join(
        f"{kind.LABELS[name]} {spelled(name, assessment.figure(name), '95% interval ' * (n == 0))}"
        for n, name in enumerate(known)
    )
    text = f"{figures}.{_positive(assessment)}"
    if gain := spelled(metric, assessment.lead(metric, COVARIATES), sign="+"):
        text += f" Gain in {kind.LABELS[metric]} over the covariates alone: {gain}."
    return text


def performance_sections(
    assessment: Assessment,
    procedure: str,
    sizes: Mapping[str, float] = {},
    own_threshold: bool = False,
) -> Iterator[Section]:
    """`sizes` are the models' numbers of genes. Yardsticks lack a threshold of the panel's own."""
    held, labels = assessment.held, kind_of(assessment.held.outcome).LABELS
    rows = [(sentence_case(labels[m]), spelled(m, assessment.figure(m))) for m in labels]
    yield Section(
        "How well it predicts",
        procedure + _prevalence(assessment),
        pd.DataFrame([row for row in rows if row[1]], columns=["", "estimate (95% interval)"]),
    )
    if COVARIATES in assessment.models:
        yield _gain(assessment)
    if rivals := [name for name in assessment.models if name not in (PANEL, COVARIATES, WITHIN)]:
        yield _yardsticks(assessment, rivals, sizes, 1 if own_threshold else 2)
    if assessment.cohorts:
        yield _cohorts(assessment)
    yield from kind_of(held.outcome).sections(held, assessment.question)


def _positive(assessment: Assessment) -> str:
    outcome, positive = assessment.held.outcome, assessment.question.positive
    if positive is None or not isinstance(outcome, Classes):
        return ""
    return f" The positive class is {outcome.names[positive]}."


def _prevalence(assessment: Assessment) -> str:
    question = assessment.question
    if question.positive is None:
        return ""
    if question.prevalence is None:
        return " Predictive values are at this study's prevalence; --prevalence states another."
    return (
        " Predictive values, the Brier score, calibration and net benefit are at the stated"
        f" prevalence of {100 * question.prevalence:.4g}%."
    )


def _gain(assessment: Assessment) -> Section:
    outcome = assessment.held.outcome
    labels, compared = kind_of(outcome).LABELS, measures(outcome).COMPARED
    rows = [
        (
            sentence_case(labels[metric]),
            *(spelled(metric, assessment.figure(metric, model)) for model in (COVARIATES, PANEL)),
            spelled(metric, assessment.lead(metric, COVARIATES), sign="+"),
        )
        for metric in compared
    ]
    shown = assessment.lead(main_metric(outcome), COVARIATES).low > 0
    return Section(
        "What the genes add to the covariates",
        "Both models were tested on the same samples, so the gain's interval is paired. "
        f"{_BELOW_CHANCE} "
        + ("It lies above zero." if shown else "These samples do not show that the genes add."),
        pd.DataFrame(rows, columns=["", "covariates alone", "with the panel", "gain"]),
    )


def _yardsticks(
    assessment: Assessment, rivals: list[str], sizes: Mapping[str, float], n_metrics: int
) -> Section:
    outcome, models = assessment.held.outcome, [PANEL, *rivals]
    columns: list[list] = [
        ["", *(sentence_case(MODELS.get(model, model)) for model in models)],
        ["genes", *(round(sizes[model]) for model in models)],
    ]
    for metric in list(measures(outcome).COMPARED)[:n_metrics]:
        label = kind_of(outcome).LABELS[metric]
        columns += [
            [label, *(spelled(metric, assessment.figure(metric, model)) for model in models)],
            [
                "panel's lead",
                *(spelled(metric, assessment.lead(metric, m), sign="+") for m in models),
            ],
        ]
    heads, *rows = zip(*columns, strict=True)
    return Section(
        "Beside the yardsticks",
        f"All were tested on the same samples, so the lead's interval is paired. {_BELOW_CHANCE}",
        pd.DataFrame(rows, columns=heads),
    )


def _cohorts(assessment: Assessment) -> Section:
    held, names = assessment.held, assessment.cohorts
    kind, metric = kind_of(held.outcome), main_metric(held.outcome)
    sizes = [round(own.weights.sum()) for _, own in held.by_cohort.values()]
    table = {"cohort": [*names, "mean"], "samples": [*sizes, sum(sizes)]} | {
        kind.LABELS[name]: [
            spelled(name, assessment.figure(name, cohort=cohort)) for cohort in (*names, ALL)
        ]
        for name in kind.HEADLINE
    }
    text = (
        "Every cohort counts alike in the mean, whose interval allows for their number and for"
        " how much they differ."
    )
    if isinstance(held.outcome, Classes):
        text += " Balanced accuracy first takes each class's mean over the cohorts that have it."
    if within := spelled(metric, assessment.figure(metric, WITHIN)):
        gap = spelled(metric, assessment.lead(metric, WITHIN), sign="+")
        text += (
            f" Where the model had learned from other samples of the same cohort,"
            f" {kind.LABELS[metric]} was {within}: a new cohort changes it by {gap}."
        )
    once = held[np.unique(held.samples, return_index=True)[1]]
    assert once.cohorts is not None
    text += (
        " Cohort and outcome go together with a Cramér's V of"
        f" {association(once.cohorts, once.outcome.strata).strength:.2f} (0 is not at all, and 1"
        " is wholly)."
    )
    figures = {name: assessment.figure(metric, cohort=name) for name in names}
    known = {name: figure for name, figure in figures.items() if not np.isnan(figure.estimate)}
    forest = None
    if 0 < len(known) <= _MOST_DRAWN_COHORTS:
        whole, chance = assessment.figure(metric), measures(held.outcome).CHANCE
        forest = "cohorts", panel_figures.forest(known, whole, kind.LABELS[metric], chance)
    return Section("Each cohort", text, filled_columns(pd.DataFrame(table)), forest)
