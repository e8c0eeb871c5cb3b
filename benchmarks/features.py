"""Each feature as a command and from Python: small, with ten times the samples, and the genes.

A command is a whole process with one job. Python is a call on data in memory, once all is imported.
Usage: python benchmarks/features.py [WORD]..., for the features that have one of the words.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from measuring import print_table  # isort: skip

import numpy as np
import pandas as pd

import genesel

SIZES = [(80, 1500), (800, 1500), (80, 15_000)]
CELLS_A_SAMPLE = 5
SELECTS: dict[str, dict[str, Any]] = {
    "classes": {"labels": "class"},
    "cohorts": {"labels": "class", "cohort": "site"},
    "reference genes": {"labels": "class", "reference": 3},
    "covariates": {"labels": "class", "covariate": "age"},
    "survival": {"survival": "time,event"},
    "a continuous outcome": {"outcome": "dose"},
}
# Linux starts a process's peak at its parent's size, so a small parent stands between.
PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)
Feature = tuple[str, list[object] | None, Callable[[], object]]


def bulk(n: int, n_genes: int, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Log values in modules, some of which follow each outcome, and a sample table."""
    rng, genes = np.random.default_rng(seed), np.random.default_rng(n_genes)
    y, site, modules = np.arange(n) % 3, np.arange(n) % 4, rng.normal(size=(n, 30))
    modules[:, :3] += 2 * np.eye(3)[y]
    loadings = genes.normal(size=(30, n_genes)) * (genes.random((30, n_genes)) < 0.02)
    X = genes.normal(8, 1.5, n_genes) + modules @ loadings + rng.normal(size=(n, n_genes))
    X += genes.normal(0, 0.3, (4, n_genes))[site]
    died, left = rng.exponential(np.exp(-modules[:, 3])), rng.exponential(2, n)
    about = {
        "class": np.array(["a", "b", "c"])[y],
        "site": np.array(["north", "east", "south", "west"])[site],
        "age": rng.normal(60 + 3 * y, 8).round(),
        "time": np.minimum(died, left).round(5),
        "event": (died < left).astype(int),
        "dose": rng.normal(modules[:, 4]).round(3),
    }
    return named(X.round(3)), pd.DataFrame(about, named(X).index)


def cells(n: int, n_genes: int) -> pd.DataFrame:
    rng, y = np.random.default_rng(n), np.arange(n) % 6
    rates = rng.lognormal(-1.5, 1.2, n_genes) * np.where(rng.random((6, n_genes)) < 0.02, 5, 1)
    counts = named(rng.poisson(rates[y] * rng.lognormal(0, 0.3, (n, 1))))
    return counts.assign(type=[f"type{kind}" for kind in y])


def named(X: np.ndarray) -> pd.DataFrame:
    samples = pd.Index([f"s{row}" for row in range(len(X))], name="sample")
    return pd.DataFrame(X, samples, [f"g{gene}" for gene in range(X.shape[1])])


def features(n: int, n_genes: int, folder: Path) -> Iterator[Feature]:
    def saved(table: pd.DataFrame) -> Path:
        """Writing a frame's text column by column would take longer than the commands."""
        lines = (",".join(map(str, row)) for row in table.reset_index().to_numpy().tolist())
        path = Path(tempfile.mkdtemp(dir=folder), "table.csv")
        path.write_text("\n".join([",".join(["sample", *table]), *lines]))
        return path

    def select(table: pd.DataFrame, **options: Any) -> tuple[list[object], Callable[[], object]]:
        flags = [f"--{key}={value}" for key, value in options.items()]
        call = partial(genesel.select, table.reset_index(), jobs=1, **options)
        return ["select", saved(table), "--jobs=1", *flags], call

    (X, about), (new, about_new) = bulk(n, n_genes, seed=1), bulk(n, n_genes, seed=2)
    for name, options in SELECTS.items():
        columns = [word for value in options.values() for word in str(value).split(",")]
        yield f"`select`: {name}", *select(X.join(about.filter(columns)), **options)
    yield "`select`: cells", *select(cells(CELLS_A_SAMPLE * n, n_genes), labels="type", genes=20)

    brief = ["estimator=none"]
    model = genesel.select(X, labels=about["class"], out=folder / "model", overrides=brief).model
    labelled = new.join(about_new["class"]).reset_index()
    file = saved(labelled.set_index("sample"))
    yield "`predict`", ["predict", folder / "model", file], partial(model.predict, labelled)
    validate = partial(genesel.validate, model, labelled)
    yield "`validate`", ["validate", folder / "model", file], validate
    yield "`rank`", ["rank", file], partial(genesel.gene_scores, new, about_new["class"])
    for estimator, y in (
        (genesel.GeneSelector(), about["class"]),
        (genesel.SurvivalSelector(), about[["event", "time"]]),
        (genesel.RegressionSelector(), about["dose"]),
        (genesel.C45Classifier(), about["class"]),
    ):
        yield f"`{type(estimator).__name__}.fit`", None, partial(estimator.fit, X, y)
    if n_genes == SIZES[0][1]:  # ten times the trials stand for ten times the samples
        more = [f"trials={10 * n // SIZES[0][0]}"]
        call = partial(run_table2, more, folder)
        yield "`run leukemia_table2`", ["run", "leukemia_table2", "--jobs=1", "--set", *more], call


def run_table2(overrides: list[str], folder: Path) -> None:
    genesel.run("leukemia_table2", tempfile.mkdtemp(dir=folder), jobs=1, overrides=overrides)


def command(arguments: list[object], folder: Path) -> tuple[float, float]:
    """Seconds and peak GB."""
    line = [sys.executable, "-c", PEAK, sys.executable, "-m", "genesel", *map(str, arguments)]
    started = time.perf_counter()
    said = subprocess.run(line, cwd=tempfile.mkdtemp(dir=folder), capture_output=True, check=True)
    return time.perf_counter() - started, int(said.stdout.split()[-1]) / 2**20


def timed(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    call()
    return time.perf_counter() - started


if __name__ == "__main__":
    rows: dict[str, list[tuple[str, str, str]]] = {}
    for size in SIZES:
        with tempfile.TemporaryDirectory() as scratch:
            for name, arguments, call in features(*size, Path(scratch)):
                if sys.argv[1:] and not any(word in name for word in sys.argv[1:]):
                    continue
                if name not in rows:
                    call()  # compiles and imports
                tries = 1 if arguments else 2  # a larger table may need other kernels
                in_python, as_command = f"{min(timed(call) for _ in range(tries)):.2f}", ["", ""]
                if arguments:
                    as_command = [f"{x:.2f}" for x in command(arguments, Path(scratch))]
                rows.setdefault(name, []).append((as_command[0], in_python, as_command[1]))
    print_table(
        ["Feature", "Command, s", "Python, s", "The command's peak, GB"],
        (
            [name, *(" / ".join(filter(None, each)) for each in zip(*by_size, strict=True))]
            for name, by_size in rows.items()
        ),
    )
    print("Each cell has", " / ".join(f"{n} × {n_genes:,}" for n, n_genes in SIZES))
