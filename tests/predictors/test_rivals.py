"""What holds for all six of the 2014 paper's rivals."""

import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_breast_cancer, load_wine

from genesel.core.training import Training
from genesel.methods.predictors import airs, bpnn, cart, naive_bayes, som, svm
from genesel.settings.classifiers import Airs, Bpnn, Cart, NaiveBayes, Som, Svm

RIVALS = {
    "svm": (svm, Svm()),
    "naive_bayes": (naive_bayes, NaiveBayes()),
    "cart": (cart, Cart()),
    "bpnn": (bpnn, Bpnn()),
    "som": (som, Som()),
    "airs": (airs, Airs()),
}
each_rival = pytest.mark.parametrize("name", RIVALS)


def fit(name, X, y, n_classes, seed=2**63 - 1):
    X = np.array(X, float, order="C")
    X.flags.writeable = False
    module, settings = RIVALS[name]
    return module.fit(
        Training.of_classes(X, np.array(y), np.arange(len(y)), n_classes), settings, seed
    )


def noise(*shape):
    return np.random.default_rng(0).normal(size=shape)


@each_rival
@pytest.mark.parametrize("classes", [[0, 1], [1, 3], [0, 2, 3]])
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-9, 0), (1e-3, 1e6)])
def test_learns_separate_classes(name, classes, scale, offset):
    y = np.resize(classes, 120)
    X = (noise(120, 4) + 10 * np.eye(4)[y]) * scale + offset
    predicted = fit(name, X[:90], y[:90], 4).scores(X[90:]).argmax(axis=1)
    # Where classes are this tight, AIRS keeps few cells a class, and three of them vote.
    assert np.mean(predicted == y[90:]) >= (0.6 if name == "airs" else 0.95)


@each_rival
@pytest.mark.parametrize(
    ("X", "y"),
    [
        pytest.param(noise(1, 3), [2], id="one row"),
        pytest.param(noise(3, 5), [0, 1, 3], id="three rows"),
        pytest.param(noise(8, 5), [2] * 8, id="one class"),
        pytest.param(noise(8, 1), [0, 1] * 4, id="one gene"),
        pytest.param(np.full((9, 2), 0.1), [0, 1, 2] * 3, id="constant"),
        pytest.param(np.ones((4, 9)), [0, 1] * 2, id="constant and wide"),
        pytest.param(noise(2, 30).repeat(4, axis=0), [0, 1] * 4, id="copies that disagree"),
        pytest.param(np.eye(2)[[0, 1] * 4], [0, 1] * 4, id="constant within classes"),
        pytest.param(noise(30, 5), np.arange(30) % 20, id="more classes than half the rows"),
    ],
)
def test_awkward_training_gives_probabilities(name, X, y):
    probabilities = fit(name, X, y, 20).scores(np.vstack([X, X + 1e6]))
    assert probabilities.shape == (2 * len(y), 20)
    assert probabilities.min() >= 0
    assert_allclose(probabilities[:, np.unique(y)].sum(axis=1), 1)
    assert_allclose(probabilities.sum(axis=1), 1)


@each_rival
def test_a_rows_result_depends_on_nothing_else(name):
    X, y = noise(50, 70), np.arange(30) % 3
    with ThreadPoolExecutor(2) as threads:
        first, second = threads.map(lambda _: fit(name, X[:30], y, 3), range(2))
    second = pickle.loads(pickle.dumps(second))
    alone = np.vstack([second.scores(row[None]) for row in X])
    assert_array_equal(first.scores(X), alone)


@pytest.fixture(scope="module")
def weka_cases(reference):
    folder = reference / "reference"
    labels = json.loads((folder / "j48_cases.json").read_text())["datasets"]
    with np.load(folder / "islp_arrays.npz") as arrays:
        tables = {"wine": load_wine().data, "breast_cancer": load_breast_cancer().data, **arrays}
    cases = json.loads((folder / "baseline_cases.json").read_text())["cases"]
    for case in cases:
        genes = slice(None) if case["features"] == "all" else case["features"]
        case["X"] = tables[case["dataset"]][:, genes]
        case["y"] = np.array(labels[case["dataset"]]["y"])
    return cases


@pytest.mark.parametrize(
    ("name", "weka_name", "agreement"),
    [
        ("svm", "smo", 0.98),
        ("naive_bayes", "naive_bayes", 0.97),
        ("cart", "simple_cart", 0.85),
        ("som", "som", 0.7),
        ("airs", "airs2", 0.7),
    ],
)
def test_near_weka(weka_cases, name, weka_name, agreement):
    ours, theirs, truth = [], [], []
    for case in weka_cases:
        X, y, train, test = (case[key] for key in ("X", "y", "train", "test"))
        model = fit(name, X[train], y[train], y.max() + 1, seed=case["id"])
        ours.extend(model.scores(X[test]).argmax(axis=1))
        theirs.extend(case["predictions"][weka_name])
        truth.extend(y[test])
    ours, theirs, truth = np.array([ours, theirs, truth])[:, np.array(theirs) >= 0]
    assert np.mean(ours == theirs) >= agreement
    assert np.mean(ours == truth) == pytest.approx(np.mean(theirs == truth), abs=0.04)
