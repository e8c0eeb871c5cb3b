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
from genesel.core.resources import DATA
from genesel.core.training import Training
from genesel.methods.predictors import logistic
from genesel.methods.searches import forward
from genesel.methods.searches.forward import classes
from genesel.methods.searches.forward.held_out import correct_when_left_out, credit_by_size
from genesel.methods.searches.forward.normal_scores import normal_scores
from genesel.methods.searches.forward.separation import greedy_path
from genesel.methods.searches.problem import Problem
from genesel.settings.classifiers import Logistic
from genesel.settings.searches import Forward
from tests.searches import naive_forward as naive


def training(X, y, groups=None):
    return Training.of_classes(X, y, np.arange(len(y)) if groups is None else groups, y.max() + 1)


def search(X, y, n_genes=None, groups=None, forced=(), folds=None, seed=0):
    ranked = np.array([*forced, *(g for g in range(X.shape[1]) if g not in forced)])
    problem = Problem(training(X, y, groups), ranked, len(forced), n_genes, None, seed, folds)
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
    path = greedy_path(scores, y, np.ones(len(y)), n_forced, 7)
    assert list(path.genes) == naive.path(scores.T, y, range(n_forced), 7)
    assert path.evaluations == sum(range(9, 16 - n_forced))
    panel = scores[path.genes].T
    products = panel @ np.linalg.inv(naive.covariance(panel, y)) @ panel.T
    np.testing.assert_allclose(path.axes.T @ path.axes, products, atol=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_leaving_out_equals_its_twin(seed):
    rng = np.random.default_rng(seed)
    y, groups = np.append(rng.integers(3, size=39), 3), rng.integers(15, size=40)
    points = rng.normal(size=(40, 3)) + y[:, None]
    expected = naive.correct_when_left_out(points, y, groups)
    assert correct_when_left_out(points.T.copy(), y, groups) == expected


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


@pytest.mark.parametrize("n_genes", [700, 1100])
def test_a_very_large_panel_has_its_size(n_genes):
    assert len(set(search(*table(0, n_genes=1200), n_genes).genes)) == n_genes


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


@pytest.mark.parametrize(("n", "n_classes"), [(101, 101), (1503, 501)])
def test_too_many_classes_are_refused(n, n_classes):
    with pytest.raises(InputError, match=f"{n_classes} classes"):
        search(*table(0, n=n, n_classes=n_classes))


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
    assert [len(genes) for genes in first.inner] == [len(first.path)] * 4
    size = min(len(first.genes), len(second.genes))
    assert list(first.inner[2][:size]) == list(second.inner[2][:size])
    assert search(X, y, n_genes).inner is None


@pytest.mark.parametrize("seed", range(3))
def test_credit_equals_its_twin(seed):
    rng = np.random.default_rng(seed)
    y, shares = np.append(np.arange(39) % 3, 3), rng.random(40) * (np.arange(40) < 30)
    points = rng.normal(size=(40, 4)) + y[:, None]
    expected = naive.credit_by_size(points, y, shares)
    np.testing.assert_allclose(credit_by_size(points.T.copy(), y, shares), expected, atol=1e-7)


def accuracy(X, y, fresh, truth, genes):
    model = logistic.fit(training(X[:, genes], y), Logistic(), 0)
    return np.mean(model.scores(fresh[:, genes]).argmax(axis=1) == truth)


SCALES = {
    "log": lambda logs, rng: logs,
    "linear": lambda logs, rng: 2**logs,
    "log of counts": lambda logs, rng: np.log2(1 + rng.poisson(2 ** (logs - 4))),
}


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize(("n_classes", "size"), [(2, 4), (2, 8), (3, 4)])
def test_a_small_study_finds_markers_that_are_far_apart(n_classes, size, scale):
    accuracies, n = [], n_classes * size
    for seed in range(3):
        rng = np.random.default_rng(seed)
        logs, y = table(seed, n + 12, 20_000, n_classes, shift=6)
        X = SCALES[scale](logs + np.append([6] * 3, rng.uniform(1, 11, 19_997)), rng)
        accuracies.append(accuracy(X[:n], y[:n], X[n:], y[n:], search(X[:n], y[:n]).genes))
    assert np.mean(accuracies) >= 0.95


@pytest.mark.parametrize("seed", range(3))
def test_a_small_study_gets_one_panel_from_values_and_their_logs(seed):
    logs, y = table(seed, n=12, n_classes=2)
    logs += np.random.default_rng(seed).uniform(-3, 11, 1000)
    counts = (2**logs).round()
    for linear, logged in [(2**logs, logs), (counts, np.log2(counts + 1))]:
        assert list(search(linear, y, 10).genes) == list(search(logged, y, 10).genes)


def test_leukemia_gets_a_small_panel_at_any_seed():
    with np.load(DATA / "leukemia.npz") as file:
        X, y = file["values"].astype(float), np.unique(file["classes"], return_inverse=True)[1]
    assert all(3 <= len(search(X, y, seed=seed).genes) <= 10 for seed in range(10))


@pytest.mark.parametrize("seed", range(2))
def test_fifty_classes_get_all_their_markers(seed):
    (X, y), (fresh, truth) = (table(s, 800, 300, 50, shift=8) for s in (seed, 9))
    genes = search(X, y).genes
    assert len(genes) < 60
    assert accuracy(X, y, fresh, truth, genes) > 0.98


def test_hundreds_of_classes_are_parted_all_the_way():
    X, y = table(0, 2500, 300, 250, shift=8)
    copies = X[:, :100] + np.random.default_rng(1).normal(size=(2500, 100)) / 10
    assert len(set(search(np.hstack([X, copies]), y, 250).genes % 300)) >= 248


@pytest.mark.parametrize("seed", range(3))
def test_many_weak_markers_get_a_panel_beyond_the_usual_size(seed):
    X, y = table(seed, n=300, n_genes=300, n_classes=2, shift=0)
    X[:, :30] += 0.6 * y[:, None]
    assert len(search(X, y).genes) >= 12
