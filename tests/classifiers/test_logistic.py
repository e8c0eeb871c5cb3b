from dataclasses import asdict

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import norm
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression

from genesel.classifiers import logistic
from genesel.classifiers import softmax as solver
from genesel.settings.classifiers import Logistic
from genesel.training import Training


def fit(X, y, groups=None, n_classes=None):
    groups = np.arange(len(y)) if groups is None else groups
    return logistic.fit(Training(X, y, groups, n_classes or y.max() + 1), Logistic(), 0)


def table(seed, n=90, n_genes=8, n_classes=3, shift=2.0):
    X, y = np.random.default_rng(seed).normal(size=(n, n_genes)), np.arange(n) % n_classes
    X[np.arange(n), y] += shift
    return X, y


def naive_ridge_softmax(X, y, weights):
    def minimum(ridge):
        model = LogisticRegression(C=1 / ridge, tol=1e-9, max_iter=1000).fit(X, y, weights)
        return np.vstack([model.coef_.T, model.intercept_])

    firm, light = minimum(30), minimum(6)
    return firm * np.linalg.norm(light) / np.linalg.norm(firm)


@pytest.mark.parametrize("n_genes", [8, 200])
@pytest.mark.parametrize("work_per_call", [1, 10**9])
def test_the_solver_equals_scikit_learn(n_genes, work_per_call, monkeypatch):
    monkeypatch.setattr(solver, "WORK_PER_CALL", work_per_call)
    X, y = table(0, n_genes=n_genes)
    weights = np.random.default_rng(0).uniform(0.5, 1.5, len(y))
    expected = naive_ridge_softmax(X, y, weights)
    error = solver.ridge_softmax(X.T, y, weights) - expected
    assert np.linalg.norm(error) < 0.1 * np.linalg.norm(expected)

    monkeypatch.setattr(solver, "TOLERANCE", 1e-12)
    monkeypatch.setattr(solver, "ROUGH_TOLERANCE", 1e-12)
    np.testing.assert_allclose(solver.ridge_softmax(X.T, y, weights), expected, atol=1e-4)


def test_knots_are_quantiles_in_which_classes_count_alike():
    X, y = table(0)
    X, y = X[(y > 0) | (X[:, 3] > 0)], y[(y > 0) | (X[:, 3] > 0)]
    for values, knots in zip(X.T, fit(X, y).knots, strict=True):
        shares = (1 / np.bincount(y)[y] / 3)[values.argsort()]
        wanted = norm.cdf(np.linspace(-2.7, 2.7, 7))
        expected = np.interp(wanted, shares.cumsum() - shares / 2, np.sort(values))
        np.testing.assert_allclose(knots, expected)


def test_probabilities_equal_their_twin_also_on_ties_and_beyond_the_knots():
    def score(value, knots, heights):
        tied = heights[knots == value]
        return (tied[0] + tied[-1]) / 2 if len(tied) else np.interp(value, knots, heights)

    model = fit(table(0)[0].round().clip(0), table(0)[1])
    X = (3 * table(1)[0]).round().clip(-1)
    scores = [list(map(score, row, model.knots, model.heights)) for row in X]
    expected = softmax(scores @ model.coefficients + model.intercepts, axis=1)
    np.testing.assert_allclose(model.probabilities(X), expected)


def test_iris():
    X, y = load_iris(return_X_y=True)
    assert np.mean(fit(X, y).probabilities(X).argmax(axis=1) == y) > 0.93


@pytest.mark.parametrize("scale", [np.asarray, np.exp])
@pytest.mark.parametrize(
    ("n", "n_classes", "gap"), [(100, 2, 0.08), (1000, 2, 0.08), (600, 20, 0.15)]
)
def test_it_is_about_as_confident_as_it_is_right(n, n_classes, gap, scale):
    (X, y), (fresh, truth) = (table(s, n * m, 20, n_classes, 2.5) for s, m in [(0, 1), (1, 5)])
    probabilities = fit(scale(X), y).probabilities(scale(fresh))
    accuracy = np.mean(probabilities.argmax(axis=1) == truth)
    assert accuracy > np.mean(fresh[:, :n_classes].argmax(axis=1) == truth) - 0.08
    assert abs(probabilities.max(axis=1).mean() - accuracy) < gap


def test_a_rare_class_counts_as_much_as_a_common_one():
    rng = np.random.default_rng(0)
    y = (np.arange(4000) % 20 == 0).astype(np.int64)
    X = rng.normal(size=(4000, 1)) + 2 * y[:, None]
    right = fit(X, y).probabilities(X).argmax(axis=1) == y
    assert abs(right[y == 0].mean() - right[y == 1].mean()) < 0.05


def test_a_clean_marker_of_a_rare_class_makes_no_mistake():
    y = (np.arange(200) < 8).astype(np.int64)
    X = np.random.default_rng(0).normal(size=(200, 1)) + 12 * y[:, None]
    assert (fit(X, y).probabilities(X).argmax(axis=1) == y).all()


def test_copies_of_rows_add_no_confidence():
    X, y = table(0)
    rows = np.arange(len(y)).repeat(4)
    repeated = fit(X[rows], y[rows], rows).probabilities(X)
    np.testing.assert_allclose(repeated, fit(X, y).probabilities(X), atol=0.05)


def test_an_absent_class_gets_nothing():
    X, y = table(0)
    probabilities = fit(X, 2 * y, n_classes=6).probabilities(X)
    assert not probabilities[:, 1::2].any()
    np.testing.assert_allclose(probabilities[:, ::2], fit(X, y).probabilities(X))


def test_a_row_does_not_depend_on_the_others_and_the_arrays_rebuild_the_model():
    X, y = table(0, n_genes=300)
    model = fit(X, y)
    rebuilt = logistic.LogisticModel(**{k: np.array(v.tolist()) for k, v in asdict(model).items()})
    alone = np.vstack([rebuilt.probabilities(row[None]) for row in X])
    assert (alone == model.probabilities(X)).all()


@pytest.mark.parametrize(("factor", "offset"), [(1e-9, 0), (1e9, 0), (1, 1e6)])
def test_units_change_nothing(factor, offset):
    X, y = table(0)
    moved = X * factor + offset
    np.testing.assert_allclose(fit(moved, y).probabilities(moved), fit(X, y).probabilities(X), 1e-4)


@pytest.mark.parametrize("y", [[0], [1, 1], [0, 1], [0, 1, 2], [0, 1, 1]])
@pytest.mark.parametrize("width", [1, 5])
def test_constant_genes_leave_the_classes_equally_likely(y, width):
    y = np.array(y)
    probabilities = fit(np.full((len(y), width), 0.1), y).probabilities(np.ones((1, width)))
    np.testing.assert_allclose(probabilities[0, y], 1 / len(set(y)))
