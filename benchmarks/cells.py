"""Marker panels for single cells: their accuracy on real studies, and the time of `select`.

    python benchmarks/cells.py accuracy STUDY.npz... [--peers PYTHON]
    python benchmarks/cells.py time [STUDY.npz...] --cells 50000 200000 [--peers PYTHON]
    python benchmarks/cells.py sampling [STUDY.npz...] --cells 50000

PYTHON is the interpreter of the environment that cell_peers.py describes.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from measuring import print_table  # isort: skip

import atlases
import numpy as np
import pandas as pd
from anndata import AnnData, read_h5ad
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import train_test_split

from genesel import GeneSelector

SIZES = (16, 32, 64)
CAPS = (2500, 10_000, 1_000_000)
Panels = tuple[list[list[str]], float]  # a panel of each size, and the CPU seconds of one run


def ours(cells: AnnData) -> Panels:
    y, panels = cells.obs["type"].to_numpy(str), []
    for size in SIZES:
        started = time.process_time()
        chosen = GeneSelector(n_genes=size).fit(cells.X, y).get_support()
        panels.append(cells.var_names[chosen].tolist())
    return panels, time.process_time() - started


def peer(python: str, tool: str, cells: AnnData | Path) -> Panels:
    with tempfile.TemporaryDirectory() as scratch:
        answer, script = Path(scratch, "answer"), Path(__file__).with_name("cell_peers.py")
        if isinstance(cells, AnnData):
            cells.write_h5ad(Path(scratch, "cells.h5ad"))
            cells = Path(scratch, "cells.h5ad")
        command = [python, script, tool, cells, answer, *map(str, SIZES)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, cwd=scratch)
        return tuple(json.loads(answer.read_text()))


def judged(genes: list[str], train: AnnData, test: AnnData) -> float:
    """One classifier for every tool's panel, on log(1 + counts per 10,000)."""

    def logs(cells: AnnData) -> np.ndarray:
        return np.log1p(1e4 * cells[:, genes].X.toarray().astype(float) / cells.X.sum(axis=1).A)

    fitted = LogisticRegression(class_weight="balanced", max_iter=300)
    fitted.fit(logs(train), train.obs["type"])
    return 100 * balanced_accuracy_score(test.obs["type"], fitted.predict(logs(test)))


def halves(path: Path, seed: int) -> tuple[AnnData, AnnData]:
    """60% and 40% of the labelled cells of types that have 15 or more."""
    cells = read_h5ad(path) if path.suffix == ".h5ad" else atlases.real(path)
    types = cells.obs["type"].astype(str)
    enough = (types.map(types.value_counts()) >= 15) & (types != "(none)")
    cells = cells[enough & (cells.X.sum(axis=1).A1 > 0)]
    rows, y = np.arange(len(cells)), cells.obs["type"]
    train, test = train_test_split(rows, test_size=0.4, stratify=y, random_state=seed)
    return cells[train].copy(), cells[test].copy()


def accuracies(tools: dict[str, Callable], studies: list[Path], seed: int) -> Iterator[list]:
    for name, tool in tools.items():
        rows = []
        for path in studies:
            train, test = halves(path, seed)
            panels, seconds = tool(train)
            rows.append([*(judged(genes, train, test) for genes in panels), seconds])
            yield [name, path.stem, *rows[-1]]
        yield [name, "mean", *np.mean(rows, axis=0)]


def selected(atlas: Path, *options: str) -> list[float]:
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "genesel", "select", atlas, "--labels", "type", *options]
        started = time.perf_counter()
        process = subprocess.Popen([*command, "--out", out], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        wall, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
        accuracy = pd.read_csv(Path(out, "summary.csv"))["balanced_accuracy"][0]
        return [wall, cpu, usage.ru_maxrss / 2**20, accuracy]  # Linux counts in KiB


def times(studies: list[Path], sizes: list[int], peers: str | None) -> Iterator[list]:
    with tempfile.TemporaryDirectory() as scratch:
        atlas = Path(scratch, "atlas.h5ad")
        for path in studies:
            atlases.real(path).write_h5ad(atlas)
            yield [path.stem, *selected(atlas, "--genes", "100")]
        for n_cells in sizes:
            atlases.simulate(atlas, n_cells)
            yield [f"{n_cells:,} cells", *selected(atlas, "--genes", "100")]
            if peers and n_cells == min(sizes):
                yield ["scanpy's Wilcoxon markers", "", peer(peers, "wilcoxon", atlas)[1], "", ""]


def sampling_costs(studies: list[Path], sizes: list[int]) -> Iterator[list]:
    """The model's own balanced accuracy with 32 genes, by the most cells that it may take."""
    with tempfile.TemporaryDirectory() as scratch:
        simulated = (atlases.simulate(Path(scratch, f"{n} cells.h5ad"), n) for n in sizes)
        for path in chain(studies, simulated):
            train, test = halves(path, 0)
            figures = []
            for most in CAPS:
                selector = GeneSelector(32, most_cells=most).fit(train.X, train.obs["type"])
                predicted = selector.predict(test.X)
                figures.append(100 * balanced_accuracy_score(test.obs["type"], predicted))
            yield [path.stem, len(train), *figures]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["accuracy", "time", "sampling"])
    parser.add_argument("studies", nargs="*", type=Path)
    parser.add_argument("--cells", nargs="*", type=int, default=[])
    parser.add_argument("--peers", type=os.path.abspath)
    parser.add_argument("--tools", nargs="*", default=["wilcoxon", "nsforest"])
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    if given.measure == "time":
        header = ["Atlas", "Seconds", "CPU seconds", "Peak GB", "Balanced accuracy"]
        print_table(header, times(given.studies, given.cells, given.peers))
    elif given.measure == "sampling":
        header = ["Atlas", "Training cells", *(f"At most {most:,}" for most in CAPS)]
        print_table(header, sampling_costs(given.studies, given.cells))
    else:
        others = {tool: partial(peer, given.peers, tool) for tool in given.tools if given.peers}
        header = ["Tool", "Study", *(f"{size} genes" for size in SIZES), "CPU seconds"]
        print_table(header, accuracies({"genesel": ours} | others, given.studies, given.seed))
