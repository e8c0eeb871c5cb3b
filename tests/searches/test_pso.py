import numpy as np
import pytest

from genesel.core.errors import InputError
from genesel.core.training import Training
from genesel.kernels.subsets import members
from genesel.methods.searches import pso
from genesel.methods.searches.problem import Problem
from genesel.methods.searches.subtractive import Subtractive
from genesel.settings.searches import Swarm

N_SAMPLES = 1000


class Recorder:
    """A fitness that remembers what it was asked."""

    def __init__(self, rule):
        self.rule, self.seen, self.scores = rule, [], []

    def score(self, subsets):
        genes = [members(subset) for subset in subsets]
        self.seen += genes
        self.scores += map(self.rule, genes)
        return np.array(self.scores[-len(genes) :], float)


def planted(genes):
    return (genes < 20).sum() + 0.5 / len(genes)


def run(rule, width, forced=(), n_genes=None, seed=0, **settings):
    y = np.zeros(N_SAMPLES, int)
    data = Training.of_classes(np.broadcast_to(0.0, (N_SAMPLES, width)), y, y, 1)
    ranked = np.array([*forced, *np.setdiff1d(np.arange(width), forced)])
    fitness = Recorder(rule)
    problem = Problem(data, ranked, len(forced), n_genes, lambda _: fitness, seed)
    return pso.search(problem, Swarm(**settings)), fitness


def test_default_population():
    assert [pso.default_population(n) for n in (5, 2308, 12_600)] == [10, 23, 126]


def test_returns_the_first_best_of_all_that_it_scored():
    found, fitness = run(planted, 300, generations=30)
    assert found.genes.tolist() == fitness.seen[np.argmax(fitness.scores)].tolist()
    assert found.correct == int(max(fitness.scores))
    assert found.evaluations == len(fitness.seen) == 310
    assert found.history == pytest.approx(np.reshape(fitness.scores, (31, 10)).mean(axis=1))
    assert found.history[-10:].mean() > 12  # fair coins hold 10 of the planted genes


@pytest.mark.parametrize("generator", ["default", "subtractive"])
def test_the_seed_alone_decides(generator):
    first, again, other = (run(planted, 500, seed=s, generator=generator) for s in (1, 1, 2))
    assert first[0].genes.tolist() == again[0].genes.tolist() != other[0].genes.tolist()
    assert np.mean([len(genes) for genes in first[1].seen[:10]]) == pytest.approx(250, abs=15)


@pytest.mark.parametrize("width", [1, 2, 64, 65, 700])
@pytest.mark.parametrize("n_forced, n_genes", [(0, None), (0, 1), (1, 1), (1, None), (2, 5)])
def test_every_subset_is_allowed(width, n_forced, n_genes):
    forced, n_genes = range(width)[::-1][:n_forced], n_genes and min(n_genes, width)
    _, fitness = run(lambda genes: 1 / (1 + len(genes)), width, forced, n_genes, generations=20)
    for genes in fitness.seen:
        assert 1 <= len(genes) <= (n_genes or width)
        assert set(forced) <= set(genes) <= set(range(width))


def test_starting_size():
    _, fitness = run(planted, 200, forced=[7], features=12, generations=1)
    assert {len(genes) for genes in fitness.seen[:10]} == {12}


def test_a_swarm_with_few_genes_still_learns():
    found, _ = run(planted, 1000, n_genes=10, population=30)
    assert found.correct >= 7  # as many random subsets would hold about 3


def test_a_perfect_score_ends_the_search():
    found, _ = run(lambda _: N_SAMPLES + 0.5, 100)
    assert (found.evaluations, found.correct, len(found.history)) == (10, N_SAMPLES, 1)


def test_a_particle_that_stays_is_not_scored_again():
    found, _ = run(planted, 1)
    assert (found.evaluations, len(found.history)) == (10, 101)


def test_too_large_a_swarm_is_refused():
    with pytest.raises(InputError, match=r"search\.population"):
        run(planted, 60_000, population=10_000)


def splitmix(state, count):
    words = state + np.arange(1, count + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    words = (words ^ words >> 30) * np.uint64(0xBF58476D1CE4E5B9)
    words = (words ^ words >> 27) * np.uint64(0x94D049BB133111EB)
    return words ^ words >> 31


@pytest.mark.parametrize("constants", [(0.4, 2, 2, 4), (1.5, 30, 10, 100)])
def test_moves_follow_the_equations(constants):
    inertia, c1, c2, limit = constants
    x, bests = np.random.default_rng(0).integers(2, size=(2, 6, 640))
    positions, packed = (np.packbits(b, 1, "little").view(np.uint64) for b in (x, bests))
    v, velocities, rng = 0, np.zeros(x.shape, np.float32), np.array([5], np.uint64)
    for words in splitmix(rng[0], 8 * x.size).reshape(8, *x.shape):
        r1, r2, u = (((words >> shift) % 2**21 + 0.5) / 2**21 for shift in (0, 21, 42))
        v = np.clip(inertia * v + c1 * r1 * (bests - x) + c2 * r2 * (bests[2] - x), -limit, limit)
        x = (1 / (1 + np.exp(-v)) > u).astype(int)
        pso._move(positions, velocities, packed, packed[2], np.float32(constants), rng)
        assert velocities == pytest.approx(v, abs=1e-3)
        assert (np.unpackbits(positions.view(np.uint8), 1, bitorder="little") == x).all()


def test_subtractive_generator_gives_the_numbers_of_dot_net():
    assert (Subtractive(0).random(3) * (2**31 - 1)).round().tolist() == [
        1559595546,
        1755192844,
        1649316166,
    ]
    assert Subtractive(42).random(1) == pytest.approx(0.668106465911542, abs=1e-15)
    source = Subtractive(1)
    assert [*source.random(30), *source.random(100)] == Subtractive(1).random(130).tolist()
