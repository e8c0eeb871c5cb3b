"""Every ranker, search, estimator and command beside a peer, at three sizes, on one core.

A figure is the peer's time over ours. For a search that is per subset scored.
"""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from measuring import fresh_run, numpy_knn, print_table, python, save_table, seconds, synthetic  # isort: skip

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.feature_selection import SelectKBest, f_classif
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneOut, ShuffleSplit, StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

import genesel
from genesel.core.design import Design
from genesel.core.outcome import Classes
from genesel.methods.preprocessing.chain import Candidates
from genesel.methods.rankings.filters import SPLIT_MEASURES
from genesel.pipeline.fitting import Needs, fit
from genesel.pipeline.pool import make_pool
from genesel.spec.loading import load_method

SIZES = [(60, 2000), (600, 2000), (60, 20_000)]
SPLITTERS = {
    "holdout": ShuffleSplit(1, test_size=0.33, random_state=0),
    "kfold": StratifiedKFold(5),
    "loocv": LeaveOneOut(),
    "bootstrap632": ShuffleSplit(200, train_size=0.632, random_state=0),
}
READ = "import sys, pandas; t = pandas.read_csv(sys.argv[1], index_col=0); y = t.pop('class')\n"
SCRIPTS = {
    "rank": READ + "from sklearn.feature_selection import f_classif\n"
    "print(pandas.Series(f_classif(t, y)[0], t.columns).sort_values().to_csv())",
    "select": READ
    + "from sklearn import feature_selection as f, model_selection as m, pipeline, svm\n"
    "rfe = f.RFE(svm.SVC(kernel='linear'), n_features_to_select=20, step=0.1)\n"
    "model = pipeline.make_pipeline(rfe, svm.SVC())\n"
    "m.cross_val_score(model, t.values, y, cv=m.RepeatedStratifiedKFold(n_splits=5, n_repeats=3))\n"
    "import pickle; pickle.dump(model.fit(t.values, y), open('model', 'wb'))",
    "predict": READ + "import pickle; print(pickle.load(open('model', 'rb')).predict(t.values))",
    "collect": "import pandas; print(pandas.concat([pandas.read_csv('out/summary.csv')]).to_csv())",
}


def rankers(X: np.ndarray, y: np.ndarray, table: Path) -> Iterator[tuple[str, str, float]]:
    two = y % 2
    stump = seconds(lambda: DecisionTreeClassifier(max_depth=1).fit(X, y))
    peers = dict.fromkeys([*SPLIT_MEASURES, "svm_1d"], ("scikit-learn's best cut", stump))
    peers["t_statistic"] = (
        "SciPy",
        seconds(lambda: stats.ttest_ind(X[two == 0], X[two == 1], equal_var=False)),
    )
    peers["f_test"] = "scikit-learn", seconds(lambda: f_classif(X, y))
    for method, (peer, time) in peers.items():
        labels = two if method in ("t_statistic", "svm_1d") else y
        yield method, peer, time / seconds(partial(genesel.gene_scores, X, labels, method), 0.2)


def searches(X: np.ndarray, y: np.ndarray, table: Path) -> Iterator[tuple[str, str, float]]:
    rng = np.random.default_rng(0)
    design = Design(Classes.of(y), np.arange(len(y)))
    everything = Candidates(np.arange(X.shape[1]), np.arange(0), None)
    for classifier, model in (
        ("knn", None),
        ("c45", DecisionTreeClassifier()),
        ("logistic", LogisticRegression()),
    ):
        for algorithm in ("evolutionary", "genetic", "pso", "random", "consensus"):
            generations = {"knn": 100, "c45": 20, "logistic": 2}[classifier]
            if algorithm == "pso":  # whose subsets are many and large
                generations = max(1, generations * 60_000 // X.size)
            search = {"algorithm": algorithm, "generations": generations}
            search |= {"runs": 2} if algorithm == "consensus" else {}
            method = load_method({"search": search, "classifier": classifier}, "benchmark")
            pool = make_pool(X, design, everything, method)
            found = fit(pool, method, 0, Needs()).found
            ours = seconds(partial(fit, pool, method, 0, Needs()), 0.1) / found.evaluations
            batch = 30 if len(found.genes) < 100 else 3
            subsets = rng.random((batch, len(pool.ranked))).argsort(axis=1)[:, : len(found.genes)]
            if model is None:
                peer, time = (
                    "NumPy kernel",
                    seconds(partial(numpy_knn, pool.data.X.T.copy(), y, subsets), 0.1) / batch,
                )
            else:
                peer, time = (
                    "scikit-learn, 5-fold",
                    seconds(partial(cross_val_score, model, pool.data.X[:, subsets[0]], y), 0.1),
                )
            yield f"{algorithm} with {classifier}", peer, time / ours


def estimators(X: np.ndarray, y: np.ndarray, table: Path) -> Iterator[tuple[str, str, float]]:
    model = make_pipeline(SelectKBest(k=20), KNeighborsClassifier(3))
    genesel.run({"dataset": table, "search": "none", "n_genes": 20, "classifier": "knn"})  # compile
    for method, splitter in SPLITTERS.items():
        spec = {
            "dataset": table,
            "search": "none",
            "n_genes": 20,
            "classifier": "knn",
            "estimator": method,
        }
        ours = seconds(partial(lambda spec: genesel.run(spec, jobs=1), spec), 0.1)
        peer = seconds(
            partial(lambda cv: cross_val_score(model, *read(table), cv=cv), splitter), 0.1
        )
        yield f"`run` with {method}", "pandas and `cross_val_score`", peer / ours


def read(table: Path) -> tuple[np.ndarray, np.ndarray]:
    frame = pd.read_csv(table, index_col=0, low_memory=False)
    labels = frame.pop("class").to_numpy()
    return frame.to_numpy(), labels


def commands(X: np.ndarray, y: np.ndarray, table: Path) -> Iterator[tuple[str, str, float]]:
    folder, fixed = table.parent, ("--genes", 20, "--jobs", 1)
    python("-m", "genesel", "select", table, *fixed, "--out", "out", cwd=folder)
    arguments = {
        "rank": (table, "--method", "f_test"),
        "predict": ("out", table),
        "collect": ("out",),
    }
    for command, script in SCRIPTS.items():
        if command == "select":
            ours = min(fresh_run("select", table, *fixed)[0] for _ in range(3))
        else:
            ours = seconds(
                partial(python, "-m", "genesel", command, *arguments[command], cwd=folder)
            )
        peer = "a script with SVM-RFE, no report" if command == "select" else "a script"
        theirs = min(python("-c", script, table, cwd=folder) for _ in range(3))
        yield f"`genesel {command}`", peer, theirs / ours


if __name__ == "__main__":
    for group in (rankers, searches, estimators, commands):
        rows: dict[tuple[str, str], list[float]] = {}
        for n, n_genes in SIZES:
            X, y = synthetic(n, n_genes, 4, seed=n)
            with tempfile.TemporaryDirectory() as scratch:
                for name, peer, ratio in group(X, y, save_table(X, y, Path(scratch, "t.csv"))):
                    rows.setdefault((name, peer), []).append(ratio)
        header = [group.__name__.title(), "Peer", *(f"{n} × {n_genes:,}" for n, n_genes in SIZES)]
        print_table(header, ([*key, *ratios] for key, ratios in rows.items()))
