"""The figures of predicted survival and values."""

import numpy as np

from genesel.core.outcome import Survival
from genesel.evaluation.intervals import Interval
from genesel.evaluation.kaplan_meier import Curve
from genesel.kernels.arrays import Floats
from genesel.report.drawing import BLUE, ORANGE, calibration_plot, rendered, square
from genesel.report.graphics.axes import around, around_powers, between, percent
from genesel.report.graphics.marks import Line
from genesel.report.graphics.plot import Plot


@rendered
def kaplan_meier(groups: dict[str, tuple[Curve, Survival, Floats]]) -> Plot:
    """From each group's curve, and the outcomes and weights of its rows."""
    last = max(curve.times[-1] for curve, _, _ in groups.values()) or 1
    y = percent("Survival (%)")._replace(high=102)
    plot = Plot(4.4, 2.6, x := between(0, last * 1.02, "Time", 8), y)
    plot.text(0, 0, "At risk", (-20, 40), anchor=1)
    for row, (name, (curve, outcome, weights)) in enumerate(groups.items()):
        colour, below = (BLUE, ORANGE)[name.startswith("high")], 53 + 12 * row
        times = curve.times.repeat(2)[1:]
        survival, low, high = (
            100 * each.repeat(2)[:-1] for each in (curve.survival, curve.low, curve.high)
        )
        plot.area(np.append(times, times[::-1]), np.append(low, high[::-1]), colour, 0.15)
        plot.line(times, survival, colour, label=name)
        lost = outcome.time[~outcome.event]
        heights = 100 * curve.survival[np.searchsorted(curve.times, lost, "right") - 1]
        places = np.unique((4 * plot.at(lost, heights)).round(), axis=0) / 4
        plot.marks += [Line(ends, colour, 0.6) for ends in places[:, None] + [(0, -2.5), (0, 2.5)]]
        plot.text(0, 0, name, (-20, below), anchor=1, colour=colour)
        for tick, _ in x.ticks:
            at_risk = f"{weights @ (outcome.time >= tick):.0f}"
            plot.text(tick, 0, at_risk, (0, below), anchor=0.5, colour=colour)
    return plot


@rendered
def calibration(points: list[tuple[float, Interval]]) -> Plot:
    return calibration_plot("Predicted survival (%)", points)


@rendered
def predicted_and_observed(predicted: Floats, observed: Floats) -> Plot:
    both = np.array([predicted, observed])
    if both.max() > 100 * both.min() > 0 and both.mean() > 1.5 * np.median(both):
        x = around_powers(both := np.log10(both), "Predicted")
    else:
        x = around(both, "Predicted")
    plot = square(x, x._replace(title="Observed"))
    plot.dots(both[0], both[1], BLUE, 3.5, opacity=0.6)
    return plot
