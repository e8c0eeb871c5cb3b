"""The sections of a run's report that show its figures and its tests between methods."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from genesel.pipeline.parts import from_plain
from genesel.report import figures
from genesel.report.compared_runs import compared_quantity, compared_runs
from genesel.report.page import Section, filled_columns
from genesel.report.spelling import PROPER_NAMES
from genesel.report.tables import Run
from genesel.settings.outputs import Statistics

MOST_FIGURES_OF_A_KIND = 4


def accuracy_sections(run: Run) -> Iterator[Section]:
    held_out, apparent = (
        np.array([result.summary[name] for result in run.results])
        for name in ("accuracy", "apparent_accuracy")
    )
    if np.isnan([held_out, apparent]).all():
        return
    if len(run.results) <= figures.MOST_NAMED_CELLS:
        drawn = figures.accuracy_by_cell(
            [run.cell_name(r) for r in run.results], held_out, apparent
        )
    elif not np.isnan(held_out + apparent).all():
        key = "ranking.method" if "ranking.method" in run.varied else run.varied[0]
        kinds = [str(result.planned.cell.value(key)) for result in run.results]
        drawn = figures.apparent_against_held_out(kinds, held_out, apparent)
    else:
        return
    text = "Each cell's mean over its trials. The gap is how much a search's own score flatters it."
    yield Section("Apparent and held-out accuracy", text, figure=("accuracy", drawn))


def convergence_sections(run: Run) -> Iterator[Section]:
    searched = [r for r in run.results if r.own.finals and "history" in r.own.finals[0]]
    for number, result in enumerate(searched[:MOST_FIGURES_OF_A_KIND], 1):
        histories = [record["history"] for record in result.own.finals if "history" in record]
        yield Section(
            f"Convergence: {run.cell_name(result)}",
            f"The population's mean apparent score in {len(histories)} trials. A dot marks where a"
            " search stopped.",
            figure=(f"convergence_{number}", figures.convergence(histories)),
        )


def z_score_sections(run: Run) -> Iterator[Section]:
    cells = zip(run.results, run.genes_by_cell, run.quantities, strict=True)
    scored = [cell for cell in cells if cell[1]["z_score"].notna().any()]
    for number, (result, genes, quantities) in enumerate(scored[:MOST_FIGURES_OF_A_KIND], 1):
        kind = (
            "distinct perfect predictors"
            if run.outputs.frequency.over == "perfect"
            else "trials' panels"
        )
        yield Section(
            f"Z-scores: {run.cell_name(result)}",
            f"Over {quantities['panels']} {kind}, {quantities['genes_above_chance']} genes"
            " have a positive Z-score. The first 25 are listed, and all are in genes.csv.",
            table=filled_columns(
                genes.head(25)[["rank", "gene", "description", "count", "z_score"]]
            ),
            figure=(f"z_scores_{number}", figures.z_scores(genes["z_score"].to_numpy())),
        )


def tree_sections(run: Run) -> Iterator[Section]:
    grown = [
        r for r in run.results if r.own.finals and r.planned.cell.settings.classifier.draws_tree
    ]
    for number, result in enumerate(grown[:MOST_FIGURES_OF_A_KIND], 1):
        final, data = result.own.finals[0], result.planned.data
        if "model" not in final:
            continue
        model = from_plain(final["model"]["model"])
        tree, genes = model.predictor, data.study.genes[model.panel].tolist()
        classes = [data.classes[label] for label in model.decision.classes]
        yield Section(
            f"Decision tree: {run.cell_name(result)}",
            f"The first trial's tree, drawn to {figures.TREE_DEPTH} levels and then whole as rules."
            " A leaf counts training samples.",
            figure=(f"tree_{number}", figures.decision_tree(tree, genes, classes)),
            verbatim=tree.rules(genes, classes),
        )


FIGURES = {
    "accuracy": accuracy_sections,
    "convergence": convergence_sections,
    "z_scores": z_score_sections,
    "tree": tree_sections,
}


def method_tests(run: Run, settings: Statistics) -> tuple[dict[str, pd.DataFrame], list[Section]]:
    """Tables and sections that compare methods, on apparent accuracy where there is no other."""
    from genesel.evaluation import (
        comparisons as statistics,  # SciPy's statistics are slow to import
    )

    runs, flattered = compared_runs(run, settings)
    quantity = compared_quantity(run, settings)
    title = f"Mean {PROPER_NAMES.get(quantity, quantity.replace('_', ' '))}"
    lsd = statistics.fisher_lsd(runs, "full").rename(columns={"p": "p_full"})
    for model in ("additive", "blocks"):
        lsd[f"p_{model}"] = statistics.fisher_lsd(runs, model)["p"]
    tables = {
        "intervals": statistics.mean_intervals(runs),
        "anova": statistics.two_way_anova(runs),
        "lsd": lsd,
        "friedman": statistics.friedman(runs),
        "wilcoxon": statistics.wilcoxon_holm(runs),
    }
    caution = (
        f" {', '.join(flattered)}: apparent accuracy, which favours it in every test below."
        if flattered
        else ""
    )
    n_blocks = runs["block"].nunique()
    has_reruns = runs.duplicated(["method", "block"]).any()

    def on_page(table: pd.DataFrame) -> pd.DataFrame:
        """A figure from 0 to 1 needs a third decimal."""
        table = filled_columns(table)
        fine = [] if "accuracy" in quantity else {"mean", "low", "high", "difference"} & set(table)
        return table.assign(**{name: table[name].map("{:.3f}".format) for name in fine})

    drawn = (
        ("intervals", figures.intervals(tables["intervals"], title))
        if len(tables["intervals"])
        else None
    )
    return tables, [
        Section(
            f"{title} by method",
            f"Student's intervals over the {n_blocks} blocks. A block is a data set, or whatever"
            f" else varies beside the method.{caution}",
            on_page(tables["intervals"]),
            drawn,
        ),
        Section(
            "Two-way ANOVA",
            "The error is the spread of reruns on the same samples, so these p-values say nothing"
            " of other data."
            if has_reruns
            else "With one trial a cell, the error is the interaction of method and block.",
            tables["anova"],
        ),
        Section(
            "Fisher's LSD",
            "Uncorrected. The error is that of reruns (full), that with the interaction"
            " (additive), or the interaction alone (blocks). Only the last speaks of other data.",
            on_page(lsd),
        ),
        Section(
            "Friedman's test",
            "Whether the methods rank alike over the blocks: the test that suits several data"
            " sets.",
            tables["friedman"],
        ),
        Section(
            "Wilcoxon's tests",
            "Each pair over the blocks, with Holm's correction.",
            tables["wilcoxon"],
        ),
    ]
