"""Held-out balanced accuracy against panel size: the recommended method beside its peers.

Usage: python benchmarks/panels.py [--seed N] [--papers] [--figure FILE] [EXTRA.npz]...

It takes only its data sets from configs/panel_benchmark.yaml. A grid would search anew for each
size, has no abess, and would judge the peers by our classifier rather than by scikit-learn's. They
take about 15 minutes the first time. Their predictions are kept in results/benchmarks/panels/;
delete that folder after a change to them.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from time import process_time

import click
import numpy as np
import panels_output as output
import peers
from panels_output import OURS, SIZES
from sklearn.feature_selection import SelectKBest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from threadpoolctl import threadpool_limits

from genesel import GeneSelector
from genesel.core.design import Design
from genesel.core.folds import stratified_folds
from genesel.core.outcome import Classes
from genesel.core.resources import DATA
from genesel.core.seeds import seed_for
from genesel.kernels.arrays import Floats, Ints
from genesel.methods.preprocessing.chain import Candidates
from genesel.pipeline.fitting import Fit, Needs, fit, model_on
from genesel.pipeline.pool import make_pool
from genesel.settings.cell import Method, Ranking
from genesel.settings.classifiers import C45, Knn
from genesel.settings.searches import Evolutionary, Genetic, Swarm
from genesel.spec.loading import load_spec

SETS = [cell.settings.dataset.path for cell in load_spec("panel_benchmark").cells]
CACHE = Path(__file__).parents[1] / "results/benchmarks/panels"
FOLDS, REPEATS, SMALLEST_CLASS = 5, 3, 5
PLANTED = [(5, 20, 2), (10, 8, 4), (20, 30, 2.5), (30, 20, 2), (30, 8, 4), (30, 4, 6)]

_RANKED_KNN = partial(Method, ranking=Ranking(method="information_gain"), classifier=Knn())
PAPERS = {
    "evolutionary, KNN": _RANKED_KNN(search=Evolutionary()),
    "GA/KNN": _RANKED_KNN(search=Genetic()),
    "PSODT": Method(search=Swarm(), classifier=C45()),
}


class Task:
    """A data set without its smallest classes, and the folds that all methods share."""

    def __init__(self, path: Path, seed: int):
        with np.load(path) as file:
            values, classes = file["values"], file["classes"]
        names, counts = np.unique(classes, return_counts=True)
        kept = np.isin(classes, names[counts >= SMALLEST_CLASS])
        self.name, self.seed = path.stem, seed
        self.X = np.ascontiguousarray(values[kept], np.float64)
        outcome = Classes.of(classes[kept])
        self.y, self.classes = outcome.codes, outcome.names

    def splits(self) -> Iterator[tuple[int, Ints]]:
        rows = np.arange(len(self.y))
        for repeat in range(REPEATS):
            folds = stratified_folds(self.y, rows, FOLDS, seed_for(self.seed, repeat))
            yield from ((repeat, folds == fold) for fold in range(FOLDS))

    def select(self, method: Method, rows: Ints) -> Fit:
        X, y = self.X[rows], self.y[rows]
        design = Design(Classes(y, self.classes), np.arange(len(y)))
        everything = Candidates(np.arange(X.shape[1]), np.arange(0), None)
        return fit(make_pool(X, design, everything, method), method, self.seed, Needs())

    def accuracy(self, predictions: Ints) -> Floats:
        """Balanced, in percent, over the last two axes: repeats and samples."""
        shares = 100 / np.bincount(self.y)[self.y] / (self.y.max() + 1)
        return (predictions == self.y).mean(axis=-2) @ shares


def ours(task: Task) -> Floats:
    predictions = np.empty((len(SIZES), REPEATS, len(task.y)), np.int64)
    for repeat, test in task.splits():
        largest = task.select(Method(n_genes=max(SIZES)), ~test)  # smaller panels are its prefixes
        for i, size in enumerate(SIZES):
            model = model_on(largest.pool, largest.genes[:size], Method(), task.seed, Needs())[0]
            predictions[i, repeat, test] = model.predict(task.X[test]).predicted
    return task.accuracy(predictions)


def peer(task: Task, name: str) -> Floats:
    """Classifiers by sizes."""
    saved = CACHE / f"{task.name}-{name}-{task.seed}.npy"
    if not saved.exists():
        predictions = np.empty((len(peers.CLASSIFIERS), len(SIZES), REPEATS, len(task.y)), np.int64)
        for repeat, test in task.splits():
            varying = task.X[:, np.ptp(task.X[~test], axis=0) > 0]
            X, y = StandardScaler().fit(varying[~test]).transform(varying), task.y[~test]
            for i, genes in enumerate(peers.SELECTORS[name](X[~test], y, SIZES)):
                for c, classifier in enumerate(peers.CLASSIFIERS.values()):
                    fitted = classifier().fit(X[~test][:, genes], y)
                    predictions[c, i, repeat, test] = fitted.predict(X[test][:, genes])
        CACHE.mkdir(parents=True, exist_ok=True)
        np.save(saved, predictions)
    return task.accuracy(np.load(saved))


def at_own_size(task: Task, method: Method) -> tuple[float, float]:
    """Accuracy and mean panel size."""
    predictions, sizes = np.empty((REPEATS, len(task.y)), np.int64), []
    for repeat, test in task.splits():
        model = task.select(method, ~test).model
        predictions[repeat, test] = model.predict(task.X[test]).predicted
        sizes.append(len(model.panel))
    return float(task.accuracy(predictions)), float(np.mean(sizes))


def seconds(task: Task) -> tuple[float, float]:
    """CPU time to choose 20 genes from all samples: ours, with its classifier, and SVM-RFE's."""
    standardised = scale(task.X)
    start = process_time()
    task.select(Method(n_genes=20), np.arange(len(task.y)))
    middle = process_time()
    peers.svm_rfe(standardised, task.y, [20])
    return middle - start, process_time() - middle


