"""How often the report's 95% intervals hold the final model's accuracy on fresh samples.

Run with `python benchmarks/interval_coverage.py [STUDIES]`, the simulated studies per scenario.
"""

import sys
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from genesel.core.folds import stratified_folds
from genesel.core.seeds import seed_for
from genesel.core.training import Training
from genesel.evaluation import performance
from genesel.pipeline.fitting import Candidates, make_pool, select
from genesel.settings.cell import Method

GENES = 300
FOLDS, REPEATS = 5, 3
FRESH = 2000  # patients that measure the final model
REPLICATE_NOISE = 0.3


class Scenario(NamedTuple):
    name: str
    patients: tuple[int, ...]  # of each class
    markers: int  # genes of each class
    shift: float  # of a marker in its class, in standard deviations
    replicates: int = 1
    n_genes: int | None = None


SCENARIOS = [
    Scenario("no signal", (15, 15), 0, 0),
    Scenario("no signal", (100, 100), 0, 0),
    Scenario("no signal, unequal", (48, 12), 0, 0),
    Scenario("no signal, 3 replicates", (15, 15), 0, 0, replicates=3),
    Scenario("weak", (15, 15), 5, 0.8),
    Scenario("weak", (30, 30), 5, 0.7),
    Scenario("weak", (100, 100), 5, 0.4),
    Scenario("weak, 10 genes", (30, 30), 5, 0.7, n_genes=10),
    Scenario("weak, unequal", (90, 10), 5, 0.9),
    Scenario("weak, 3 replicates", (20, 20), 5, 0.8, replicates=3),
    Scenario("moderate, unequal", (24, 6), 5, 1.5),
    Scenario("one marker a class", (15, 15), 1, 1.5),
    Scenario("five classes", (20, 15, 10, 8, 7), 3, 1.5),
    Scenario("eight small classes", (6,) * 8, 3, 2.5),
    Scenario("near perfect", (15, 15), 5, 2.5),
    Scenario("near perfect, unequal", (160, 40), 5, 1.6),
]


def simulate(scenario, patients, replicates, rng):
    """Normal genes in correlated blocks of ten, with the markers in different blocks."""
    y = np.repeat(range(len(patients)), patients)
    X = 0.8 * rng.normal(size=(len(y), GENES))
    X += 0.6 * rng.normal(size=(len(y), GENES // 10)).repeat(10, axis=1)
    markers = np.arange(scenario.markers * len(patients))
    X[:, 10 * markers] += scenario.shift * (y[:, None] == markers % len(patients))
    groups = np.arange(len(y)).repeat(replicates)
    X = X[groups] + REPLICATE_NOISE * rng.normal(size=(len(groups), GENES))
    return Training.of_classes(X, y[groups], groups, len(patients))


def select_and_predict(data, n_genes, X):
    """What `genesel select` does on one split. Without n_genes, it chooses the size too."""
    method = Method(n_genes=n_genes)
    candidates = Candidates(np.arange(GENES), np.empty(0, np.int64), [])
    model, _ = select(make_pool(data.X, data.y, data.groups, candidates, method), method, seed=0)
    return model.scores(X)


def study(scenario, number, fresh):
    """One study's held-out predictions, and its final model's predictions of fresh patients."""
    rng = np.random.default_rng(seed_for("study", repr(scenario), number))
    data = simulate(scenario, scenario.patients, scenario.replicates, rng)
    rows, probabilities = [], []
    for repeat in range(REPEATS):
        fold_of_row = stratified_folds(data.y, data.groups, FOLDS, seed_for(number, repeat))
        for fold in range(FOLDS):
            held = fold_of_row == fold
            rows.append(np.flatnonzero(held))
            probabilities.append(
                select_and_predict(data.rows(~held), scenario.n_genes, data.X[held])
            )
    rows = np.concatenate(rows)
    final = select_and_predict(data, scenario.n_genes, fresh.X)
    return (
        performance.HeldOut(data.y[rows], np.vstack(probabilities), rows, data.groups[rows]),
        performance.HeldOut(fresh.y, final, fresh.groups, fresh.groups),
    )


def studies(scenario, count):
    patients = [FRESH * size // sum(scenario.patients) for size in scenario.patients]
    fresh = simulate(scenario, patients, 1, np.random.default_rng(seed_for(repr(scenario))))
    return [study(scenario, number, fresh) for number in range(count)]


def judge(measure, results):
    """The mean truth, the mean width and the share of intervals that cover, in percent."""
    _, low, high = np.array([measure(held) for held, _ in results]).T
    truth = np.array([measure(fresh).estimate for _, fresh in results])
    return 100 * np.mean([truth, high - low, (low <= truth) & (truth <= high)], axis=1)


def rarest_recall(held):
    return performance.recalls(held)[-1]


def main(count):
    print(
        "| Scenario | Patients | True accuracy | Width | Covered: accuracy | balanced | recall |\n"
        "|---|---|---|---|---|---|---|"
    )
    for scenario in SCENARIOS:
        results = studies(scenario, count)
        figures = list(judge(performance.accuracy, results))
        figures += [judge(m, results)[-1] for m in (performance.balanced_accuracy, rarest_recall)]
        patients = " + ".join(map(str, scenario.patients))
        cells = " | ".join(f"{figure:.0f}" for figure in figures)
        print(f"| {scenario.name} | {patients} | {cells} |", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main(int(sys.argv[1]) if len(sys.argv) > 1 else 100)
