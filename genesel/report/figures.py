"""The figures of an experiment's report."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from genesel.kernels.arrays import Floats
from genesel.methods.predictors.c45 import Tree
from genesel.report.drawing import (
    BLUE,
    COLOURS,
    GREY,
    ORANGE,
    canvas,
    colour,
    legend,
    name_rows,
    rendered,
    rendered_as_svg,
    short,
)

MOST_NAMED_CELLS = 24
TREE_DEPTH = 5


@rendered_as_svg
def accuracy_by_cell(names: list[str], held_out: Floats, apparent: Floats) -> Figure:
    figure, axes = canvas(4.5, 0.2 + 0.25 * len(names))
    rows = np.arange(len(names))
    axes.hlines(rows, held_out, apparent, color=GREY, linewidth=1, zorder=1)
    for values, label, style in (
        (held_out, "held out", {"color": BLUE}),
        (apparent, "apparent", {"facecolor": "white", "edgecolor": ORANGE}),
    ):
        if not np.isnan(values).all():
            axes.scatter(values, rows, label=label, **style)  # type: ignore[arg-type]
    name_rows(axes, names, 50)
    axes.set(xlabel="Accuracy (%)")
    axes.grid(axis="x", alpha=0.3)
    legend(axes)
    return figure


@rendered_as_svg
def apparent_against_held_out(kinds: list[str], held_out: Floats, apparent: Floats) -> Figure:
    figure, axes = canvas(4, 3.6)
    kinds = kinds if len(set(kinds)) <= len(COLOURS) else ["a cell"] * len(kinds)
    for number, kind in enumerate(dict.fromkeys(kinds)):
        of_kind = np.array(kinds) == kind
        axes.plot(
            held_out[of_kind], apparent[of_kind], "o", ms=5, color=colour(number), label=short(kind)
        )
    low, high = np.nanmin([held_out, apparent]) - 2, np.nanmax([held_out, apparent]) + 1
    axes.plot([low, high], [low, high], "--", color=GREY, linewidth=1, label="equal")
    axes.set(
        xlabel="Held-out accuracy (%)",
        ylabel="Apparent accuracy (%)",
        xlim=(low, high),
        ylim=(low, high),
    )
    legend(axes)
    return figure


@rendered_as_svg
def convergence(histories: list[list[float]]) -> Figure:
    figure, axes = canvas(5.6, 2.8)
    for number, history in enumerate(histories):
        axes.plot(
            100 * np.array(history),
            color=colour(number),
            linewidth=1.1,
            marker="o",
            ms=3,
            markevery=[-1],
        )
    axes.set(xlabel="Generation", ylabel="Mean score (% of training samples)")
    return figure


@rendered_as_svg
def z_scores(scores: Floats) -> Figure:
    figure, axes = canvas(5.6, 2.6)
    edges = np.arange(len(scores) + 1) + 0.5
    axes.stairs(np.maximum(scores, 0), edges, fill=True, color=BLUE)
    axes.stairs(np.minimum(scores, 0), edges, fill=True, color=GREY)
    axes.axhline(0, color="black", linewidth=0.8)
    axes.set(xlabel="Genes, most often chosen first", ylabel="Z-score", xlim=edges[[0, -1]])
    return figure


@rendered_as_svg
def intervals(table: pd.DataFrame, title: str) -> Figure:
    figure, axes = canvas(4.5, 0.2 + 0.3 * len(table))
    rows = np.arange(len(table))
    axes.hlines(rows, table["low"], table["high"], color=BLUE)
    axes.plot(table["mean"], rows, "o", color=BLUE)
    name_rows(axes, table["method"].tolist())
    axes.set(xlabel=f"{title}{' (%)' * ('accuracy' in title)}, with its 95% interval")
    axes.grid(axis="x", alpha=0.3)
    return figure


@rendered
def decision_tree(tree: Tree, genes: Sequence[str], classes: Sequence[str]) -> Figure:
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
    figure, axes = canvas(2.2 + 1.45 * depth, 0.4 + 0.45 * n_leaves)
    for x, row, child_row, test in edges:
        axes.plot([x + 0.2, x + 0.2, x + 1], [row, child_row, child_row], color=GREY, linewidth=1)
        above = child_row < row
        offset = (3, 2 if above else -3)
        axes.annotate(
            test,
            (x + 0.2, child_row),
            offset,
            textcoords="offset points",
            size=7.5,
            va="bottom" if above else "top",
        )
    for x, row, text, fill in boxes:
        axes.text(
            x, row, text, va="center", size=8, bbox={"boxstyle": "round", "fc": fill, "ec": GREY}
        )
    axes.set(xlim=(-0.1, depth + 1.3), ylim=(n_leaves - 0.4, -0.6))
    axes.set_axis_off()
    return figure