def planted(n_classes: int, size: int, shift: float, seed: int) -> list[float]:
    """With one marker a class in 5,000 genes of noise: the markers found, our accuracy and
    confidence on fresh samples, our accuracy after exp2, and that of the top F-test."""
    rng = np.random.default_rng(seed)
    y, truth = (np.arange(n_classes * n) % n_classes for n in (size, 20))
    X, fresh = (
        rng.normal(size=(len(c), 5000)) + shift * np.eye(n_classes, 5000)[c] for c in (y, truth)
    )
    selector = GeneSelector(n_classes).fit(X, y)
    rival = make_pipeline(StandardScaler(), SelectKBest(k=n_classes), peers.logistic())
    return [
        selector.get_support()[:n_classes].sum(),
        100 * selector.score(fresh, truth),
        100 * selector.predict_proba(fresh).max(axis=1).mean(),
        100 * GeneSelector(n_classes).fit(np.exp2(X), y).score(np.exp2(fresh), truth),
        100 * rival.fit(X, y).score(fresh, truth),
    ]


def compare(task: Task) -> dict[str, Floats]:
    accuracies = {OURS: ours(task)}
    for name in peers.SELECTORS:
        for classifier, row in zip(peers.CLASSIFIERS, peer(task, name), strict=True):
            accuracies[f"{name}, {classifier}"] = row
    return accuracies


@click.command(help=__doc__)
@click.argument("extra", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--seed", default=0, help="Of the folds.")
@click.option(
    "--papers", is_flag=True, help="Add the papers' methods at their own sizes (minutes)."
)
@click.option("--figure", type=click.Path(path_type=Path), help="Draw the bundled sets' curves.")
def main(extra: tuple[Path, ...], seed: int, papers: bool, figure: Path | None) -> None:
    bundled = [Task(DATA / f"{name}.npz", seed) for name in dict.fromkeys(SETS)]
    tasks = bundled + [Task(path, seed) for path in extra]
    results = {task.name: compare(task) for task in tasks}
    of_bundled = [results[task.name] for task in bundled]

    output.means(of_bundled)
    output.leads(of_bundled)
    output.by_set(results)
    methods = {OURS: Method()} | (PAPERS if papers else {})
    output.own_sizes({n: [at_own_size(task, m) for task in bundled] for n, m in methods.items()})
    output.planted({c: [planted(*c, seed + r) for r in range(REPEATS)] for c in PLANTED})
    output.times({task.name: seconds(task) for task in tasks})
    if figure:
        output.draw(of_bundled, figure)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
