"""How often the report's 95% intervals hold the final model's result on fresh samples.

The intervals' constants were set on the scenarios of --tuning, and on no others.
"""

import argparse
from typing import NamedTuple

import joblib
import numpy as np
from threadpoolctl import threadpool_limits

from genesel.core.design import Design
from genesel.core.folds import stratified_folds
from genesel.core.outcome import Classes
from genesel.core.seeds import seed_for
from genesel.evaluation import classes
from genesel.evaluation.held_out import HeldOut
from genesel.evaluation.intervals import interval
from genesel.methods.preprocessing.chain import Candidates
from genesel.pipeline.fitting import Needs, fit
from genesel.pipeline.pool import make_pool
from genesel.settings.cell import Method

GENES = 300
FOLDS, REPEATS = 5, 3
FRESH = 2000  # patients that measure the final model
REPLICATE_NOISE = 0.3
METRICS = {
    "accuracy": classes.accuracy,
    "balanced": classes.balanced_accuracy,
    "AUC": classes.auc,
    "last class's recall": lambda held: classes.recall(held, held.scores.shape[1] - 1),
}


class Scenario(NamedTuple):
    name: str
    patients: tuple[int, ...]  # of each class
    markers: int  # genes of each class
    shift: float  # of a marker in its class, in standard deviations
    replicates: int = 1
    n_genes: int | None = None


TUNING = [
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
    Scenario("no signal", (25, 25), 0, 0),
    Scenario("no signal, three classes", (30, 20, 10), 0, 0),
    Scenario("weak", (20, 20), 8, 0.7),
    Scenario("weak, 5 genes", (60, 60), 10, 0.5, n_genes=5),
    Scenario("weak, unequal", (60, 20), 4, 0.9),
    Scenario("moderate", (10, 10), 4, 1.6),
    Scenario("moderate", (40, 40), 3, 1.1),
    Scenario("moderate, 2 replicates", (25, 15), 4, 1.2, replicates=2),
    Scenario("two markers a class, 3 genes", (25, 25), 2, 1.2, n_genes=3),
    Scenario("four classes", (15,) * 4, 3, 1.7),
    Scenario("strong", (30, 20), 4, 1.8),
    Scenario("strong, large", (120, 80), 3, 1.2),
    Scenario("no signal", (40, 40), 0, 0),
    Scenario("no signal, unequal", (35, 15), 0, 0),
    Scenario("weak", (25, 25), 6, 0.75),
    Scenario("weak", (70, 70), 8, 0.5),
    Scenario("weak, three classes", (25, 25, 15), 4, 1.0),
    Scenario("weak, 8 genes", (45, 30), 6, 0.8, n_genes=8),
    Scenario("moderate", (12, 12), 5, 1.4),
    Scenario("moderate", (50, 50), 4, 1.0),
    Scenario("moderate, unequal", (64, 16), 3, 1.3),
    Scenario("moderate, 2 replicates", (18, 18), 3, 1.3, replicates=2),
    Scenario("four classes", (20, 15, 12, 10), 2, 2.0),
    Scenario("strong", (35, 35), 3, 1.7),
]
CHECKING = [
    Scenario("no signal", (20, 20), 0, 0),
    Scenario("no signal, unequal", (60, 30), 0, 0),
    Scenario("weak", (18, 18), 6, 0.85),
    Scenario("weak", (50, 50), 6, 0.6),
    Scenario("weak, three classes", (20, 20, 20), 5, 0.9),
    Scenario("weak, 4 genes", (40, 25), 5, 0.9, n_genes=4),
    Scenario("moderate", (14, 14), 3, 1.5),
    Scenario("moderate", (60, 60), 5, 0.8),
    Scenario("moderate, unequal", (45, 15), 4, 1.2),
    Scenario("moderate, 2 replicates", (22, 22), 5, 1.0, replicates=2),
    Scenario("five classes", (12,) * 5, 2, 2.2),
    Scenario("strong", (28, 24), 2, 2.0),
]


