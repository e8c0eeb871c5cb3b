"""The 2014 paper's rivals beside their peers: CPU time to fit and predict, on one core.

Run with `python benchmarks/rivals.py`. Needs minisom and aisp.
"""

import time
import warnings
from functools import partial

import numpy as np
from aisp.csa import AIRS
from minisom import MiniSom
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

from genesel.core.training import Training
from genesel.methods.predictors import airs, bpnn, cart, naive_bayes, som, svm
from genesel.settings.classifiers import Airs, Bpnn, Cart, NaiveBayes, Som, Svm

SIZES = [(50, 30), (500, 30), (50, 300), (500, 1000), (50, 10_000)]
CLASSES = 4


def scaled(model, X, y, fresh):
    return make_pipeline(MinMaxScaler(), model).fit(X, y).predict(fresh)


def bare_trees(X, y, fresh):
    """The six trees that pruning by 5-fold cross-validation needs, without the pruning."""
    tree = DecisionTreeClassifier(min_samples_leaf=2, random_state=0)
    for train, held in StratifiedKFold(5).split(X, y):
        tree.fit(X[train], y[train]).predict(X[held])
    return tree.fit(X, y).predict(fresh)


def bare_network(X, y, fresh):
    units = min(32, (X.shape[1] + CLASSES) // 2)
    model = MLPClassifier(units, "logistic", solver="sgd", max_iter=100, n_iter_no_change=100)
    return scaled(model, X, y, fresh)


def minisom_map(X, y, fresh):
    grid = MiniSom(8, 6, X.shape[1], sigma=8, learning_rate=0.3, topology="hexagonal")
    grid.random_weights_init(X)
    grid.train_random(X, 1440)
    labels = grid.labels_map(X, y)
    return [labels[grid.winner(sample)] for sample in fresh]


def aisp_airs(X, y, fresh):
    model = AIRS(seed=0)
    scaler = MinMaxScaler().fit(X)
    return model.fit(scaler.transform(X), y, verbose=False).predict(scaler.transform(fresh))


RIVALS = [
    (svm, Svm(), "linear SVC", partial(scaled, SVC(kernel="linear"))),
    (naive_bayes, NaiveBayes(), "GaussianNB", partial(scaled, GaussianNB())),
    (cart, Cart(), "six bare trees", bare_trees),
    (bpnn, Bpnn(), "MLPClassifier", bare_network),
    (som, Som(), "minisom", minisom_map),
    (airs, Airs(), "aisp", aisp_airs),
]


def ours(module, settings, X, y, fresh):
    return module.fit(Training.of_classes(X, y, np.arange(len(y)), CLASSES), settings, 0).scores(
        fresh
    )


def problem(n_samples, n_genes):
    """Noise with 20 marker genes, and a quarter as many samples again to predict."""
    rng = np.random.default_rng(0)
    y = np.arange(n_samples + n_samples // 4) % CLASSES
    X = rng.normal(size=(len(y), n_genes))
    X[:, :20] += 2 * (y[:, None] == np.arange(20) % CLASSES)
    return X[:n_samples], y[:n_samples], X[n_samples:]


def milliseconds(method, inputs):
    """The fastest of as many calls as start within half a second."""
    times = []
    while sum(times) < 0.5:
        start = time.process_time()
        method(*inputs)
        times.append(time.process_time() - start)
    return 1000 * min(times)


def main():
    warnings.simplefilter("ignore")  # the peers' complaints about convergence
    print("| Rival | Peer | Samples x genes | genesel, ms | Peer, ms | Ratio |")
    print("|---|---|---|---|---|---|")
    for module, settings, peers_name, peer in RIVALS:
        methods = partial(ours, module, settings), peer
        for method in methods:
            method(*problem(20, 20))  # compile
        for n_samples, n_genes in SIZES:
            inputs = problem(n_samples, n_genes)
            our = milliseconds(methods[0], inputs)
            try:
                their = milliseconds(peer, inputs)
                versus = f"{their:,.1f} | {their / our:.1f}"
            except ValueError:  # aisp's pool of cells can run empty
                versus = "fails | "
            cells = f"{n_samples} x {n_genes:,} | {our:,.1f} | {versus}"
            print(f"| {settings.name} | {peers_name} | {cells} |", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
