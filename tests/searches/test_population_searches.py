from types import SimpleNamespace

import numpy as np
import pytest

from genesel.kernels.rng import generator
from genesel.kernels.subsets import constrain, members, pack
from genesel.methods import registry
from genesel.methods.searches import evolutionary, genetic
from genesel.methods.searches.population import Space
from genesel.methods.searches.problem import Problem
from genesel.settings.classifiers import Knn
from genesel.settings.searches import Consensus, Evolutionary, Genetic, Random
from tests.made_up import training

N_GENES = 90
SEARCHES = [
    Evolutionary(),
    Evolutionary(population=7, features=2),
    Genetic(),
    Random(generations=9),
]


@pytest.fixture(scope="module")
def data():
    X, y = np.random.default_rng(0).normal(size=(36, N_GENES)), np.arange(36) % 3
    X[np.arange(36), y] += 2.5
    return training(X, y)


def problem(data, seed=1, n_forced=0, n_genes=None, seen=None):
    def make_fitness(seed):
        fitness = registry.fitness(data, Knn(), seed)
        if seen is None:
            return fitness

        def score(subsets):
            scores = fitness.score(subsets)
            seen.extend((set(members(s)), x) for s, x in zip(subsets, scores, strict=True))
            return scores

        return SimpleNamespace(score=score)

    return Problem(data, np.arange(N_GENES)[::-1], n_forced, n_genes, make_fitness, seed)


@pytest.mark.parametrize("settings", SEARCHES, ids=repr)
def test_the_compiled_loop_equals_the_plain_one_and_returns_the_best_that_it_scored(data, settings):
    seen = []
    compiled, plain = (registry.search(problem(data, seen=s), settings) for s in (None, seen))
    np.testing.assert_array_equal(compiled.genes, plain.genes)
    np.testing.assert_array_equal(compiled.history, plain.history)
    assert compiled.evaluations == plain.evaluations == len(seen)
    best, score = max(seen, key=lambda pair: pair[1])
    assert set(compiled.genes) == best and compiled.correct == int(score)
    afresh = registry.fitness(data, Knn(), 0).score(pack(compiled.genes, N_GENES)[None])
    assert afresh[0] == score


@pytest.mark.parametrize("settings", SEARCHES, ids=repr)
@pytest.mark.parametrize(("n_forced", "n_genes"), [(0, 1), (2, 2), (2, 6), (3, 60)])
def test_every_subset_keeps_the_forced_genes_and_the_limit(data, settings, n_forced, n_genes):
    seen = []
    registry.search(problem(data, n_forced=n_forced, n_genes=n_genes, seen=seen), settings)
    forced = set(range(N_GENES - n_forced, N_GENES))
    assert all(
        forced <= genes <= set(range(N_GENES)) and 1 <= len(genes) <= n_genes for genes, _ in seen
    )


def test_predictors_stay_between_10_and_50_genes(data):
    seen = []
    for features in (10, 50):
        registry.search(problem(data, seen=seen), Evolutionary(features=features, tolerance=0.0))
    sizes = {len(genes) for genes, _ in seen}
    assert (min(sizes), max(sizes)) == (10, 50)


def test_evolution_stops_after_ten_settled_generations(data):
    found = registry.search(problem(data), Evolutionary(tolerance=99.0))
    assert len(found.history) == 11
    assert 30 + 0.55 * 300 < found.evaluations < 30 + 0.85 * 300


@pytest.mark.parametrize("seed", range(5))
def test_replication_gives_each_mutant_its_weight_in_copies(seed):
    rng = np.random.default_rng(seed)
    subsets, old = np.arange(20, dtype=np.uint64)[:, None].copy(), rng.uniform(0, 30, 20)
    parents, new = np.arange(0, 20, 2), old.copy()
    new[parents] += rng.normal(0, 0.3, 10)
    offspring, scores = evolutionary._replicate(
        subsets, old.copy(), parents, new[parents], 5.0, generator(seed)
    )
    weights = np.exp(5 * (new - old))
    chosen = offspring[:, 0].astype(int)
    assert (abs(np.bincount(chosen, minlength=20) - 20 * weights / weights.sum()) < 1).all()
    np.testing.assert_array_equal(scores, new[chosen])


def test_breeding_has_the_stated_rates():
    space = Space(N_GENES, pack([], N_GENES), 0, N_GENES, 0)
    subsets = np.array([pack(np.arange(N_GENES * (row % 2)), N_GENES) for row in range(4001)])
    scores = 1.0 + 2 * (np.arange(4001) % 2)

    def bred(crossover, mutation):
        children, parents = genetic._breed(
            subsets, scores, space, crossover, mutation, generator(0)
        )
        return [members(changes) for changes in children ^ subsets[parents]], parents

    flips, parents = bred(0.0, 0.033)
    assert np.mean(parents % 2) == pytest.approx(0.75, abs=0.03)
    assert np.mean([len(genes) for genes in flips]) == pytest.approx(0.033 * N_GENES, rel=0.05)
    swaps, parents = bred(0.6, 0.0)
    assert all(genes.tolist() == list(range(len(genes))) for genes in swaps)
    unlike = parents[1::2] % 2 != parents[2::2] % 2
    assert np.mean([len(genes) > 0 for genes in swaps[1::2]], where=unlike) == pytest.approx(
        0.6, abs=0.06
    )


def test_constrain_drops_each_free_gene_alike():
    subsets = np.tile(pack(np.arange(70), 70), (3000, 1))
    constrain(subsets, 70, pack([69], 70), 1, 24, generator(0))
    shares = np.bincount(np.concatenate([members(subset) for subset in subsets])) / 3000
    np.testing.assert_allclose(shares, [1 / 3] * 69 + [1], atol=0.04)


def test_the_control_has_the_budget_of_the_search_that_it_is_like(data):
    like = Evolutionary(population=12, features=15)
    control = registry.search(problem(data), Random(like=like))
    assert control.evaluations == registry.search(problem(data), like).evaluations
    assert len(control.genes) == 15


def test_consensus_finds_the_planted_genes(data):
    settings = Consensus(runs=30, of=Evolutionary(features=10))
    assert registry.search(problem(data, n_genes=3), settings).genes.tolist() == [0, 1, 2]
