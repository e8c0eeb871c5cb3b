"""Every file of a finished run."""

from dataclasses import dataclass

import pandas as pd

from genesel.datasets import describe
from genesel.report.comparison import compared
from genesel.report.csv_text import to_csv
from genesel.report.layout import laid_out
from genesel.report.page import Section, render
from genesel.report.tables import Run
from genesel.saved_model import model_file
from genesel.spec import column_name
from genesel.spec.grid import label

_TWO_ACCURACIES = (
    "In percent. Accuracy is held out: preprocessing, ranking and search never saw those samples."
    " Apparent accuracy is a search's own score on the samples that it searched."
)
_STAR = " * marks a cell in which a trial made no error on training or test samples."
_COMPARISONS = {
    "comparison": "Beside the published figures",
    "timings_comparison": "Beside the published times",
}
_SUMMARY_COLUMNS = [
    "accuracy",
    "accuracy_sd",
    "balanced_accuracy",
    "apparent_accuracy",
    "n_genes",
    "evaluations",
    "p_value",
]


@dataclass(frozen=True)
class Report:
    headline: str
    main_table: pd.DataFrame  # the one to print
    tables: dict[str, pd.DataFrame]
    files: dict[str, bytes]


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
    from genesel.report.experiment_report import FIGURES, method_tests, tree_sections

    outputs, tables = run.outputs, run_tables(run, published)
    files: dict[str, bytes] = {}
    title, lead, headline = outputs.title or run.plan.spec.name, outputs.description, ""
    sections = [Section("Cells that failed", bullets=tuple(failures))] if failures else []
    if outputs.panel:
        from genesel.report.panel import Panel
        from genesel.report.panel_report import panel_report

        panel = Panel(run.results[0])
        headline, panel_tables, panel_sections = panel_report(panel, run.genes_by_cell[0])
        lead, tables = f"{headline} {lead}", tables | panel_tables
        sections += [*panel_sections, *tree_sections(run)]
        files["model.json"] = model_file(
            panel.final["model"], panel.final["genes"], panel.data.table, panel.data.classes
        )
    else:
        sections += _table_sections(run, tables)
        sections += [section for name in outputs.figures for section in FIGURES[name](run)]
    if outputs.statistics:
        test_tables, test_sections = method_tests(run, outputs.statistics)
        tables, sections = tables | test_tables, sections + test_sections
    if outputs.panel:
        main = tables["panel"].iloc[:, :-1].replace("", None).dropna(axis=1, how="all")
    else:
        shown = [
            key
            for key in (*map(column_name, run.axes), *_SUMMARY_COLUMNS)
            if key in tables["summary"]
        ]
        cells = tables["summary"][shown].dropna(axis=1, how="all")
        summary = Section("Every cell", _TWO_ACCURACIES, cells)
        sections.insert(len(sections) if outputs.layouts else len(failures[:1]), summary)
        main = tables["table"] if outputs.table else cells
        headline = outputs.table.caption if outputs.table and outputs.table.caption else title
    notes = (*(describe(data.table) for data in run.plan.data), *run.plan.remarks)
    sections += [Section("Data and caveats", bullets=notes), _settings_section(run)]

    files |= {f"{name}.csv": to_csv(table) for name, table in tables.items()}
    files |= dict(section.figure for section in sections if section.figure)
    return Report(headline, main, tables, files | {"report.html": render(title, lead, sections)})


def _table_sections(run: Run, tables: dict[str, pd.DataFrame]) -> list[Section]:
    sections = []
    for name, layout in run.outputs.layouts.items():
        text = _TWO_ACCURACIES if any("accuracy" in value for value in layout.values) else ""
        text = "Held-out accuracy, in percent." if layout.values == ["accuracy"] else text
        sections.append(
            Section(layout.caption or name, text + _STAR * layout.mark_perfect, tables[name])
        )
    sections += [
        Section(heading, table=tables[name].dropna(axis=1, how="all"))
        for name, heading in _COMPARISONS.items()
        if name in tables
    ]
    if "frequent_genes" in tables:
        heading = f"Genes in at least {run.outputs.frequency.at_least} panels"
        sections.append(
            Section(
                heading, table=tables["frequent_genes"].replace("", None).dropna(axis=1, how="all")
            )
        )
    return sections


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
