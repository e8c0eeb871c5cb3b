"""The figures of predicted survival and values."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from genesel.core.outcome import Survival
from genesel.evaluation.intervals import Interval
from genesel.evaluation.kaplan_meier import Curve
from genesel.kernels.arrays import Floats
from genesel.report.drawing import BLUE, GREY, ORANGE, canvas, legend, rendered

_MOST_VECTOR_POINTS = 2000


@rendered
def kaplan_meier(groups: dict[str, tuple[Curve, Survival, Floats]]) -> Figure:
    """From each group's curve, and the outcomes and weights of its rows."""
    figure, axes = canvas(4.4, 2.6)
    last = max(curve.times[-1] for curve, _, _ in groups.values()) or 1
    ticks = [tick for tick in MaxNLocator(6).tick_values(0, last) if tick <= last]
    under = axes.get_xaxis_transform()
    axes.text(-0.06, -0.27, "At risk", transform=axes.transAxes, ha="right", weight="bold")
    for row, (name, (curve, outcome, weights)) in enumerate(groups.items()):
        colour, height = (BLUE, ORANGE)[name.startswith("high")], -0.34 - 0.07 * row
        axes.step(curve.times, 100 * curve.survival, where="post", color=colour, label=name)
        band = 100 * curve.low, 100 * curve.high
        axes.fill_between(curve.times, *band, step="post", color=colour, alpha=0.15, linewidth=0)
        lost = np.unique(outcome.time[~outcome.event])
        marks = 100 * curve.survival[np.searchsorted(curve.times, lost, "right") - 1]
        axes.plot(lost, marks, "|", ms=4, mew=0.6, color=colour)
        axes.text(-0.06, height, name, transform=axes.transAxes, ha="right", color=colour)
        for tick in ticks:
            at_risk = f"{weights @ (outcome.time >= tick):.0f}"
            axes.text(tick, height, at_risk, transform=under, ha="center", color=colour)
    axes.set(xlabel="Time", xticks=ticks, xlim=(0, last * 1.02))
    axes.set(ylabel="Survival (%)", ylim=(0, 102))
    legend(axes)
    return figure


@rendered
def calibration(points: list[tuple[float, Interval]]) -> Figure:
    figure, axes = canvas(2.8, 2.8)
    predicted, observed, low, high = 100 * np.array([(p, *seen) for p, seen in points]).T
    axes.plot([0, 100], [0, 100], "--", color=GREY, linewidth=1)
    axes.vlines(predicted, low, high, color=BLUE, linewidth=1, alpha=0.5)
    axes.plot(predicted, observed, "o-", ms=4, color=BLUE)
    axes.set(xlabel="Predicted survival (%)", xlim=(-2, 102))
    axes.set(ylabel="Observed (%), with its 95% interval", ylim=(-2, 102))
    return figure


@rendered
def predicted_and_observed(predicted: Floats, observed: Floats) -> Figure:
    figure, axes = canvas(2.8, 2.8)
    both = np.append(predicted, observed)
    ends = both.min(), both.max()
    axes.plot(ends, ends, "--", color=GREY, linewidth=1)
    many = len(observed) > _MOST_VECTOR_POINTS
    axes.plot(predicted, observed, "o", ms=3.5, mew=0, alpha=0.6, color=BLUE, rasterized=many)
    if ends[0] > 0 and ends[1] > 100 * ends[0] and both.mean() > 1.5 * np.median(both):
        axes.set(xscale="log", yscale="log")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter("{x:g}")
    axes.set(xlabel="Predicted", ylabel="Observed")
    return figure
