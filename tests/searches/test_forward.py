import subprocess
import sys

import numpy as np
import pytest
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from genesel.core.balance import balanced_weights
from genesel.core.errors import InputError
from genesel.core.training import Training
from genesel.methods.predictors import logistic
from genesel.methods.searches import forward
from genesel.methods.searches.forward import classes
from genesel.methods.searches.forward.held_out import correct_when_left_out
from genesel.methods.searches.forward.normal_scores import normal_scores
from genesel.methods.searches.forward.separation import greedy_path
from genesel.methods.searches.problem import Problem
from genesel.settings.classifiers import Logistic
from genesel.settings.searches import Forward
from tests.searches import naive_forward as naive


def training(X, y, groups=None):
    return Training.of_classes(X, y, np.arange(len(y)) if groups is None else groups, y.max() + 1)


def search(X, y, n_genes=None, groups=None, forced=(), folds=None):
    ranked = np.array([*forced, *(g for g in range(X.shape[1]) if g not in forced)])
    problem = Problem(training(X, y, groups), ranked, len(forced), n_genes, None, 0, folds)
    return forward.search(problem, Forward())


def table(seed, n=60, n_genes=1000, n_classes=3, shift=3.0):
    """Noise, in which gene c marks class c."""
    X, y = np.random.default_rng(seed).normal(size=(n, n_genes)), np.arange(n) % n_classes
    X[np.arange(n), y] += shift
    return X, y


@pytest.mark.parametrize("seed", range(3))
def test_normal_scores_equal_their_twin(seed):
    rng = np.random.default_rng(seed)
    X = np.column_stack([rng.normal(size=30), rng.poisson(0.5, 30), np.full(30, 7.0)])
    weights = rng.uniform(1, 3, 30) * (rng.random(30) < 0.8)
    np.testing.assert_allclose(
        normal_scores(X, weights).T, naive.normal_scores(X, weights), atol=0.005
    )


