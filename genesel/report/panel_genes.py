"""The panel's genes: their table, their effects, and how stably they are chosen."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from genesel.core.outcome import Survival, Values
from genesel.core.study import Study
from genesel.core.wording import amount
from genesel.evaluation.genes import STAND_IN_CORRELATION, percentiles, representatives
from genesel.experiment.panel import MOST_DESCRIBED, Panel
from genesel.kernels.arrays import Ints
from genesel.report import panel_figures
from genesel.report.kinds.contract import kind_of
from genesel.report.page import Section, filled_columns

_MOST_STABLE = 30
_MOST_DRAWN_SAMPLES = 1200
_PLAIN_NAMES = {
    "split_frequency": "chosen in (% of splits)",
    "stand_ins": "stand-ins (r)",
    "highest_in": "highest in",
    "lowest_in": "lowest in",
}


def gene_labels(study: Study, columns: Ints) -> list[str]:
    """With the symbol beside an identifier."""
    pairs = zip(study.genes[columns].tolist(), _symbols(study, columns), strict=True)
    return [f"{symbol} ({gene})" if symbol else gene for gene, symbol in pairs]


def gene_table(panel: Panel, frequencies: pd.DataFrame) -> pd.DataFrame:
    study, columns = panel.data.study, np.append(panel.columns, panel.references)
    table = pd.DataFrame({"gene": study.genes[columns]})
    table["description"] = "" if study.descriptions is None else study.descriptions[columns]
    table["highest_in"] = table["lowest_in"] = ""
    classes = panel.data.classes
    if study.cells:
        levels = pd.DataFrame(panel.profiles.means[:, columns], classes)
        table["highest_in"], table["lowest_in"] = levels.idxmax(), levels.idxmin()
    elif classes:
        y = panel.data.design.outcome.levels[panel.rows]
        means = pd.DataFrame(percentiles(panel.values)).groupby(np.array(classes)[y]).mean()
        table["highest_in"], table["lowest_in"] = means.idxmax(), means.idxmin()
    chosen = frequencies.set_index("gene")["split_frequency"]
    table["split_frequency"] = table["gene"].map(chosen).round(1)
    table["stand_ins"] = pd.Series(
        [_stand_ins(study, each) for each in panel.stand_ins()], dtype=object
    )
    table["role"] = np.repeat(["marker", "reference"], [len(panel.columns), len(panel.references)])
    table["symbol"] = _symbols(study, columns)
    table["effect"] = pd.Series(panel.effects).round(4)
    table["direction"] = np.sign(table["effect"]).map({1: "up", -1: "down"})
    return table


def shown_genes(table: pd.DataFrame) -> pd.DataFrame:
    first = ["gene", "symbol", "description", "role", "effect", "direction"]
    shown = table[list(dict.fromkeys([*first, *table]))]
    return filled_columns(shown.drop(columns="role") if table["role"].nunique() == 1 else shown)


def genes_section(panel: Panel, table: pd.DataFrame) -> Section:
    shown, effect = shown_genes(table), kind_of(panel.data.design.outcome).EFFECT
    text = f"The effect is {effect}. These samples chose the genes, so it flatters them."
    if "stand_ins" in shown:
        text += (
            " A stand-in is another gene that rises and falls with this one (Spearman's r of"
            f" {STAND_IN_CORRELATION} or more in size), and might replace it."
        )
    return Section("The panel", text, shown.rename(columns=_PLAIN_NAMES))


def cohort_effects(panel: Panel) -> tuple[dict[str, pd.DataFrame], list[Section]]:
    effects, columns = panel.effects_by_cohort, panel.columns[:MOST_DESCRIBED]
    known = {cohort: own for cohort, own in effects.items() if not np.isnan(own).all()}
    if len(effects) < 2 or not known:
        return {}, []
    rows = [
        (gene, cohort, round(own[place], 4))
        for place, gene in enumerate(panel.data.study.genes[columns].tolist())
        for cohort, own in effects.items()
    ]
    drawn = panel_figures.effects_by_cohort(known, gene_labels(panel.data.study, columns))
    text = "A gene that travels well has one colour all along its row."
    return (
        {"cohort_effects": pd.DataFrame(rows, columns=["gene", "cohort", "effect"])},
        [Section("Each gene's effect in each cohort", text, figure=("cohort_effects", drawn))],
    )


def stability(panel: Panel, frequencies: pd.DataFrame) -> Iterator[Section]:
    study = panel.data.study
    ranked = frequencies.sort_values("split_frequency", ascending=False, kind="stable")
    columns = pd.Index(study.genes).get_indexer(pd.Index(ranked["gene"]))
    in_panel = np.isin(columns, panel.columns)
    top = np.flatnonzero((np.arange(len(ranked)) < _MOST_STABLE // 2) | in_panel)[
        : 2 * _MOST_STABLE
    ]
    shares = ranked["split_frequency"].to_numpy()[top]
    if (shares < 100).any():
        drawn = panel_figures.stability(gene_labels(study, columns[top]), shares, in_panel[top])
        yield Section(
            "How stably genes are chosen",
            f"Over {amount(len(panel.result.own.held_out), 'search')} on parts of the samples. The"
            " panel's genes are blue. Where many genes carry one signal, each is chosen seldom"
            " although the accuracy holds.",
            figure=("stability", drawn),
        )


def heat_map(panel: Panel) -> Section:
    outcome, classes = panel.data.design.outcome[panel.rows], panel.data.classes
    rows = representatives(outcome.strata, _MOST_DRAWN_SAMPLES)
    key = outcome.time if isinstance(outcome, Survival) else outcome.as_array()
    rows = rows[np.argsort(outcome.levels[rows] if classes else key[rows], kind="stable")]
    genes = gene_labels(panel.data.study, panel.columns[:MOST_DESCRIBED])
    sizes = dict(zip(classes, np.bincount(outcome.levels[rows]), strict=False))
    by = "class" if classes else "rising value" if isinstance(outcome, Values) else "rising time"
    cells = percentiles(panel.values)[rows]
    if len(classes) > 2:  # each class's markers together
        order = np.argsort(pd.DataFrame(cells).groupby(outcome.levels[rows]).mean().idxmax())
        cells, genes = cells[:, order], [genes[place] for place in order]
    return Section(
        "Heat map",
        f"A column is a sample, by {by}. These samples chose the genes, so it flatters them.",
        figure=("heat_map", panel_figures.heat_map(cells, genes, sizes)),
    )


def _symbols(study: Study, columns: Ints) -> list[str]:
    symbols = study.gene_table.get("symbol", study.genes)[columns]
    return np.where(symbols == study.genes[columns], "", symbols).tolist()


def _stand_ins(study: Study, found: list[tuple[int, float]]) -> str:
    return "; ".join(f"{study.genes[column]} ({r:.2f})" for column, r in found)
