"""The figures of a panel's report."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from genesel.evaluation.intervals import Interval
from genesel.evaluation.performance import Roc
from genesel.kernels.arrays import Floats, Ints
from genesel.report.drawing import (
    BLUE,
    GREY,
    ORANGE,
    canvas,
    colour,
    legend,
    name_rows,
    rendered,
    short,
)


@rendered
def roc_curves(curves: dict[str, Roc]) -> Figure:
    figure, axes = canvas(6.4, max(3.6, 0.2 * len(curves)))
    axes.plot([0, 100], [0, 100], "--", color=GREY, linewidth=1)
    lines = [
        axes.plot(100 * curve.false_positive_rate, 100 * curve.true_positive_rate, color=colour(n))[
            0
        ]
        for n, curve in enumerate(curves.values())
    ]
    axes.set(xlabel="False positives (%)", ylabel="Sensitivity (%)", aspect="equal")
    labels = [f" {short(name, 26)} (AUC {curve.auc:.2f})" for name, curve in curves.items()]
    axes.legend(lines, labels)
    return figure


@rendered
def accuracy_by_size(curve: pd.DataFrame, chosen: int, yardstick: float) -> Figure:
    figure, axes = canvas(6.4, 3.4)
    axes.plot(
        curve["n_genes"],
        curve["balanced_accuracy"],
        "o-",
        ms=4,
        color=BLUE,
        label="balanced accuracy",
    )
    axes.plot(curve["n_genes"], curve["accuracy"], ".-", color=BLUE, alpha=0.35, label="accuracy")
    axes.axhline(
        yardstick, color=GREY, linestyle="--", linewidth=1, label="SVM on all genes (balanced)"
    )
    axes.axvline(chosen, color=ORANGE, linewidth=1, label="this panel's size")
    axes.set(xlabel="Genes", ylabel="Held out (%)")
    axes.locator_params(axis="x", integer=True)
    legend(axes)
    return figure


@rendered
def stability(genes: list[str], shares: Floats, in_panel: Floats) -> Figure:
    figure, axes = canvas(6.4, 0.8 + 0.19 * len(genes))
    rows = np.arange(len(genes))
    axes.barh(rows, shares, color=np.where(in_panel, BLUE, GREY).tolist())
    axes.set_yticks(rows, [short(gene, 30) for gene in genes], size=8)
    axes.set(xlabel="Splits that chose the gene (%)", xlim=(0, 100), ylim=(len(genes) - 0.5, -0.5))
    return figure


@rendered
def heat_map(percentiles: Floats, y: Ints, genes: list[str], classes: list[str]) -> Figure:
    figure, axes = canvas(7.5, 1.9 + 0.19 * len(genes))
    order = np.argsort(y, kind="stable")
    image = axes.imshow(
        percentiles[order].T, cmap="RdBu_r", vmin=0, vmax=100, aspect="auto", interpolation="none"
    )
    present, sizes = np.unique(y, return_counts=True)
    ends = sizes.cumsum() - 0.5
    axes.vlines(ends[:-1], -0.5, len(genes) - 0.5, color="black", linewidth=1.2)
    axes.set_xticks(
        ends - sizes / 2,
        [short(classes[c], 22) for c in present],
        rotation=40,
        ha="right",
        rotation_mode="anchor",
    )
    axes.set_yticks(range(len(genes)), [short(gene, 30) for gene in genes], size=8)
    figure.colorbar(image, label="Percentile within the gene", fraction=0.03)
    return figure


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
