"""The figures of a panel's report."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import ScaledTranslation

from genesel.evaluation.intervals import Interval
from genesel.kernels.arrays import Floats, Mask
from genesel.report.drawing import BLUE, GREY, ORANGE, canvas, legend, name_rows, rendered, short

_ROW = 0.17  # inches
_MOST_NAMED_COLUMNS = 60


@rendered
def by_size(curve: pd.DataFrame, label: str, chosen: int, all_genes: float) -> Figure:
    figure, axes = canvas(4, 2.4)
    axes.plot(curve["n_genes"], curve.iloc[:, -1], "o-", ms=4, color=BLUE, label="the first genes")
    if not np.isnan(all_genes):
        axes.axhline(all_genes, color=GREY, linestyle="--", linewidth=1, label="all genes")
    axes.axvline(chosen, color=ORANGE, linewidth=1, label="this panel's size")
    axes.set(xlabel="Genes", ylabel=f"Held-out {label}")
    axes.locator_params(nbins=6)
    axes.locator_params(axis="x", integer=True)
    legend(axes)
    return figure


@rendered
def stability(genes: list[str], shares: Floats, in_panel: Mask) -> Figure:
    figure, axes = canvas(4, _ROW * len(genes))
    colours = np.where(in_panel, BLUE, GREY).tolist()
    axes.hlines(range(len(genes)), 0, shares, colors=colours, linewidth=9)
    name_rows(axes, genes)
    axes.set(xlabel="Splits that chose the gene (%)", xlim=(0, 100))
    return figure


@rendered
def heat_map(percentiles: Floats, genes: list[str], class_sizes: dict[str, int]) -> Figure:
    """Every class is equally wide, so that a small one can be seen and named."""
    sizes = np.array([size for size in class_sizes.values() if size] or [len(percentiles)])
    figure, axes = canvas(np.clip(0.16 * len(sizes), 5, 10), max(_ROW * len(genes), 0.5))
    steps = (np.arange(width := max(1200 // len(sizes), 1)) + 0.5) / width
    drawn = (sizes.cumsum() - sizes)[:, None] + (steps * sizes[:, None]).astype(int)
    _draw_cells(axes, percentiles[drawn.ravel()].T, len(sizes), (0, 100), "Percentile")
    axes.vlines(np.arange(1, len(sizes)), -0.5, len(genes) - 0.5, color="black", linewidth=1)
    name_rows(axes, genes)
    _name_columns(axes, [name for name, size in class_sizes.items() if size])
    return figure


@rendered
def effects_by_cohort(effects: dict[str, Floats], genes: list[str]) -> Figure:
    figure, axes = canvas(np.clip(0.3 * len(effects), 1.5, 10), max(0.22 * len(genes), 0.5))
    cells = np.transpose(list(effects.values()))
    reach = max(float(np.nanquantile(abs(cells), 0.95)), 1e-6)
    _draw_cells(axes, cells, len(effects), (-reach, reach), "Effect")
    name_rows(axes, genes)
    _name_columns(axes, list(effects))
    return figure


def _draw_cells(axes: Axes, cells: Floats, width: int, limits: tuple, label: str) -> None:
    """From 0 to `width` across, with a scale to the right."""
    extent = (0, width, len(cells) - 0.5, -0.5)
    low, high = limits
    options: dict = {"cmap": "RdBu_r", "aspect": "auto", "interpolation": "none"}
    axes.imshow(cells, extent=extent, vmin=low, vmax=high, **options)
    axes.set(xticks=[], frame_on=False)
    across, tall = axes.figure.get_size_inches()  # type: ignore[union-attr]
    share = min(1.2 / tall, 1)
    scale = axes.figure.add_axes((1 + 0.12 / across, 1 - share, 0.12 / across, share))
    scale.imshow(np.linspace(1, 0, 64)[:, None], extent=(0, 1, low, high), **options)
    scale.set(xticks=[], ylabel=label, frame_on=False)
    scale.yaxis.set(ticks_position="right", label_position="right")
    scale.locator_params(axis="y", nbins=2)


def _name_columns(axes: Axes, names: list[str]) -> None:
    style: dict = {"rotation": 45, "rotation_mode": "anchor", "ha": "right"}
    if max(map(len, names), default=0) * len(names) < 12 * axes.figure.get_size_inches()[0]:  # type: ignore[union-attr]
        style = {"ha": "center"}
    below = axes.get_xaxis_transform() + ScaledTranslation(0, -0.05, axes.figure.dpi_scale_trans)
    for place, name in enumerate(names if len(names) <= _MOST_NAMED_COLUMNS else ()):
        axes.text(place + 0.5, 0, short(name, 26), transform=below, va="top", size=8, **style)


@rendered
def forest(cohorts: dict[str, Interval], mean: Interval, label: str, chance: float) -> Figure:
    figure, axes = canvas(4, 0.4 + 0.22 * len(cohorts))
    estimates, lows, highs = np.transpose(list(cohorts.values()))
    rows, last = np.arange(len(cohorts)), len(cohorts)
    axes.axvline(chance, color=GREY, linestyle="--", linewidth=1)
    axes.hlines(rows, lows, highs, color=BLUE, linewidth=1.2)
    axes.plot(estimates, rows, "s", ms=4, color=BLUE)
    corners = [mean.low, mean.estimate, mean.high, mean.estimate]
    axes.fill(corners, last + np.array([0, 0.3, 0, -0.3]), color=ORANGE)
    name_rows(axes, [*cohorts, "mean"])
    axes.set(xlabel=f"{label}, with its 95% interval")
    return figure
