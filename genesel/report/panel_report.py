"""The report of `select`: the answer and the doubts first, then what they rest on."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from genesel.core.wording import amount
from genesel.evaluation import classes
from genesel.evaluation.doubts import doubts
from genesel.evaluation.metrics import WITHIN, Assessment
from genesel.experiment.panel import Panel
from genesel.report import panel_figures, panel_genes
from genesel.report.cell_sections import cell_sections
from genesel.report.kinds.contract import kind_of
from genesel.report.methods_text import methods_file, selection_methods, splitting
from genesel.report.model_sections import panel_rule, score_table
from genesel.report.page import Report, Section
from genesel.report.performance import metrics_table, performance_sections, result

_ACCURACIES = ("accuracy", "balanced_accuracy")


def panel_report(panel: Panel, frequencies: pd.DataFrame) -> Report:
    study, assessment = panel.data.study, panel.assessment
    genes = panel_genes.gene_table(panel, frequencies)
    marker_tables, marker_sections = cell_sections(panel) if study.cells else ({}, [])
    detail_tables, detail_sections = ({}, []) if study.cells else _details(panel)
    tables = {"panel": genes, **marker_tables, **detail_tables}
    sections = [panel_genes.genes_section(panel, genes), *marker_sections]
    if assessment:
        tables |= _held_out_tables(panel, assessment)
        sections += [
            *performance_sections(
                assessment,
                _procedure(panel, assessment),
                panel.sizes(),
                panel.settings.sets_threshold,
            ),
            *_size_sections(panel, assessment, tables["panel_sizes"]),
            *panel_genes.stability(panel, frequencies),
        ]
    methods = selection_methods(panel)
    sections += [*detail_sections, methods]
    return Report(
        _headline(panel),
        panel_genes.shown_genes(genes).drop(columns="stand_ins", errors="ignore"),
        tables,
        {"model.json": panel.model_file} | methods_file(methods),
        sections,
        tuple(doubts(study, np.arange(len(study.samples)), panel.data.design.groups, assessment)),
    )


def _details(panel: Panel) -> tuple[dict[str, pd.DataFrame], list[Section]]:
    effect_tables, effect_sections = panel_genes.cohort_effects(panel)
    score_tables, score_sections = score_table(panel)
    sections = [*effect_sections, panel_genes.heat_map(panel), *score_sections]
    return effect_tables | score_tables, sections


def _headline(panel: Panel) -> str:
    text = f"A panel of {amount(len(panel.columns), 'gene')}"
    text += f" and {amount(n, 'reference gene')}." if (n := len(panel.references)) else "."
    if not panel.assessment:
        return f"{text} No samples were kept from its choice, so there is no accuracy to publish."
    design, given = panel.data.design, panel.settings.genes or panel.settings.force
    opening = "Held-out"
    if given:
        which = "list of genes" if panel.settings.genes else amount(len(given), "forced gene")
        text += (
            f" The choice of the {which} was not held out: if these samples had any part in it,"
            " the figures are too high."
        )
        opening = "Taking that choice as given,"
    elif design.across_cohorts:
        opening = f"On cohorts left out (the mean of {len(panel.assessment.cohorts) or 1}),"
    text += f" {opening} {result(panel.assessment)}"
    if design.cells and panel.settings.preprocess is None:
        text += " The model had only the panel's counts, as a spatial assay does."
    if count := len(panel.result.shuffles):
        p_value = panel.result.summary["p_value"]
        text += f" Against {amount(count, 'shuffle')} of the labels, p = {p_value:.3g}."
    return text


def _procedure(panel: Panel, assessment: Assessment) -> str:
    unseen = "No step, the choice of genes included, saw the samples that tested it."
    if panel.settings.genes or panel.settings.force:
        unseen = "The genes that were given beforehand may have been chosen on these very samples."
    source = "in a new cohort" if panel.data.design.across_cohorts else "of the same source"
    text = (
        f"Estimated by {splitting(panel)}. {unseen} The figures say how a panel chosen this way"
        f" does on new samples {source}. The intervals rest on"
        f" {len(np.unique(assessment.held.groups)):,} independent samples. {panel_rule(panel)}"
    )
    if not np.isnan(apparent := panel.result.summary["apparent_accuracy"]):
        text += f" The search's own score, {apparent:.1f}%, is apparent: do not publish it."
    return text


def _held_out_tables(panel: Panel, assessment: Assessment) -> dict[str, pd.DataFrame]:
    held, (repeat, fold) = assessment.held, panel.repeats_and_folds()
    predictions: dict[str, np.ndarray] = {"sample": panel.data.study.samples[held.samples]}
    predictions |= kind_of(held.outcome).prediction_columns(held) | {"repeat": repeat, "fold": fold}
    if held.cohorts is not None:
        predictions["cohort"] = np.array(panel.data.cohorts)[held.cohorts]
    tables = {
        "metrics": metrics_table(assessment),
        "panel_sizes": pd.DataFrame(panel.by_size()),
        "predictions": pd.DataFrame(predictions),
    }
    return tables | ({"accuracy": _accuracy_table(assessment)} if panel.data.classes else {})


def _accuracy_table(assessment: Assessment) -> pd.DataFrame:
    """The accuracies of metrics.csv side by side, and those of always naming the largest class."""
    figures = {
        model: np.ravel([assessment.figure(metric, model) for metric in _ACCURACIES])
        for model in assessment.models
        if model != WITHIN
    }
    majority = classes.majority_figures(assessment.held)
    figures["majority"] = 100 * np.ravel([majority[metric] for metric in _ACCURACIES])
    names = [metric + part for metric in _ACCURACIES for part in ("", "_low", "_high")]
    rows = [(model, *own.round(4)) for model, own in figures.items()]
    return pd.DataFrame(rows, columns=["model", *names])


def _size_sections(panel: Panel, assessment: Assessment, curve: pd.DataFrame) -> Iterator[Section]:
    if len(curve) < 2:
        return
    metric = curve.columns[-1]
    label = kind_of(assessment.held.outcome).LABELS[metric]
    all_genes = assessment.figure(metric, "all_genes").estimate
    drawn = panel_figures.by_size(curve, label, len(panel.columns), all_genes)
    yield Section(
        "Against the panel's size",
        "The first genes that each split's search took. A size picked from this curve has seen"
        " the held-out samples, so its point is a little optimistic.",
        figure=("panel_size", drawn),
    )
