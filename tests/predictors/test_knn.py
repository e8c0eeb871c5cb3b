from collections import Counter

import numpy as np
import pytest

from genesel.kernels.subsets import pack
from genesel.methods.predictors import knn
from genesel.methods.predictors.knn import leave_one_out
from genesel.settings.classifiers import Knn
from tests.made_up import training


def naive_vote(distances, y, allowed, k):
    nearest = sorted(allowed, key=lambda row: (distances[row], row))[:k]
    votes = Counter(y[row] for row in nearest)
    return next((y[row] for row in nearest if votes[y[row]] == max(votes.values())), -1)


def naive_score(X, y, groups, k):
    distances = np.sqrt(((X[:, None] - X[None]) ** 2).sum(axis=2))
    apart = groups[:, None] != groups
    correct = sum(
        naive_vote(distances[i], y, np.flatnonzero(apart[i]), k) == y[i] for i in range(len(y))
    )
    between = distances[apart & (y[:, None] != y)]
    separation = between.min() / distances.max() if len(between) and distances.max() else 0
    return correct + 0.01 * separation


VALUES = {
    "plain": lambda rng, shape: rng.normal(size=shape),
    "ties": lambda rng, shape: rng.integers(0, 3, shape),
    "duplicate rows": lambda rng, shape: rng.normal(size=shape)[rng.integers(0, 6, shape[0])],
    "constant genes": lambda rng, shape: rng.normal(size=shape) * (np.arange(shape[1]) % 3 == 0),
    "all constant": lambda rng, shape: np.ones(shape),
    "offset by 1e6": lambda rng, shape: rng.normal(size=shape) + 1e6,
    "tiny": lambda rng, shape: rng.normal(size=shape) * 1e-30,
    "huge": lambda rng, shape: rng.normal(size=shape) * 1e30,
}


@pytest.mark.parametrize("k", [1, 2, 3, 4, 7, 50])
@pytest.mark.parametrize("kind", VALUES)
def test_fitness_equals_its_twin(kind, k):
    rng = np.random.default_rng(k)
    for n, grouped in ((7, False), (16, True), (37, False)):
        X, y = VALUES[kind](rng, (n, 70)), rng.integers(0, 3, n)
        data = training(X, y, rng.integers(0, 5, n) if grouped else None)
        subsets = [rng.choice(70, rng.integers(1, 40), replace=False) for _ in range(12)]
        scores = knn.fitness(data, Knn(k=k), 0).score(np.array([pack(s, 70) for s in subsets]))
        expected = [naive_score(data.X[:, s], y, data.groups, k) for s in subsets]
        np.testing.assert_allclose(scores, expected, atol=1e-6, rtol=0)


@pytest.mark.parametrize("k", [1, 3, 4])
@pytest.mark.parametrize("ratio", [1e4, 1e6, 1e13])
def test_small_genes_still_count_beside_far_larger_ones(ratio, k):
    rng = np.random.default_rng(k)
    X, y = rng.normal(size=(40, 100)) * np.repeat([1, ratio], 50), rng.integers(0, 3, 40)
    subsets = [rng.choice(limit, 10, replace=False) for limit in (50, 50, 55, 100) * 15]
    scores = knn.fitness(training(X, y), Knn(k=k), 0).score(
        np.array([pack(s, 100) for s in subsets])
    )
    expected = [naive_score(X[:, s], y, np.arange(40), k) for s in subsets]
    np.testing.assert_allclose(scores, expected, atol=1e-4 if ratio == 1e4 else 0.01, rtol=0)


@pytest.mark.parametrize("n_genes", [900, 5000])
@pytest.mark.parametrize("kind", ["plain", "ties", "offset by 1e6"])
def test_large_subsets_score_the_same_in_teams_and_one_by_one(kind, n_genes):
    rng = np.random.default_rng(0)
    data = training(VALUES[kind](rng, (21, n_genes)), rng.integers(0, 3, 21), np.arange(21) // 2)
    shares = (0.8, 0.8, 0.5, 1, 0.1, 1, 0.01, *[0.5] * 70, 0.9)
    subsets = [np.flatnonzero(rng.random(n_genes) < share) for share in shares]
    batch = np.array([pack(s, n_genes) for s in subsets])
    scores = knn.fitness(data, Knn(), 0).score(batch)
    expected = [naive_score(data.X[:, s], data.y, data.groups, 3) for s in subsets[:12]]
    np.testing.assert_allclose(scores[:12], expected, atol=1e-6, rtol=0)
    alone = knn.fitness(data, Knn(), 0)
    assert scores.tolist() == [alone.score(subset[None])[0] for subset in batch]


def test_a_score_does_not_drift_over_10000_changes():
    rng = np.random.default_rng(0)
    data = training(rng.normal(size=(30, 90)) * 10 ** rng.uniform(0, 4, 90), rng.integers(0, 3, 30))
    held, walk = np.arange(90) < 20, []
    for gene in rng.integers(1, 90, 10_000):
        held[gene] ^= True
        walk.append(pack(np.flatnonzero(held), 90))
    scores = knn.fitness(data, Knn(), 0).score(np.array(walk))
    for step in range(999, 10_000, 1000):
        assert scores[step] == knn.fitness(data, Knn(), 0).score(walk[step][None])[0]
    assert scores[-1] == pytest.approx(
        naive_score(data.X[:, held], data.y, data.groups, 3), abs=1e-6
    )


def test_a_table_too_large_for_two_slots_is_updated_in_place():
    n = int((leave_one_out._TEAM_BYTES / 16) ** 0.5) + 9
    rng = np.random.default_rng(0)
    data = training(rng.normal(size=(n, 6)), rng.integers(0, 2, n))
    fitness = knn.fitness(data, Knn(), 0)
    assert fitness.held.shape[1] == 1
    subsets = np.array([pack(genes, 6) for genes in ([0, 1, 2, 3], [1, 2, 3, 4])])
    assert fitness.score(subsets)[1] == knn.fitness(data, Knn(), 0).score(subsets[1:])[0]


@pytest.mark.parametrize("k", [1, 2, 3, 6, 99])
def test_predictions_equal_their_twin(k):
    rng = np.random.default_rng(k)
    X, y, new = rng.integers(0, 3, (25, 4)), rng.integers(0, 4, 25), rng.integers(0, 3, (40, 4))
    shares = knn.fit(training(X, y), Knn(k=k), 0).scores(new.astype(float))
    expected = [naive_vote(((X - row) ** 2).sum(axis=1), y, range(25), k) for row in new]
    assert shares.argmax(axis=1).tolist() == expected
    np.testing.assert_allclose(shares.sum(axis=1), 1)
