"""The report of `validate`: a locked model on an independent table."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from genesel.core.wording import amount
from genesel.evaluation.doubts import doubts
from genesel.evaluation.metrics import ALL, PANEL, Assessment, Row
from genesel.evaluation.validation import Validation
from genesel.pipeline.model_file import NamedModel
from genesel.report.kinds.contract import kind_of
from genesel.report.methods_text import (
    interval_methods,
    methods_file,
    methods_section,
    normalisation,
    outcome_in_words,
)
from genesel.report.model_sections import decision_rule
from genesel.report.page import Report, Section, filled_columns, with_files
from genesel.report.performance import metrics_table, performance_sections, result
from genesel.report.spelling import series

TRAINED_ON = "the model was trained on it"
_MOST_NAMED_GENES = 30


def validation_report(validation: Validation) -> Report:
    study, held = validation.study, validation.held
    assessment = Assessment({PANEL: held}, validation.question, validation.cohorts)
    metrics, samples = metrics_table(assessment), _samples(validation)
    methods = methods_section([*_methods(validation), *interval_methods(assessment)])
    rule = _rule(validation.model)
    sections = [
        *performance_sections(assessment, f"The model was fixed beforehand. {rule}"),
        Section("Each sample", table=filled_columns(samples)),
        methods,
        Section("Data and caveats", bullets=(study.describe(), *validation.predictions.notes)),
    ]
    report = Report(
        _headline(validation, assessment),
        metrics.loc[metrics["cohort"] == ALL, list(Row._fields[2:])].dropna(subset="estimate"),
        {"metrics": metrics, "predictions": samples},
        methods_file(methods),
        sections,
        tuple(doubts(study, held.samples, held.groups, assessment)),
    )
    return with_files(report, f"Validation on {study.name}", report.headline)


def _headline(validation: Validation, assessment: Assessment) -> str:
    held, genes = validation.held, amount(len(validation.model.panel), "gene")
    samples = amount(len(held), "sample")
    if len(assessment.cohorts) > 1:
        samples += f" (the mean of {len(assessment.cohorts)} cohorts)"
    text = f"A locked model of {genes}, on {samples}: {result(assessment)}"
    if flagged := np.count_nonzero(validation.predictions.flags[held.samples] != ""):
        fate = "counted as wrong" if validation.model.classes else "judged as they were scored"
        text += f" Flagged, and {fate}: {flagged:,} of the {len(held):,}."
    if seen := int(validation.trained_on.sum()):
        text += f" Left out: {amount(seen, 'sample')} that the model was trained on."
    if unknown := len(validation.trained_on) - seen - len(held):
        text += f" Left out: {amount(unknown, 'sample')} without a known outcome."
    return text


def _samples(validation: Validation) -> pd.DataFrame:
    """A flagged sample has its true outcome, and no prediction."""
    every, flags = validation.every, validation.predictions.flags
    scores = validation.predictions._replace(scores=every.scores).trusted_scores
    predicted = every.predicted if validation.model.classes else scores[:, 0]
    answered = replace(every, scores=scores, predicted=predicted)
    columns = {"sample": validation.study.samples}
    columns |= kind_of(every.outcome).prediction_columns(answered)
    if every.cohorts is not None:
        columns["cohort"] = np.array(validation.cohorts)[every.cohorts]
    return pd.DataFrame(columns | {"flag": np.where(validation.trained_on, TRAINED_ON, flags)})


def _rule(named: NamedModel) -> str:
    return decision_rule(named.model.decision, named.classes, named.settings)


def _methods(validation: Validation) -> Iterator[str]:
    named, held = validation.model, validation.held
    genes = f" ({series(named.panel)})" if len(named.panel) <= _MOST_NAMED_GENES else ""
    names = [covariate.name for covariate in named.covariates]
    covariates = f" with {series(names)}" if names else ""
    yield (
        f"A locked model of {amount(len(named.panel), 'gene')}{genes}{covariates} was applied to"
        f" {amount(len(held), 'sample')} with {outcome_in_words(held.outcome)}. Their outcomes"
        " had no part in their predictions."
    )
    yield normalisation(named.model.chain.steps)
    yield _rule(named)
    yield from validation.predictions.notes
