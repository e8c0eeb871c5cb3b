"""Leave one cohort out: a panel's accuracy on a cohort that it has never seen.

Each study is an .npz with `values` (each cohort on its own scale), `classes` and `cohort`. Without
any, it takes the bundled tuberculosis study. docs/cohorts.md has the figures.
"""

import argparse
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.metrics import recall_score

from genesel import GeneSelector
from genesel.datasets.load import load_dataset

SIZES = (4, 10)
MAJORITY = 0.85
COLUMNS = ("together", "lopsided", "alone", "lopsided alone")


def study_at(path: Path | None) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    if path is None:
        study = load_dataset("tuberculosis")
        return study.values, study.outcome.codes, study.cohorts
    with np.load(path) as file:
        classes = np.unique(file["classes"], return_inverse=True)[1]
        return file["values"].astype(float), classes, file["cohort"]


def lopsided_parts(y: np.ndarray) -> Iterator[np.ndarray]:
    """For each class of ten samples or more, rows of which it makes up about 85%."""
    for label in np.flatnonzero(np.bincount(y) >= 10):
        own = np.flatnonzero(y == label)
        others = np.random.default_rng(label).permutation(np.flatnonzero(y != label))
        yield np.append(own, others[: max(1, round(len(own) * (1 - MAJORITY) / MAJORITY))])


def figures(X: np.ndarray, y: np.ndarray, cohorts: np.ndarray, size: int) -> list[float]:
    """Balanced accuracy on whole cohorts, and plain accuracy on their lopsided parts."""
    found: dict[str, list[float]] = {column: [] for column in COLUMNS}
    for cohort in np.unique(cohorts):
        out = cohorts == cohort
        selector = GeneSelector(n_genes=size).fit(X[~out], y[~out], cohorts=cohorts[~out])
        new, truth = X[out], y[out]
        for together, whole, skewed in ((True, *COLUMNS[:2]), (False, *COLUMNS[2:])):
            guessed = selector.predict(new, together=together)
            found[whole].append(
                recall_score(truth, guessed, labels=np.unique(truth), average="macro")
            )
            found[skewed] += [
                np.mean(selector.predict(new[rows], together=together) == truth[rows])
                for rows in lopsided_parts(truth)
            ]
    return [100 * np.mean(found[column]) for column in COLUMNS]


def print_row(name: str, by_size: np.ndarray) -> None:
    cells = [" / ".join(f"{value:.1f}" for value in column) for column in by_size.T]
    print("|", " | ".join([name, *cells]), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="*", type=Path)
    warnings.filterwarnings("ignore", "Do not trust")
    print(f"| Percent at {SIZES[0]} / {SIZES[1]} genes |", " | ".join(COLUMNS), "|")
    print("|---" * (1 + len(COLUMNS)) + "|")
    results = []
    for path in parser.parse_args().studies or [None]:
        study = study_at(path)
        results.append(np.array([figures(*study, size) for size in SIZES]))
        print_row(path.stem if path else "tuberculosis", results[-1])
    print_row("mean", np.mean(results, axis=0))


if __name__ == "__main__":
    main()
