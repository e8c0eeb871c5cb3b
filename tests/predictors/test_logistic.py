from dataclasses import asdict, replace

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import norm
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression

from genesel.core.training import Training
from genesel.methods.predictors import lbfgs, logistic
from genesel.methods.predictors import softmax as solver
from genesel.settings.classifiers import Logistic


def fit(X, y, groups=None, n_classes=None):
    groups = np.arange(len(y)) if groups is None else groups
    return logistic.fit(Training.of_classes(X, y, groups, n_classes or y.max() + 1), Logistic(), 0)


def table(seed, n=90, n_genes=8, n_classes=3, shift=2.0):
    X, y = np.random.default_rng(seed).normal(size=(n, n_genes)), np.arange(n) % n_classes
    X[np.arange(n), y] += shift
    return X, y


def naive_ridge_softmax(X, y, weights):
    model = LogisticRegression(C=1 / 30, tol=1e-9, max_iter=1000).fit(X, y, weights)
    return np.vstack([model.coef_.T, model.intercept_])


def naive_score(value, knots, heights):
    tied = heights[knots == value]
    return (tied[0] + tied[-1]) / 2 if len(tied) else np.interp(value, knots, heights)


@pytest.mark.parametrize(("n", "n_genes"), [(90, 8), (90, 201), (21, 400)])
def test_the_solver_equals_scikit_learn(n, n_genes, monkeypatch):
    X, y = table(0, n, n_genes)
    weights = np.random.default_rng(0).uniform(0.5, 1.5, n)
    design = np.ascontiguousarray(np.vstack([X.T, np.ones(n)]))
    expected = naive_ridge_softmax(X, y, weights)
    error = (solver.ridge_softmax(design, y, weights) - expected)[:-1]
    assert np.linalg.norm(error) < 0.1 * np.linalg.norm(expected)

    monkeypatch.setattr(solver, "TOLERANCE", 1e-12)
    np.testing.assert_allclose(solver.ridge_softmax(design, y, weights), expected, 2e-3, 1e-4)


def test_heights_equal_their_twin():
    X, y = table(0)
    X[:, 1] = X[:, 1].round().clip(0)
    model = fit(X, y)

    def between(values):
        return np.var([values[y == label].mean() for label in range(3)])

    for values, knots, heights in zip(X.T, model.knots, model.heights, strict=True):
        expected = np.zeros(9)
        for step in range(8):
            parts = np.array([naive_score(v, knots[step : step + 2], np.arange(2)) for v in values])
            explained = between(parts) / (parts.var() + 1e-9)
            expected[step + 1 :] += explained / (2 - explained)
        scores = np.array([naive_score(v, knots, expected) for v in values])
        expected = (expected - scores.mean()) / np.sqrt(1.1 * scores.var() - between(scores))
        np.testing.assert_allclose(heights, expected, atol=1e-6)


def test_knots_are_quantiles_in_which_classes_count_alike():
    X, y = table(0)
    X, y = X[(y > 0) | (X[:, 3] > 0)], y[(y > 0) | (X[:, 3] > 0)]
    for values, knots in zip(X.T, fit(X, y).knots, strict=True):
        shares = (1 / np.bincount(y)[y] / 3)[values.argsort()]
        wanted = norm.cdf(np.linspace(-2.4, 2.4, 9))
        expected = np.interp(wanted, shares.cumsum() - shares / 2, np.sort(values))
        np.testing.assert_allclose(knots, expected)


def test_probabilities_equal_their_twin_also_on_ties_and_beyond_the_knots():
    model = fit(table(0)[0].round().clip(0), table(0)[1])
    X = (3 * table(1)[0]).round().clip(-1)
    scores = [list(map(naive_score, row, model.knots, model.heights)) for row in X]
    expected = softmax(scores @ model.coefficients + model.intercepts, axis=1)
    np.testing.assert_allclose(model.scores(X), expected)


def test_iris():
    X, y = load_iris(return_X_y=True)
    assert np.mean(fit(X, y).scores(X).argmax(axis=1) == y) > 0.93


@pytest.mark.parametrize("shift", [4, -4])
@pytest.mark.parametrize("scale", [np.asarray, np.exp2, np.exp])
def test_markers_of_thirty_small_classes_work_on_any_scale(scale, shift):
    (X, y), (fresh, truth) = table(0, 210, 30, 30, shift), table(1, 900, 30, 30, shift)
    accuracy = np.mean(fit(scale(X), y).scores(scale(fresh)).argmax(axis=1) == truth)
    assert accuracy > 0.9


def test_wild_values_in_the_training_rows_do_little_harm():
    (X, y), (fresh, truth) = table(0, 100, 10, 10, 4), table(1, 900, 10, 10, 4)
    X[np.arange(10) + 1, np.arange(10)] = 1e6
    assert np.mean(fit(X, y).scores(fresh).argmax(axis=1) == truth) > 0.93


