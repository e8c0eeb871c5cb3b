"""The figures of predicted classes."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from genesel.evaluation.classes import Roc
from genesel.evaluation.probabilities import Bin, NetBenefit
from genesel.kernels.arrays import Floats
from genesel.report.drawing import BLUE, GREY, ORANGE, canvas, colour, legend, rendered, short

_MOST_NAMED = 10
_TICKS = (0, 25, 50, 75, 100)


@rendered
def roc_curves(curves: dict[str, Roc], point: tuple[float, float] | None) -> Figure:
    """Of many classes, the hardest are named and the others are grey."""
    figure, axes = _square("False positives (%)", "Sensitivity (%)")
    hardest = sorted(curves, key=lambda name: np.trapezoid(*curves[name][::-1]))[:_MOST_NAMED]
    for number, name in enumerate(name for name in curves if name in hardest):
        axes.plot(*100 * np.array(curves[name]), color=colour(number), label=f" {short(name, 26)}")
    gap = np.full((2, 1), np.nan)
    if others := [np.hstack([curves[name], gap]) for name in curves if name not in hardest]:
        label = f" {len(others)} easier classes"
        axes.plot(*100 * np.hstack(others), color="#c9ced4", lw=0.8, zorder=1, label=label)
    if point:
        axes.plot(*100 * np.array(point), "o", color=ORANGE)
    else:
        legend(axes)
    return figure


@rendered
def calibration(bins: list[Bin]) -> Figure:
    figure, axes = _square("Predicted (%)", "Observed (%), with its 95% interval")
    predicted, observed, low, high = 100 * np.array([(b.predicted, *b.observed) for b in bins]).T
    axes.vlines(predicted, low, high, color=BLUE, linewidth=1, alpha=0.5)
    axes.plot(predicted, observed, "o-", ms=4, color=BLUE)
    return figure


@rendered
def decision_curve(thresholds: Floats, benefit: NetBenefit) -> Figure:
    figure, axes = canvas(4, 2.6)
    axes.plot(100 * thresholds, benefit.model, color=BLUE, label="act on the panel")
    axes.plot(100 * thresholds, benefit.treat_all, color=GREY, linewidth=1, label="act for all")
    axes.axhline(0, color="black", linewidth=1, label="act for none")
    top = max(benefit.model.max(), benefit.treat_all.max(), 0.001)
    axes.set(xlabel="Threshold probability (%)", xlim=(0, 100), xticks=_TICKS)
    axes.set(ylabel="Net benefit", ylim=(-0.2 * top, 1.1 * top))
    axes.locator_params(axis="y", nbins=5)
    legend(axes)
    return figure


def _square(xlabel: str, ylabel: str) -> tuple[Figure, Axes]:
    figure, axes = canvas(2.8, 2.8)
    axes.plot([0, 100], [0, 100], "--", color=GREY, linewidth=1)
    axes.set(xlabel=xlabel, xlim=(-2, 102), xticks=_TICKS)
    axes.set(ylabel=ylabel, ylim=(-2, 102), yticks=_TICKS)
    return figure, axes
