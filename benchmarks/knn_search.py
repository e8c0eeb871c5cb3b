"""The whole evolutionary search through `genesel run`, beside a bare NumPy kernel and niapy.

One core. Start-up is taken off by subtracting a run of 10 trials.
"""

import tempfile
import time
from pathlib import Path

from measuring import fresh_run, numpy_knn, print_table, seconds  # isort: skip

import numpy as np
from niapy.algorithms.basic import GeneticAlgorithm
from niapy.problems import Problem
from niapy.task import Task
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from genesel import load_dataset
from genesel.methods.rankings.filters import top_genes

CASES = [("leukemia", "holdout", 3000), ("nci60", "none", 2000), ("lung_cancer", "none", 300)]
SEARCH = "{algorithm: evolutionary, population: 30, features: 30}"


class Wrapper(Problem):
    def __init__(self, X: np.ndarray, y: np.ndarray):
        super().__init__(dimension=X.shape[1], lower=0, upper=1)
        self.X, self.y = X, y

    def _evaluate(self, position: np.ndarray) -> float:
        X = self.X[:, position > 0.7]
        return -cross_val_score(KNeighborsClassifier(3), X, self.y, cv=LeaveOneOut()).mean()


def compare(name: str, estimator: str, trials: int, folder: Path) -> list:
    data = load_dataset(name)
    rows = data.split == "train" if estimator == "holdout" else slice(None)
    X, y = data.X[rows], np.unique(data.y[rows], return_inverse=True)[1]
    X = X[:, top_genes(X, y, "information_gain", 100)]
    spec = folder / "spec.yaml"
    spec.write_text(f"dataset: {name}\nsearch: {SEARCH}\nestimator: {estimator}\n")

    def best_run(count: int) -> tuple[float, int]:
        runs = [fresh_run("run", spec, "--jobs", 1, "--set", f"trials={count}") for _ in range(3)]
        return min(run[0] for run in runs), runs[0][1]["evaluations"].sum()

    (short, few), (long, many) = best_run(10), best_run(trials)
    ours = (many - few) / (long - short)

    subsets = np.random.default_rng(0).random((30, 100)).argsort(axis=1)[:, :30]
    by_gene = X.T.copy()
    kernel = 30 / seconds(lambda: numpy_knn(by_gene, y, subsets))
    started = time.perf_counter()
    GeneticAlgorithm(population_size=10, seed=0).run(Task(Wrapper(X, y), max_evals=20))
    library = 20 / (time.perf_counter() - started)
    return [name, len(y), ours, kernel, ours / kernel, library, ours / library]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print_table(
            ["Set", "Samples", "genesel, subsets/s", "NumPy kernel", "Ratio", "niapy", "Ratio"],
            (compare(*case, Path(scratch)) for case in CASES),
        )
