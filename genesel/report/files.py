"""Every file of a finished run."""

from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from genesel.report.comparison import compared
from genesel.report.layout import laid_out
from genesel.report.page import Report, Section, filled_columns, with_files
from genesel.report.spelling import PROPER_NAMES
from genesel.report.tables import Run
from genesel.settings.outputs import Layout
from genesel.spec.axes import label
from genesel.spec.loading import column_name

_MEANINGS = {
    ("accuracy", "balanced_accuracy"): "Accuracy, in percent, is held out: preprocessing, ranking"
    " and search never saw those samples.",
    ("apparent_accuracy",): "Apparent accuracy, in percent, is a search's own score on the samples"
    " that it searched.",
}
_CAPTIONS = {
    "accuracy": "Held-out accuracy (%)",
    "balanced_accuracy": "Held-out balanced accuracy (%)",
    **{metric: f"Held-out {name}" for metric, name in PROPER_NAMES.items()},
    "r": "Held-out correlation r",
}
_COMPARISONS = {
    "comparison": "Beside the published figures",
    "timings_comparison": "Beside the published times",
}
_SUMMARY_COLUMNS = [
    "accuracy",
    "accuracy_sd",
    "balanced_accuracy",
    "auc",
    "c_index",
    "r",
    "apparent_accuracy",
    "n_genes",
    "evaluations",
    "p_value",
]


def run_tables(run: Run, published: pd.DataFrame | None) -> dict[str, pd.DataFrame]:
    outputs = run.outputs
    tables = {"summary": run.summary(), "trials": run.trials(), "genes": run.genes()}
    tables |= {"timings": run.timings(), "datasets": run.datasets()}
    tables |= {name: laid_out(run, layout) for name, layout in outputs.layouts.items()}
    if outputs.frequency.at_least:
        tables["frequent_genes"] = tables["genes"][
            tables["genes"]["count"] >= outputs.frequency.at_least
        ]
    if published is not None:
        # Times stay apart, so that the other files are the same from run to run.
        times = published["quantity"] == "seconds"
        tables["comparison"] = compared(run, published[~times])
        if times.any():
            tables["timings_comparison"] = compared(run, published[times])
    return tables


def make_report(run: Run, published: pd.DataFrame | None, failures: list[str]) -> Report:
    outputs, tables = run.outputs, run_tables(run, published)
    body = _about_the_panel(run) if outputs.panel else _about_the_experiment(run, tables)
    tables |= body.tables
    notes = (*(data.study.describe() for data in run.plan.data), *run.plan.remarks)
    sections = [
        *([Section("Cells that failed", bullets=tuple(failures))] if failures else []),
        *body.sections,
        Section("Data and caveats", bullets=notes),
        *([] if outputs.panel else [_settings_section(run)]),
    ]
    lead = f"{body.headline} {outputs.description}" if outputs.panel else _description(run)
    report = replace(body, tables=tables, sections=sections)
    return with_files(report, outputs.title or run.plan.spec.name, lead)


def _description(run: Run) -> str:
    """It tells of the spec as written, which --set may have changed."""
    text, overrides = run.outputs.description, run.plan.spec.overrides
    changes = ", ".join(f"{key} = {label(value)}" for key, value in overrides.items())
    return f"{text} Changed for this run: {changes}." if text and changes else text


def _about_the_panel(run: Run) -> Report:
    from genesel.experiment.panel import Panel
    from genesel.report.experiment_report import tree_sections
    from genesel.report.panel_report import panel_report

    report = panel_report(Panel(run.results[0]), run.genes_by_cell[0])
    return replace(report, sections=[*report.sections, *tree_sections(run)])


def _about_the_experiment(run: Run, tables: dict[str, pd.DataFrame]) -> Report:
    from genesel.report.experiment_report import FIGURES, method_tests

    outputs, summary = run.outputs, tables["summary"]
    shown = [key for key in (*map(column_name, run.axes), *_SUMMARY_COLUMNS) if key in summary]
    cells = filled_columns(summary[shown])
    test_tables, tests = method_tests(run, outputs.statistics) if outputs.statistics else ({}, [])
    figures = [section for name in outputs.figures for section in FIGURES[name](run)]
    sections = [*_table_sections(run, tables), *figures, *tests]
    sections.insert(
        len(sections) if outputs.layouts else 0, Section("Every cell", _legend(cells), cells)
    )
    headline = _caption(outputs.table) if outputs.table else outputs.title or run.plan.spec.name
    return Report(headline, tables.get("table", cells), test_tables, {}, sections)


def _table_sections(run: Run, tables: dict[str, pd.DataFrame]) -> list[Section]:
    sections = []
    for name, layout in run.outputs.layouts.items():
        text = _legend(layout.values) + _star(run) * layout.mark_perfect
        sections.append(Section(_caption(layout), text, tables[name]))
    sections += [
        Section(heading, table=filled_columns(tables[name]))
        for name, heading in _COMPARISONS.items()
        if name in tables
    ]
    if "frequent_genes" in tables:
        heading = f"Genes in at least {run.outputs.frequency.at_least} panels"
        sections.append(Section(heading, table=filled_columns(tables["frequent_genes"])))
    return sections


def _caption(layout: Layout) -> str:
    return layout.caption or ", ".join(_CAPTIONS.get(name, name) for name in layout.values)


def _legend(quantities: Iterable[object]) -> str:
    shown = [str(quantity) for quantity in quantities]
    return " ".join(text for of, text in _MEANINGS.items() if any(q.startswith(of) for q in shown))


def _star(run: Run) -> str:
    tested = " or test" if any(result.own.held_out for result in run.results) else ""
    return f" * marks a cell in which a trial made no error on training{tested} samples."


def _settings_section(run: Run) -> Section:
    """What all cells share; run.json has the rest."""
    first, *others = (result.planned.cell.resolved for result in run.results)
    shared = []
    for key, value in first.items():
        if isinstance(value, dict):
            value = {
                k: v
                for k, v in value.items()
                if v not in (None, []) and all(o[key].get(k) == v for o in others)
            }
        elif any(other[key] != value for other in others):
            continue
        if key != "dataset" and (value or key == "seed"):
            shared.append(f"{key}: {label(value)}")
    return Section(
        "Settings", "Those that all cells share. run.json has each cell's.", bullets=tuple(shared)
    )
