"""The look that all figures share, and their files."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from typing import ParamSpec

import numpy as np
import vl_convert

from genesel.report.graphics import axes, svg
from genesel.report.graphics.marks import Box
from genesel.report.graphics.plot import Plot
from genesel.report.page import Picture

Arguments = ParamSpec("Arguments")

BLUE, ORANGE, GREY = "#0072b2", "#d55e00", "#8a929b"
PALE_BLUE, PALE_GREY = "#80b8d8", "#c9ced4"
COLOURS = [
    *(BLUE, ORANGE, "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", GREY),
    *("#7f3c8d", "#80ba5a", "#8c564b", "#e73f74", "#3969ac", "#bcbd22", "#17becf"),
]
DPI = 200

# vl-convert takes a pixel for a point.
_FILES: dict[str, Callable[[str, Box], bytes]] = {
    "svg": lambda body, page: svg.document(body, page, "pt").encode(),
    "pdf": lambda body, page: _in_order(vl_convert.svg_to_pdf(svg.document(body, page, "px"))),
    "png": lambda body, page: vl_convert.svg_to_png(svg.document(body, page, "px"), ppi=DPI),
}


def _in_order(pdf: bytes) -> bytes:
    """vl-convert lists a page's resources in any order, and a run must give the same bytes."""
    references = rb"(?m)(?:^ +/\w+ \d+ 0 R\n){2,}"
    return re.sub(references, lambda found: b"".join(sorted(found[0].splitlines(True))), pdf)


def rendered(
    draw: Callable[Arguments, Plot], formats: Iterable[str] = _FILES
) -> Callable[Arguments, Picture]:
    """Turn a function that draws a plot into one that gives its files."""

    @wraps(draw)
    def picture(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Picture:
        marks, page = draw(*args, **kwargs).finished()
        body = svg.elements(marks)
        return {name: _FILES[name](body, page) for name in formats}

    return picture


def rendered_as_svg(draw: Callable[Arguments, Plot]) -> Callable[Arguments, Picture]:
    """For a grid's figures."""
    return rendered(draw, ["svg"])


def named_rows(names: Sequence[str], most: int = 40) -> axes.Axis:
    return axes.rows([short(name, most) for name in names])


def square(x: axes.Axis, y: axes.Axis) -> Plot:
    """With the diagonal."""
    plot = Plot(2.8, 2.8, x, y)
    plot.dashes(x[:2], y[:2], GREY)
    return plot


def calibration_plot(predicted_title: str, points: Iterable[tuple[float, Sequence[float]]]) -> Plot:
    """From each predicted share, and the observed one with its interval."""
    observed_title = "Observed (%), with its 95% interval"
    plot = square(axes.percent(predicted_title, 2), axes.percent(observed_title, 2))
    predicted, observed, low, high = 100 * np.array([(at, *seen) for at, seen in points]).T
    for at, *ends in zip(predicted, low, high, strict=True):
        plot.line(at, ends, PALE_BLUE, 1)
    plot.line(predicted, observed, BLUE)
    plot.dots(predicted, observed, BLUE, 5)
    return plot


def colour(number: int) -> str:
    return COLOURS[number % len(COLOURS)]


def short(name: object, most: int = 40) -> str:
    words = "".join(letter if letter.isprintable() else " " for letter in str(name)).split()
    text = " ".join(words)  # as SVG would show it
    return text if len(text) <= most else text[: most - 1] + "…"
