"""The look that all figures share."""

import io
import warnings
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

Arguments = ParamSpec("Arguments")

BLUE, ORANGE, GREY = "#0072b2", "#d55e00", "#8a929b"
COLOURS = [
    *(BLUE, ORANGE, "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", GREY),
    *("#7f3c8d", "#80ba5a", "#8c564b", "#e73f74", "#3969ac", "#bcbd22", "#17becf"),
]

_STYLE = {
    "font.size": 9,
    "text.parse_math": False,  # a name may hold $
    "svg.fonttype": "none",
    "svg.hashsalt": "genesel",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}


def svg(draw: Callable[Arguments, Figure]) -> Callable[Arguments, bytes]:
    """Turn a function that draws a figure into one that gives its SVG."""

    @wraps(draw)
    def rendered(*args: Arguments.args, **kwargs: Arguments.kwargs) -> bytes:
        output = io.BytesIO()
        with matplotlib.rc_context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
            # The reader's browser sets the text, in whatever font has the letters.
            warnings.filterwarnings("ignore", "Glyph .* missing")
            draw(*args, **kwargs).savefig(
                output, format="svg", metadata={"Date": None, "Creator": None}
            )
        return output.getvalue()

    return rendered


def canvas(width: float, height: float) -> tuple[Figure, Axes]:
    figure = Figure((width, height), layout="constrained")
    return figure, figure.subplots()


def colour(number: int) -> str:
    return COLOURS[number % len(COLOURS)]


def short(name: object, most: int = 40) -> str:
    text = "".join(letter if letter.isprintable() else " " for letter in str(name))
    return text if len(text) <= most else text[: most - 1] + "…"
