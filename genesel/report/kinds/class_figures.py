"""The figures of predicted classes."""

import numpy as np

from genesel.evaluation.classes import Roc
from genesel.evaluation.probabilities import Bin, NetBenefit
from genesel.kernels.arrays import Floats
from genesel.report.drawing import (
    BLUE,
    GREY,
    ORANGE,
    PALE_GREY,
    calibration_plot,
    colour,
    rendered,
    short,
    square,
)
from genesel.report.graphics.axes import between, percent
from genesel.report.graphics.marks import BLACK, Line
from genesel.report.graphics.plot import Plot

_MOST_NAMED = 10


@rendered
def roc_curves(curves: dict[str, Roc], point: tuple[float, float] | None) -> Plot:
    """Of many classes, the hardest are named and the others are grey."""
    plot = square(percent("False positives (%)", 2), percent("Sensitivity (%)", 2))
    hardest = sorted(curves, key=lambda name: np.trapezoid(*curves[name][::-1]))[:_MOST_NAMED]
    for false, true in (others := [curves[name] for name in curves if name not in hardest]):
        plot.line(100 * false, 100 * true, PALE_GREY, 0.8)
    for number, name in enumerate(name for name in curves if name in hardest):
        false, true = curves[name]
        plot.line(100 * false, 100 * true, colour(number), label="" if point else short(name, 26))
    if others:
        plot.key(f"{len(others)} easier classes", Line(np.empty(0), PALE_GREY, 0.8))
    if point:
        plot.dots(100 * point[0], 100 * point[1], ORANGE, 7)
    return plot


@rendered
def calibration(bins: list[Bin]) -> Plot:
    return calibration_plot("Predicted (%)", bins)


@rendered
def decision_curve(thresholds: Floats, benefit: NetBenefit) -> Plot:
    top = max(benefit.model.max(), benefit.treat_all.max(), 0.001)
    x, y = percent("Threshold probability (%)"), between(-0.2 * top, 1.1 * top, "Net benefit", 7)
    plot = Plot(4, 2.6, x, y)
    # What falls below the plot runs along its edge.
    plot.line(100 * thresholds, np.maximum(benefit.model, y.low), BLUE, label="act on the panel")
    plot.line(100 * thresholds, np.maximum(benefit.treat_all, y.low), GREY, 1, "act for all")
    plot.line([0, 100], 0, BLACK, 1, "act for none")
    return plot
