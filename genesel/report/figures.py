"""The figures of an experiment's report."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from genesel.kernels.arrays import Floats
from genesel.report.drawing import (
    BLUE,
    COLOURS,
    GREY,
    ORANGE,
    colour,
    named_rows,
    rendered,
    rendered_as_svg,
    short,
)
from genesel.report.graphics.axes import Axis, around, between
from genesel.report.graphics.marks import BLACK, Area, Line, bounds
from genesel.report.graphics.plot import Plot

if TYPE_CHECKING:
    from genesel.methods.predictors.c45 import Tree

MOST_NAMED_CELLS = 24
TREE_DEPTH = 5


@rendered_as_svg
def accuracy_by_cell(names: list[str], held_out: Floats, apparent: Floats) -> Plot:
    x = around([held_out, apparent], "Accuracy (%)")
    plot, rows = Plot(4.5, 0.2 + 0.25 * len(names), x, named_rows(names, 50)), range(len(names))
    plot.grid()
    for row in rows:
        plot.line([held_out[row], apparent[row]], row, GREY, 1)
    plot.dots(apparent, rows, ORANGE, 7, "apparent")
    plot.dots(held_out, rows, BLUE, 5.5, "held out")
    return plot


@rendered_as_svg
def apparent_against_held_out(kinds: list[str], held_out: Floats, apparent: Floats) -> Plot:
    low, high = np.nanmin([held_out, apparent]) - 2, np.nanmax([held_out, apparent]) + 1
    x, y = (between(low, high, f"{how} accuracy (%)") for how in ("Held-out", "Apparent"))
    plot = Plot(4, 3.6, x, y)
    kinds = kinds if len(set(kinds)) <= len(COLOURS) else ["a cell"] * len(kinds)
    for number, kind in enumerate(dict.fromkeys(kinds)):
        of_kind = np.array(kinds) == kind
        plot.dots(held_out[of_kind], apparent[of_kind], colour(number), 6, short(kind))
    plot.dashes([low, high], [low, high], GREY, "equal")
    return plot


@rendered_as_svg
def convergence(histories: list[list[float]]) -> Plot:
    x = around([0, max(map(len, histories)) - 1], "Generation", whole=True)
    y = around(100 * np.concatenate(histories), "Mean score (% of training samples)")
    plot = Plot(5.6, 2.8, x, y)
    for number, history in enumerate(histories):
        plot.line(range(len(history)), 100 * np.array(history), colour(number), 1.1)
        plot.dots(len(history) - 1, 100 * history[-1], colour(number))
    return plot


@rendered_as_svg
def z_scores(scores: Floats) -> Plot:
    x = between(0.5, len(scores) + 0.5, "Genes, most often chosen first", whole=True)
    plot = Plot(5.6, 2.6, x, around(np.append(scores, 0), "Z-score"))
    edges = np.arange(len(scores) + 1).repeat(2) + 0.5
    plot.area(edges, np.pad(np.fmax(scores, 0).repeat(2), 1), BLUE)
    plot.area(edges, np.pad(np.fmin(scores, 0).repeat(2), 1), GREY)
    plot.line(x[:2], 0, BLACK, 0.8)
    return plot


@rendered_as_svg
def intervals(table: pd.DataFrame, title: str) -> Plot:
    title += f"{' (%)' * ('accuracy' in title)}, with its 95% interval"
    x = around(table[["low", "mean", "high"]].to_numpy(float), title)
    plot = Plot(4.5, 0.2 + 0.3 * len(table), x, named_rows(table["method"].tolist()))
    plot.grid()
    for row, ends in enumerate(table[["low", "high"]].to_numpy(float)):
        plot.line(ends, row, BLUE)
    plot.dots(table["mean"], range(len(table)), BLUE, 7)
    return plot


@rendered
def decision_tree(tree: "Tree", genes: Sequence[str], classes: Sequence[str]) -> Plot:
    """Drawn from left to right, so that a leaf takes one line."""
    boxes: list[tuple[int, float, str, str]] = []
    edges: list[tuple[int, float, float, str]] = []
    n_leaves = 0

    def place(node: int, depth: int) -> float:
        nonlocal n_leaves
        counts, gene = tree.counts[node], tree.gene[node]
        if gene < 0 or depth == TREE_DEPTH:
            row, n_leaves = float(n_leaves), n_leaves + 1
            leaf = f"{short(classes[counts.argmax()], 18)} ({counts.max()} of {counts.sum()})"
            boxes.append((depth, row, leaf if gene < 0 else f"… {counts.sum()} samples", "#fdf0e6"))
            return row
        rows = [place(child, depth + 1) for child in (tree.left[node], tree.right[node])]
        row = sum(rows) / 2
        boxes.append((depth, row, short(genes[gene], 16), "#e3f0f8"))
        for child_row, sign in zip(rows, "≤>", strict=True):
            edges.append((depth, row, child_row, f"{sign} {tree.threshold[node]:.5g}"))
        return row

    place(0, 0)
    depth = max(box[0] for box in boxes)
    across, down = Axis(-0.1, depth + 1.3), Axis(n_leaves - 0.4, -0.6)
    plot = Plot(2.2 + 1.45 * depth, 0.4 + 0.45 * n_leaves, across, down)
    for x, row, child_row, test in edges:
        plot.line([x + 0.2, x + 0.2, x + 1], [row, child_row, child_row], GREY, 1)
        plot.text(x + 0.2, child_row, test, (3, -6 if child_row < row else 6), size=7.5)
    for x, row, words, fill in boxes:
        corners = bounds([text := plot.text(x, row, words)], margin=2).corners
        plot.marks[-1:] = Area(corners, fill), Line(corners[[0, 1, 2, 3, 0, 1]], GREY, 1), text
    return plot