def test_a_rare_class_counts_as_much_as_a_common_one():
    rng = np.random.default_rng(0)
    y = (np.arange(4000) % 20 == 0).astype(np.int64)
    X = rng.normal(size=(4000, 1)) + 2 * y[:, None]
    right = fit(X, y).scores(X).argmax(axis=1) == y
    assert abs(right[y == 0].mean() - right[y == 1].mean()) < 0.05


def test_a_clean_marker_of_a_rare_class_makes_no_mistake():
    y = (np.arange(200) < 8).astype(np.int64)
    X = np.random.default_rng(0).normal(size=(200, 1)) + 12 * y[:, None]
    assert (fit(X, y).scores(X).argmax(axis=1) == y).all()


def test_copies_of_rows_add_no_confidence():
    X, y = table(0)
    rows = np.arange(len(y)).repeat(4)
    repeated = fit(X[rows], y[rows], rows).scores(X)
    np.testing.assert_allclose(repeated, fit(X, y).scores(X), atol=0.05)


def test_an_absent_class_gets_nothing():
    X, y = table(0)
    probabilities = fit(X, 2 * y, n_classes=6).scores(X)
    assert not probabilities[:, 1::2].any()
    np.testing.assert_allclose(probabilities[:, ::2], fit(X, y).scores(X))


def test_a_row_does_not_depend_on_the_others_and_the_arrays_rebuild_the_model():
    X, y = table(0, n_genes=300)
    model = fit(X, y)
    rebuilt = logistic.LogisticModel(**{k: np.array(v.tolist()) for k, v in asdict(model).items()})
    alone = np.vstack([rebuilt.scores(row[None]) for row in X])
    assert (alone == model.scores(X)).all()


@pytest.mark.parametrize(("factor", "offset"), [(1e-9, 0), (1e9, 0), (1, 1e6)])
def test_units_change_nothing(factor, offset):
    X, y = table(0)
    moved = X * factor + offset
    np.testing.assert_allclose(fit(moved, y).scores(moved), fit(X, y).scores(X), 1e-4)


@pytest.mark.parametrize("y", [[0], [1, 1], [0, 1], [0, 1, 2], [0, 1, 1]])
@pytest.mark.parametrize("width", [1, 5])
def test_constant_genes_leave_the_classes_equally_likely(y, width):
    y = np.array(y)
    probabilities = fit(np.full((len(y), width), 0.1), y).scores(np.ones((1, width)))
    np.testing.assert_allclose(probabilities[0, y], 1 / len(set(y)))


def test_the_solver_says_when_it_has_not_converged(monkeypatch, caplog):
    fit(*table(0))
    assert not caplog.text
    monkeypatch.setattr(lbfgs, "MOST_STEPS", 1)
    fit(*table(0))
    assert "not converged" in caplog.text


@pytest.mark.parametrize("seed", range(3))
def test_covariates_alone_give_plain_logistic_regression(seed):
    covariates, y = table(seed, 300, 3, shift=1)
    data = replace(Training.of_classes(np.empty((300, 0)), y), covariates=covariates)
    expected = LogisticRegression(C=1e6).fit(covariates, y).predict_proba(3 * covariates)
    scores = logistic.fit(data, Logistic(), 0).scores(3 * covariates)
    np.testing.assert_allclose(scores, expected, atol=0.03)


@pytest.mark.parametrize("seed", range(3))
def test_genes_and_covariates_add_up(seed):
    (X, y), (fresh, truth) = table(seed, 200, 2, 2, 1.5), table(9, 3000, 2, 2, 1.5)
    data = replace(Training.of_classes(X[:, :1], y), covariates=X[:, 1:])
    predicted = logistic.fit(data, Logistic(), 0).scores(fresh).argmax(axis=1)
    assert np.mean(predicted == truth) > np.mean(fresh.argmax(axis=1) == truth) - 0.03


@pytest.mark.parametrize("seed", range(3))
def test_the_rows_of_large_loose_groups_count(seed):
    (X, y), (fresh, _) = table(seed, 300, 4, 2), table(9, 300, 4, 2)
    grouped = fit(X, y, np.arange(300) // 100)
    np.testing.assert_allclose(grouped.scores(fresh), fit(X, y).scores(fresh), atol=0.15)


@pytest.mark.parametrize("scale", [np.asarray, np.exp2, lambda X: np.exp2(X + 2).round()])
@pytest.mark.parametrize("shift", [6, -6])
def test_three_samples_a_class_are_enough_for_plain_markers(scale, shift):
    fresh, truth = table(9, 300, 3, 3, shift)
    models = (fit(scale(X), y) for X, y in (table(seed, 9, 3, 3, shift) for seed in range(8)))
    assert np.mean([each.scores(scale(fresh)).argmax(axis=1) == truth for each in models]) > 0.95


@pytest.mark.parametrize("seed", range(2))
def test_a_marker_stands_out_among_hundreds_of_classes(seed):
    (X, y), (fresh, truth) = table(seed, 1800, 300, 300, 6), table(9, 600, 300, 300, 6)
    assert np.mean(fit(X, y).scores(fresh).argmax(axis=1) == truth) > 0.95