@pytest.mark.parametrize(("n_classes", "n_forced"), [(2, 0), (3, 2), (6, 0)])
def test_the_path_and_its_axes_equal_their_twins(n_classes, n_forced):
    X, y = table(n_classes, n=41, n_genes=15, n_classes=n_classes, shift=1)
    X += 1.5 * X[:, [-1]]
    weights = balanced_weights(y, np.arange(len(y)))
    scores = normal_scores(X, weights)
    path = greedy_path(scores, training(X, y), weights, n_forced, 7)
    assert list(path.genes) == naive.path(scores.T, y, range(n_forced), 7)
    assert path.evaluations == sum(range(9, 16 - n_forced))
    panel = scores[path.genes].T
    products = panel @ np.linalg.inv(naive.covariance(panel, y)) @ panel.T
    np.testing.assert_allclose(path.axes.T @ path.axes, products, atol=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_leaving_out_equals_its_twin(seed):
    rng = np.random.default_rng(seed)
    y, groups = np.append(rng.integers(3, size=39), 3), rng.integers(15, size=40)
    points = rng.normal(size=(40, 3)) + y[:, None]
    expected = naive.correct_when_left_out(points, y, groups)
    assert correct_when_left_out(points.T, training(points, y, groups)) == expected


def test_it_finds_planted_genes_and_stops_there():
    X, y = table(0, n=120, n_classes=4, shift=4)
    found = search(X, y)
    assert set(found.path[:4]) == {0, 1, 2, 3}
    assert 3 <= len(found.genes) <= 5
    assert list(found.genes) == list(found.path[: len(found.genes)])
    assert len(found.path) == classes.MOST_CHOSEN
    assert found.correct > 108


@pytest.mark.parametrize(("n_classes", "n_genes"), [(10, 300), (30, 300), (30, 5000)])
def test_many_small_classes_get_their_markers_and_match_the_f_test(n_classes, n_genes):
    X, y = table(0, 7 * n_classes, n_genes, n_classes, shift=4)
    fresh, truth = table(1, 20 * n_classes, n_genes, n_classes, shift=4)
    genes = search(X, y, n_classes).genes
    assert sorted(genes) == list(range(n_classes))
    model = logistic.fit(training(X[:, genes], y), Logistic(), 0)
    accuracy = np.mean(model.scores(fresh[:, genes]).argmax(axis=1) == truth)
    peer = make_pipeline(StandardScaler(), SelectKBest(k=n_classes), LogisticRegression())
    assert accuracy > max(0.9, peer.fit(X, y).score(fresh, truth) - 0.02)


@pytest.mark.parametrize("copies", [1, 3])
def test_noise_gets_one_gene_even_when_rows_are_repeated(copies):
    rows = np.arange(40).repeat(copies)
    tables = (table(seed, n=40, n_genes=500, n_classes=2, shift=0) for seed in range(12))
    assert sum(len(search(X[rows], y[rows], groups=rows).genes) == 1 for X, y in tables) >= 9


def test_shuffled_labels_stay_at_chance():
    hits = []
    for seed in range(10):
        X, y = table(seed, n=100, n_classes=2)
        y = np.random.default_rng(seed).permutation(y)
        genes = search(X[:60], y[:60], 10).genes
        model = logistic.fit(training(X[:60, genes], y[:60]), Logistic(), 0)
        hits.append(model.scores(X[60:, genes]).argmax(axis=1) == y[60:])
    assert 0.42 < np.mean(hits) < 0.58


def test_scale_and_numbering_change_nothing():
    X, y = table(0, shift=1.5)
    X = np.exp(X).round(1)
    expected = search(X, y)
    for found in (search(np.log2(X + 1), y), search(X, (y + 1) % 3 * 2, groups=-np.arange(60))):
        assert list(found.path) == list(expected.path)
        assert (len(found.genes), found.correct) == (len(expected.genes), expected.correct)


def test_a_smaller_panel_is_the_start_of_a_larger_one():
    X, y = table(0, shift=1)
    assert list(search(X, y, 5).genes) == list(search(X, y).path[:5])


def test_a_copy_of_a_gene_yields_to_a_weaker_one_that_adds_something():
    X, y = table(0, n=200, n_genes=20, n_classes=2, shift=0)
    X[:, 0] += 2 * y
    X[:, 1] = X[:, 0]
    X[:, 2] += 1.2 * y
    X[:, 3] = 5
    assert list(search(X, y, 2).genes) == [0, 2]


@pytest.mark.parametrize(("n_forced", "n_genes"), [(2, None), (2, 2), (2, 5), (250, None)])
def test_forced_genes_come_first(n_forced, n_genes):
    forced = list(range(900, 900 - n_forced, -1))
    genes = search(*table(0), n_genes, forced=forced).genes
    assert list(genes[:n_forced]) == forced
    assert len(genes) == n_genes or n_genes is None


@pytest.mark.parametrize("n_genes", [201, 1000])
def test_a_very_large_panel_is_filled_up(n_genes):
    assert len(set(search(*table(0), n_genes).genes)) == n_genes


def test_classes_of_one_sample_do_not_hide_the_signal():
    X, y = table(0, n=90, shift=4)
    y[:2] = 3, 4
    assert len({0, 1, 2} & set(search(X, y).genes)) >= 2


@pytest.mark.parametrize("y", [[0, 1], [0, 1, 1], [0, 1, 2], [0, 0, 0], [0], [2, 2, 0, 0]])
@pytest.mark.parametrize("width", [1, 4])
@pytest.mark.parametrize("spread", [0, 1])
def test_tiny_tables(y, width, spread):
    y = np.array(y)
    X = spread * np.random.default_rng(0).normal(size=(len(y), width))
    X.flags.writeable = False
    for groups in (None, np.zeros_like(y)):
        found = search(X, y, groups=groups)
        assert len(found.genes) >= 1
        assert 0 <= found.correct <= len(y)
        assert sorted(search(X, y, width, groups).genes) == list(range(width))


def test_too_many_classes_are_refused():
    with pytest.raises(InputError, match="101 classes"):
        search(*table(0, n=101, n_classes=101))


def test_a_gene_that_only_parts_two_like_classes_is_found():
    X, y = table(0, n=200, n_classes=4, shift=0)
    X[:, 1:400] += 4 * np.array([0, 0, 1, 2])[y, None]
    X[:, 0] += np.array([-1, 1, 0, 0])[y]
    assert 0 in search(X, y, 3).genes


def test_the_recommended_method_imports_nothing_slow():
    code = (
        "import sys, genesel.methods.searches.forward, genesel.methods.predictors.logistic;"
        "sys.exit('sklearn' in sys.modules or 'scipy.stats' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("n_genes", [None, 4])
@pytest.mark.parametrize("seed", range(3))
def test_a_folds_genes_owe_nothing_to_its_own_labels(seed, n_genes):
    X, y = table(seed, shift=1.5)
    folds = np.arange(60) // 15
    changed = np.where(folds == 2, np.random.default_rng(seed).integers(3, size=60), y)
    first, second = (search(X, labels, n_genes, folds=folds) for labels in (y, changed))
    assert [len(genes) for genes in first.inner] == [len(first.genes)] * 4
    size = min(len(first.genes), len(second.genes))
    assert list(first.inner[2][:size]) == list(second.inner[2][:size])
    assert search(X, y, n_genes).inner is None
