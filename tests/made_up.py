"""Small tables for tests."""

import numpy as np
import pandas as pd

from genesel.core.training import Training


def planted(n=40, n_genes=60, n_classes=2, shift=3.0, seed=0):
    """Samples in rows. Gene gK is raised in class cK; the rest is noise."""
    y = np.arange(n) % n_classes
    X = np.random.default_rng(seed).normal(size=(n, n_genes))
    X[np.arange(n), y] += shift
    table = pd.DataFrame(X.round(3), columns=[f"g{j}" for j in range(n_genes)])
    table.insert(0, "class", [f"c{k}" for k in y])
    table.insert(0, "sample", [f"s{i}" for i in range(n)])
    return table


def saved(table, path):
    table.to_csv(path, index=False)
    return str(path)


def training(X, y, groups=None):
    groups = np.arange(len(y)) if groups is None else groups
    return Training.of_classes(
        np.ascontiguousarray(X, float), np.asarray(y), groups, int(max(y)) + 1
    )


def csv_bytes(folder):
    """The files that must be the same however a run was carried out."""
    files = {path.name: path.read_bytes() for path in folder.glob("*.csv")}
    assert files.pop("timings.csv") and "summary.csv" in files
    return files