def simulate(scenario, patients, replicates, rng):
    """Normal genes in correlated blocks of ten, with the markers in different blocks."""
    y = np.repeat(range(len(patients)), patients)
    X = 0.8 * rng.normal(size=(len(y), GENES))
    X += 0.6 * rng.normal(size=(len(y), GENES // 10)).repeat(10, axis=1)
    markers = np.arange(scenario.markers * len(patients))
    X[:, 10 * markers] += scenario.shift * (y[:, None] == markers % len(patients))
    groups = np.arange(len(y)).repeat(replicates)
    return X[groups] + REPLICATE_NOISE * rng.normal(size=(len(groups), GENES)), y[groups], groups


def predictor(X, design, method, seed):
    """What `genesel select` does on one split: from training rows and new samples to answers."""
    candidates = Candidates(np.arange(X.shape[1]), np.arange(0), "log")

    def answer(training, new, covariates=None):
        pool = make_pool(X[training], design[training], candidates, method)
        return fit(pool, method, seed, Needs(calibration=True)).model.predict(new, covariates)[:2]

    return answer


def cross_validated(answer, X, design, seed):
    y, groups = design.outcome.codes, design.groups
    repeats = [stratified_folds(y, groups, FOLDS, seed_for(seed, r)) for r in range(REPEATS)]
    tests = [folds == fold for folds in repeats for fold in range(FOLDS)]
    answers = [answer(~test, X[test], design[test].covariates) for test in tests]
    scores, predicted = map(np.concatenate, zip(*answers, strict=True))
    splits, rows = np.nonzero(tests)
    return HeldOut(design.outcome[rows], scores, predicted, rows, groups[rows], None, splits, False)


def study(scenario, number, fresh):
    """One study's held-out predictions, and its final model's results on fresh patients."""
    rng = np.random.default_rng(seed_for("study", repr(scenario), number))
    X, y, groups = simulate(scenario, scenario.patients, scenario.replicates, rng)
    design, (new, new_y, patients) = Design(Classes.of(y), groups), fresh
    answer = predictor(X, design, Method(n_genes=scenario.n_genes), number)
    answers = answer(slice(None), new)
    final = HeldOut(Classes.of(new_y), *answers, patients, patients, None, 0 * patients, True)
    truth = [metric(final).value for metric in METRICS.values()]
    return cross_validated(answer, X, design, number), truth


def studies(scenario, count):
    patients = [FRESH * size // sum(scenario.patients) for size in scenario.patients]
    fresh = simulate(scenario, patients, 1, np.random.default_rng(seed_for(repr(scenario))))
    return [study(scenario, number, fresh) for number in range(count)]


def judge(results):
    """The true accuracy, its interval's width, and each metric's coverage, in percent."""
    limits = np.array([[interval(m(held), held) for m in METRICS.values()] for held, _ in results])
    truth, low, high = np.array([truth for _, truth in results]), limits[..., 1], limits[..., 2]
    covered = (low <= truth) & (truth <= high)
    return 100 * np.array([truth[:, 0].mean(), (high - low)[:, 0].mean(), *covered.mean(axis=0)])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=100, help="simulated for each scenario")
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--cache", help="a folder that keeps the predictions for the next run")
    options = parser.parse_args()
    simulated = joblib.Memory(options.cache, verbose=0).cache(studies)
    print(f"| Scenario | Patients | True accuracy | Width | Covered: {' | '.join(METRICS)} |")
    print("|---" * (4 + len(METRICS)) + "|")
    rows = []
    for scenario in TUNING if options.tuning else CHECKING:
        rows.append(judge(simulated(scenario, options.studies)))
        patients, cells = " + ".join(map(str, scenario.patients)), map("{:.0f}".format, rows[-1])
        print(f"| {scenario.name} | {patients} | {' | '.join(cells)} |", flush=True)
    print(f"| Mean | | | {' | '.join(map('{:.1f}'.format, np.mean(rows, axis=0)[1:]))} |")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
