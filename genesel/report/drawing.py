"""The look that all figures share."""

import io
import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from typing import Any, ParamSpec

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from genesel.report.page import Picture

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
    "axes.titley": 1,  # which spares the search for a place
    "legend.frameon": False,
    "legend.fontsize": 8,
}
_FORMATS: dict[str, dict[str, Any]] = {
    "svg": {"metadata": {"Date": None, "Creator": None}},
    "pdf": {"metadata": {"CreationDate": None}},
    "png": {"dpi": 180, "pil_kwargs": {"compress_level": 1}},
}
_LEGEND_ROWS = 20


def rendered(
    draw: Callable[Arguments, Figure], formats: Iterable[str] = ()
) -> Callable[Arguments, Picture]:
    """Turn a function that draws a figure into one that gives its files, by default all."""

    @wraps(draw)
    def picture(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Picture:
        files = {name: io.BytesIO() for name in formats or _FORMATS}
        with matplotlib.rc_context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
            # The reader's browser sets the SVG's text, in whatever font has the letters.
            warnings.filterwarnings("ignore", "Glyph .* missing")
            figure = draw(*args, **kwargs)
            # Measured once for all formats: a layout engine would draw each several times.
            edges = figure.get_tightbbox().padded(0.08)
            _pin_labels(figure)
            for name, file in files.items():
                figure.savefig(file, format=name, bbox_inches=edges, **_FORMATS[name])
        return {name: file.getvalue() for name, file in files.items()}

    return picture


def rendered_as_svg(draw: Callable[Arguments, Figure]) -> Callable[Arguments, Picture]:
    """For a grid's figures: the other formats would be a tenth of a short run."""
    return rendered(draw, ["svg"])


def _pin_labels(figure: Figure) -> None:
    """Where they are, or each drawing would measure the ticks again to place them."""
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            place = axis.label.get_transform().transform(axis.label.get_position())
            axis.set_label_coords(*axes.transAxes.inverted().transform(place))


def canvas(width: float, height: float) -> tuple[Figure, Axes]:
    """The inches are the plot's own. Labels and legends add to them."""
    figure = Figure((width, height))
    FigureCanvasAgg(figure)
    return figure, figure.add_axes((0, 0, 1, 1))


def legend(axes: Axes) -> None:
    """To the right of the plot."""
    columns = -(-len(axes.get_legend_handles_labels()[1]) // _LEGEND_ROWS)
    axes.legend(loc="upper left", bbox_to_anchor=(1.02, 1), borderaxespad=0, ncols=columns or 1)


def name_rows(axes: Axes, names: Sequence[str], most: int = 40) -> None:
    """From the top down. Plain texts are several times quicker to draw than ticks."""
    axes.set(yticks=[], ylim=(len(names) - 0.5, -0.5))
    beside = axes.get_yaxis_transform()
    for row, name in enumerate(names):
        axes.text(-0.015, row, short(name, most), transform=beside, ha="right", va="center", size=8)


def colour(number: int) -> str:
    return COLOURS[number % len(COLOURS)]


def short(name: object, most: int = 40) -> str:
    text = "".join(letter if letter.isprintable() else " " for letter in str(name))
    return text if len(text) <= most else text[: most - 1] + "…"
