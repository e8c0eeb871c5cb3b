import numpy as np
import pytest
from numpy.testing import assert_allclose

from genesel.core.training import Training
from genesel.methods.predictors import cart
from genesel.settings.classifiers import Cart


def naive_pruning(nodes, node, rows, X, y, penalty):
    """The least cost of a subtree, and the class shares that it gives to each row."""
    counts = np.bincount(y[rows], minlength=y.max() + 1)
    as_leaf = (len(rows) - counts.max()) / len(y) + penalty, dict.fromkeys(rows, counts / len(rows))
    if nodes.children_left[node] < 0:
        return as_leaf
    goes_left = X[rows, nodes.feature[node]] <= nodes.threshold[node]
    left = naive_pruning(nodes, nodes.children_left[node], rows[goes_left], X, y, penalty)
    right = naive_pruning(nodes, nodes.children_right[node], rows[~goes_left], X, y, penalty)
    cost = left[0] + right[0]
    return as_leaf if as_leaf[0] <= cost + 1e-12 else (cost, left[1] | right[1])


@pytest.mark.parametrize("seed", range(5))
def test_each_penalty_gives_the_cheapest_subtree(seed):
    rng = np.random.default_rng(seed)
    y = np.arange(90) % 3
    X = (rng.normal(size=(90, 3)) + np.eye(3)[y]).astype(np.float32)
    tree = cart._grow(X, y, seed)
    penalties = np.linspace(0, 0.35, 200)
    shares = tree.shares(X, penalties)
    for penalty, ours in zip(penalties, shares, strict=True):
        _, expected = naive_pruning(tree.model.tree_, 0, np.arange(90), X, y, penalty)
        assert_allclose(ours, [expected[row] for row in range(90)])
    at_steps = tree.shares(X, tree.steps)
    assert len(np.unique(at_steps, axis=0)) == len(tree.steps) >= len(np.unique(shares, axis=0))


def test_replicates_do_not_vouch_for_each_other():
    def training_accuracy(seed, grouped):
        patients = np.arange(40).repeat(4)
        X, y = np.random.default_rng(seed).normal(size=(40, 10))[patients], patients % 2
        model = cart.fit(
            Training.of_classes(X, y, patients if grouped else np.arange(160), 2), Cart(), seed
        )
        return np.mean(model.scores(X).argmax(axis=1) == y)

    assert np.mean([training_accuracy(seed, grouped=False) for seed in range(10)]) > 0.97
    assert np.mean([training_accuracy(seed, grouped=True) for seed in range(10)]) < 0.85
