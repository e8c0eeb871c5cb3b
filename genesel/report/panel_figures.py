"""The figures of a panel's report."""

import numpy as np
import pandas as pd

from genesel.evaluation.intervals import Interval
from genesel.kernels.arrays import Floats, Mask
from genesel.report.drawing import BLUE, GREY, ORANGE, named_rows, rendered, short
from genesel.report.graphics.axes import Axis, around, between, percent
from genesel.report.graphics.marks import BLACK, Text
from genesel.report.graphics.plot import Plot

_ROW = 0.17  # inches
_MOST_NAMED_COLUMNS = 60
_BLUE_TO_RED = "#053061", "#6bacd1", "#f7f7f7", "#e58368", "#67001f"


@rendered
def by_size(curve: pd.DataFrame, label: str, chosen: int, all_genes: float) -> Plot:
    sizes, figures = curve["n_genes"], curve.iloc[:, -1]
    x = around([*sizes, chosen], "Genes", whole=True)
    plot = Plot(4, 2.4, x, y := around([*figures, all_genes], f"Held-out {label}"))
    plot.line(sizes, figures, BLUE, label="the first genes")
    plot.dots(sizes, figures, BLUE, 5)
    plot.dashes(x[:2], all_genes, GREY, "all genes")
    plot.line(chosen, y[:2], ORANGE, 1, "this panel's size")
    return plot


@rendered
def stability(genes: list[str], shares: Floats, in_panel: Mask) -> Plot:
    plot = Plot(4, _ROW * len(genes), percent("Splits that chose the gene (%)"), named_rows(genes))
    for row, share in enumerate(shares):
        plot.line([0, share], row, BLUE if in_panel[row] else GREY, 9)
    return plot


@rendered
def heat_map(percentiles: Floats, genes: list[str], class_sizes: dict[str, int]) -> Plot:
    """Every class is equally wide, so that a small one can be seen and named."""
    sizes = np.array([size for size in class_sizes.values() if size] or [len(percentiles)])
    across, down = np.clip(0.16 * len(sizes), 5, 10), max(_ROW * len(genes), 0.5)
    plot = Plot(across, down, Axis(0, len(sizes)), named_rows(genes))
    steps = (np.arange(width := max(1200 // len(sizes), 1)) + 0.5) / width
    drawn = (sizes.cumsum() - sizes)[:, None] + (steps * sizes[:, None]).astype(int)
    plot.cells(percentiles[drawn.ravel()].T, between(0, 100, "Percentile", 2), _BLUE_TO_RED)
    for edge in range(1, len(sizes)):
        plot.line(edge, plot.y[:2], BLACK, 1)
    _name_columns(plot, [name for name, size in class_sizes.items() if size])
    return plot


@rendered
def effects_by_cohort(effects: dict[str, Floats], genes: list[str]) -> Plot:
    across, down = np.clip(0.3 * len(effects), 1.5, 10), max(0.22 * len(genes), 0.5)
    plot = Plot(across, down, Axis(0, len(effects)), named_rows(genes))
    cells = np.transpose(list(effects.values()))
    reach = max(float(np.nanquantile(abs(cells), 0.95)), 1e-6)
    plot.cells(cells, between(-reach, reach, "Effect", 5), _BLUE_TO_RED)
    _name_columns(plot, list(effects))
    return plot


def _name_columns(plot: Plot, names: list[str]) -> None:
    names = [short(name, 26) for name in names] if len(names) <= _MOST_NAMED_COLUMNS else []
    widest = max((Text(0, 0, f"{name} ").width for name in names), default=0)
    anchor, angle = (0.5, 0) if widest * len(names) < plot.box.width else (1, 45)
    for place, name in enumerate(names):
        plot.text(place + 0.5, plot.y.low, name, (0, 8), anchor=anchor, angle=angle)


@rendered
def forest(cohorts: dict[str, Interval], mean: Interval, label: str, chance: float) -> Plot:
    x = around([*np.ravel([*cohorts.values(), mean]), chance], f"{label}, with its 95% interval")
    plot = Plot(4, 0.4 + 0.22 * len(cohorts), x, named_rows([*cohorts, "mean"]))
    plot.dashes(chance, plot.y[:2], GREY)
    for row, (estimate, *ends) in enumerate(cohorts.values()):
        plot.line(ends, row, BLUE, 1.2)
        plot.dots(estimate, row, BLUE, 5.5)
    corners = [mean.low, mean.estimate, mean.high, mean.estimate]
    plot.area(corners, len(cohorts) + np.array([0, 0.3, 0, -0.3]), ORANGE)
    return plot
