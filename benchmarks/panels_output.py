"""The Markdown tables and the figure of panels.py."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from scipy import stats

from genesel.kernels.arrays import Floats

OURS = "genesel"
SIZES = (2, 5, 10, 20, 30)
TABULATED = (5, 10, 20)

Result = dict[str, Floats]  # of one data set: for each method, its accuracy at each size


def means(results: list[Result]) -> None:
    rows = ([method, _triple(_mean(results, method))] for method in results[0])
    _table(["Balanced accuracy at 5 / 10 / 20 genes, %", "All bundled sets"], rows)


def leads(results: list[Result]) -> None:
    """Our lead over the peer that is best in each cell, with a 95% interval paired over sets."""
    pairs = [(size, size) for size in TABULATED] + [(5, 10), (10, 20)]
    rows = ([f"{mine} against {theirs}", _lead(results, mine, theirs)] for mine, theirs in pairs)
    _table(["Our genes against the best peer's", "All bundled sets"], rows)


def by_set(results: dict[str, Result]) -> None:
    def cell(result: Result, size: int) -> str:
        peer, at = _best_peer([result], size), SIZES.index(size)
        return f"{result[OURS][at]:.1f} / {result[peer][at]:.1f} ({peer.split(',')[0]})"

    rows = ([name, *(cell(result, size) for size in TABULATED)] for name, result in results.items())
    _table(["Ours / that set's best peer", *(f"{size} genes" for size in TABULATED)], rows)


def own_sizes(results: dict[str, list[tuple[float, float]]]) -> None:
    rows = ([name, *map("{:.1f}".format, np.mean(sets, axis=0))] for name, sets in results.items())
    _table(["At its own size", "Balanced accuracy, %", "Genes"], rows)


def planted(results: dict[tuple[int, int, float], list[list[float]]]) -> None:
    rows = (
        [", ".join(map(str, case)), *map("{:.1f}".format, np.mean(draws, axis=0))]
        for case, draws in results.items()
    )
    figures = ["Markers found", "Accuracy, %", "Confidence, %", "Accuracy on 2^x, %"]
    _table(["Classes, samples each, shift in SD", *figures, "Top F-test, logistic, %"], rows)


def times(seconds: dict[str, tuple[float, float]]) -> None:
    rows = (
        [name, f"{mine:.3f}", f"{theirs:.2f}", f"{mine / theirs:.2f}"]
        for name, (mine, theirs) in seconds.items()
    )
    _table(["20 genes from", "Ours, s", "SVM-RFE, s", "Ratio"], rows)


def draw(results: list[Result], path: Path) -> None:
    """Each peer is drawn with whichever classifier suits it better at that size."""
    figure = Figure(figsize=(6.5, 4.2), layout="constrained")
    axes = figure.subplots()
    for name in dict.fromkeys(method.split(",")[0] for method in results[0]):
        curve = np.max([_mean(results, m) for m in results[0] if m.startswith(name)], axis=0)
        style = {"color": "black", "linewidth": 2.5, "zorder": 3} if name == OURS else {}
        axes.plot(SIZES, curve, marker="o", markersize=4, label=name, **style)
    axes.set(title=f"Mean of {len(results)} data sets", xlabel="Genes in the panel", xscale="log")
    axes.set_xticks(SIZES, map(str, SIZES))
    axes.minorticks_off()
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_ylabel("Held-out balanced accuracy, %")
    axes.legend(frameon=False, loc="lower right")
    figure.savefig(path, dpi=130)


def _mean(results: list[Result], method: str) -> Floats:
    return np.mean([result[method] for result in results], axis=0)


def _triple(accuracies: Floats) -> str:
    return " / ".join(f"{accuracies[SIZES.index(size)]:.1f}" for size in TABULATED)


def _best_peer(results: list[Result], size: int) -> str:
    peers = (method for method in results[0] if method != OURS)
    return max(peers, key=lambda peer: _mean(results, peer)[SIZES.index(size)])


def _lead(results: list[Result], mine: int, theirs: int) -> str:
    peer = _best_peer(results, theirs)
    gaps = [r[OURS][SIZES.index(mine)] - r[peer][SIZES.index(theirs)] for r in results]
    low, high = stats.ttest_1samp(gaps, 0).confidence_interval()
    return f"{np.mean(gaps):+.1f} ({low:+.1f} to {high:+.1f})"


def _table(header: list[str], rows: Iterable[list[str]]) -> None:
    for cells in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(cells), "|")
    print(flush=True)
