"""What the benchmarks share. Import it first: it holds BLAS to one thread."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # a checkout then starts as an installed wheel does

import numpy as np
import pandas as pd


def seconds(call: Callable[[], object], budget: float = 0.5) -> float:
    """The best wall time of the calls that fit the budget, after a warm-up unless that is long."""
    started = time.perf_counter()
    call()
    times = [slow] if (slow := time.perf_counter() - started) > 3 else []
    while sum(times) < budget:
        started = time.perf_counter()
        call()
        times.append(time.perf_counter() - started)
    return min(times)


def python(*arguments: object, cwd: Path | str = ".") -> float:
    """The wall time of a new interpreter."""
    started = time.perf_counter()
    command = [sys.executable, *map(str, arguments)]
    subprocess.run(command, cwd=cwd, check=True, capture_output=True)
    return time.perf_counter() - started


def fresh_run(*arguments: object) -> tuple[float, pd.DataFrame, float]:
    """A command into a new folder: its wall time, its summary and its tasks' CPU seconds."""
    with tempfile.TemporaryDirectory() as out:
        wall = python("-m", "genesel", *arguments, "--out", out)
        tasks = pd.read_csv(Path(out, "timings.csv"))["seconds"].sum()
        return wall, pd.read_csv(Path(out, "summary.csv")), tasks


def synthetic(
    n: int, n_genes: int, n_classes: int, seed: int = 0, shift: float = 1
) -> tuple[np.ndarray, np.ndarray]:
    """Noise in which 20 genes a class are raised by `shift` SDs."""
    y = np.arange(n) % n_classes
    X = np.random.default_rng(seed).normal(size=(n, n_genes))
    X[:, : 20 * n_classes] += shift * (np.arange(20 * n_classes) % n_classes == y[:, None])
    return X, y


def save_table(X: np.ndarray, y: np.ndarray, path: Path) -> Path:
    with path.open("w") as file:
        print("sample,class", *(f"g{gene}" for gene in range(X.shape[1])), sep=",", file=file)
        numbers = ",%.6g" * X.shape[1]
        for row, (values, label) in enumerate(zip(X, y, strict=True)):
            print(f"s{row},c{label}{numbers % tuple(values)}", file=file)
    return path


def print_table(header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    header = list(header)
    print("", *header, "", sep="|")
    print("|---" * len(header) + "|")
    for row in rows:
        cells = (
            f"{x:,.{0 if x >= 100 else 1 if x >= 10 else 2}f}" if isinstance(x, float) else x
            for x in row
        )
        print("", *cells, "", sep="|", flush=True)
    print()


def numpy_knn(by_gene: np.ndarray, y: np.ndarray, subsets: np.ndarray) -> np.ndarray:
    """The strongest plain rival: leave-one-out 3-NN for a batch of subsets, in NumPy."""
    values, own = by_gene[subsets], np.arange(len(y))
    closeness = values.transpose(0, 2, 1) @ values
    closeness -= closeness[:, own, own][:, None, :] / 2
    closeness[:, own, own] = -np.inf
    rows, votes = closeness.reshape(-1, len(y)), []
    everyone = np.arange(len(rows))
    for _ in range(3):
        nearest = rows.argmax(axis=1)
        rows[everyone, nearest] = -np.inf
        votes.append(y[nearest].reshape(-1, len(y)))
    return (np.where(votes[1] == votes[2], votes[1], votes[0]) == y).sum(axis=1)
