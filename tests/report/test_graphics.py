"""A plot's three files show the same marks, where its axes say."""

import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from genesel.report.drawing import DPI, rendered
from genesel.report.graphics import axes
from genesel.report.graphics.plot import Plot, shades

NAME = "IFN-γ <b>&(日"  # noqa: RUF001


def example():
    plot = Plot(2, 1, axes.between(0, 10, "Across"), axes.rows([NAME, "second"]))
    plot.cells(
        np.array([[0.0, 1], [1, np.nan]]), axes.between(0, 1, "Scale"), ["#000000", "#00ff00"]
    )
    plot.dots([2.5, np.nan], 1, "#ff0000", 6, label="a dot")
    plot.line([np.nan, 1], 0, "#0000ff", label="nothing")
    return plot


@pytest.fixture(scope="module")
def files():
    return rendered(example)()


def test_the_svg_keeps_text_as_text(files):
    root = ElementTree.fromstring(files["svg"])
    assert all(float(text.get("textLength")) > 0 for text in root.iterfind("{*}text") if text.text)
    words = {text.text for text in root.findall("{*}text")}
    assert {NAME, "Across", "Scale", "a dot", "10"} <= words and "nothing" not in words
    dot = root.find("*/{*}circle")
    assert [float(dot.get(key)) for key in ("cx", "cy", "r")] == [36, 54, 3]


def test_the_png_has_each_mark_in_its_place_and_a_clear_margin(files):
    pixels = np.array(Image.open(io.BytesIO(files["png"])).convert("RGB"))
    page = example().finished()[1]

    def colour(x, y):
        column, row = ((np.array([x, y]) - page[:2]) * DPI / 72).astype(int)
        return pixels[row, column].tolist()

    assert colour(36, 54) == [255, 0, 0]
    assert [colour(36, 18), colour(108, 18)] == [[0, 0, 0], [0, 255, 0]]
    assert colour(108, 54) == [201, 206, 212]
    assert (pixels[[0, -1]] == 255).all() and (pixels[:, [0, -1]] == 255).all()


def test_the_pdf_has_the_figures_size_in_points_and_holds_its_font(files):
    box = re.search(rb"/MediaBox ?\[(.*?)\]", files["pdf"])[1]
    assert [float(end) for end in box.split()] == [0, 0, *example().finished()[1][2:]]
    assert b"/FontFile" in files["pdf"]


def test_a_figure_has_the_same_bytes_every_time():
    def with_more_resources():
        plot = example()
        for opacity in (0.2, 0.5):
            plot.area([1, 5, 9], [0, 1, 0], "#ff0000", opacity)
        return plot

    first, *others = (rendered(with_more_resources)() for _ in range(12))
    assert all(other == first for other in others)


@pytest.mark.parametrize("seed", range(3))
def test_an_axis_holds_its_values_and_its_ticks_say_where_they_are(seed):
    rng = np.random.default_rng(seed)
    for _ in range(100):
        size = 10.0 ** rng.integers(-9, 12)
        values = size * (rng.choice([0, 1, 1e4]) + rng.normal(size=rng.integers(1, 4)))
        axis = axes.around([*values, np.nan], "")
        assert axis.low < values.min() <= values.max() < axis.high and 2 <= len(axis.ticks) <= 8
        for at, name in axis.ticks:
            assert abs(float(name.replace(",", "")) - at) < 1e-3 * (axis.high - axis.low)


def test_many_dots_are_merged_only_where_they_overlap():
    plot = Plot(2, 2, axes.percent("x"), axes.percent("y"))
    plot.dots(*np.vstack([np.random.default_rng(0).normal(20, 1, (50_000, 2)), [90, 90]]).T, "#000")
    (dots,) = plot.marks
    assert len(dots.points) < 200 and plot.at(90, 90).tolist()[0] in dots.points.tolist()


def test_shades_run_from_the_first_colour_to_the_last():
    found = shades(np.array([-1, 0.25, 2]), ["#000000", "#c86400", "#ffffff"])
    assert found.tolist() == [[0, 0, 0], [100, 50, 0], [255, 255, 255]]
