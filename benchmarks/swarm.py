"""A whole PSODT run at the paper's size, against a bare loop over scikit-learn's tree.

Usage: python benchmarks/swarm.py [DATASET]...   Ratios are of CPU times on one core.
A name such as gcm:shuffled takes the set with its labels shuffled.
"""

import sys
from statistics import geometric_mean
from time import perf_counter, process_time

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from genesel.core import cores
from genesel.core.folds import stratified_folds
from genesel.core.training import Training
from genesel.datasets.bundled import load_bundled
from genesel.methods.predictors import c45
from genesel.methods.searches import pso
from genesel.methods.searches.problem import Found, Problem
from genesel.settings.classifiers import C45
from genesel.settings.searches import Swarm

SETS = (
    "11_tumors 9_tumors brain_tumor1 brain_tumor2 dlbcl gcm leukemia1 leukemia2 lung_cancer "
    "prostate_tumor srbct"
)
PEER_SUBSETS = 5
SHUFFLED = ":shuffled"


def training(name: str) -> Training:
    study = load_bundled(name.removesuffix(SHUFFLED))
    y = study.outcome.codes
    if name.endswith(SHUFFLED):
        y = np.random.default_rng(0).permutation(y)
    return Training.of_classes(study.values, y)


def swarm(data: Training) -> Found:
    genes = np.arange(data.X.shape[1])
    problem = Problem(data, genes, 0, None, lambda seed: c45.fitness(data, C45(), seed), 0)
    return pso.search(problem, Swarm())


def peer_tree(X: np.ndarray, y: np.ndarray) -> DecisionTreeClassifier:
    return DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=0).fit(X, y)


def peer_loop(data: Training) -> None:
    rng = np.random.default_rng(0)
    folds = stratified_folds(data.y, data.groups, 5, 0)
    for _ in range(PEER_SUBSETS):
        X = data.X[:, rng.random(data.X.shape[1]) < 0.5].astype(np.float32)
        for test in (folds == fold for fold in range(5)):
            peer_tree(X[~test], data.y[~test]).predict(X[test])


def timed(function, *arguments):
    start = process_time()
    result = function(*arguments)
    return process_time() - start, result


def wall_time_on_two_cores(data: Training) -> float:
    start = perf_counter()
    with cores.allowed(1):
        swarm(data)
    return perf_counter() - start


def main(names: list[str]) -> None:
    swarm(training("srbct").columns(np.arange(100)))  # loads or compiles the kernels
    print("| Set | Subsets | Run, s | Subsets/s | scikit-learn's | Ratio | One tree | Two cores |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    ratios = []
    for name in names:
        data = training(name)
        seconds, found = timed(swarm, data)
        rate, peer_rate = found.evaluations / seconds, PEER_SUBSETS / timed(peer_loop, data)[0]
        one_tree = timed(peer_tree, data.X, data.y)[0] / timed(c45.fit, data, C45(), 0)[0]
        ratios.append(rate / peer_rate)
        print(
            f"| `{name}` | {found.evaluations:,} | {seconds:.2f} | {rate:,.0f} | {peer_rate:.2f} "
            f"| {ratios[-1]:,.0f} | {one_tree:.0f} "
            f"| {seconds / wall_time_on_two_cores(data):.2f} |",
            flush=True,
        )
    print(f"| geometric mean | | | | | {geometric_mean(ratios):,.0f} | | |")


if __name__ == "__main__":
    main(sys.argv[1:] or SETS.split())
