from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from genesel.core.training import Training
from genesel.methods.predictors import airs
from genesel.settings.classifiers import Airs


def splitmix(state):
    while True:
        state = z = (state + 0x9E3779B97F4A7C15) % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        yield ((z ^ z >> 31) >> 11) / 2**53


def distance(a, b):
    return (sum((p - q) ** 2 for p, q in zip(a, b, strict=True)) / (len(a) + 1)) ** 0.5


def naive_refine(match, x, chances):
    def stimulation(cell):
        return 1 - distance(cell, x)

    def mutants(cell, s, rate):
        bounds = [(max(c - (1 - s) / 2, 0), min(c + (1 - s) / 2, 1)) for c in cell]
        return [
            cell if s == 1 else [low + next(chances) * (high - low) for low, high in bounds]
            for _ in range(int(rate * s + 0.5))
        ]

    pool = [match, *mutants(match, stimulation(match), 20)]
    for _ in range(50):
        pool.sort(key=stimulation, reverse=True)
        low, high = stimulation(pool[-1]), stimulation(pool[0])
        if low == high:
            break
        rescaled = [(stimulation(cell) - low) / (high - low) for cell in pool]
        while (excess := 10 * sum(rescaled) - 150) > 0 and 10 * rescaled[-1] <= excess:
            del pool[-1], rescaled[-1]
        if np.mean(rescaled) >= 0.9:
            break
        pool += [new for pair in zip(pool, rescaled, strict=True) for new in mutants(*pair, 10)]
    return max(pool, key=stimulation)


def naive_memory(rows, y, seed):
    chances = splitmix(seed)
    threshold = np.mean([distance(a, b) for a, b in combinations(rows, 2)])
    first = np.random.default_rng(seed).integers(len(rows))
    memory = [(rows[first], y[first])]
    for x, label in zip(rows, y, strict=True):
        own = [cell for cell, cells_label in memory if cells_label == label]
        if not own:
            memory.append((x, label))
            continue
        match = min(own, key=lambda cell: distance(cell, x))
        if distance(match, x) == 0:
            continue
        best = naive_refine(match, x, chances)
        if distance(best, x) < distance(match, x):
            memory.append((best, label))
            if distance(best, match) < 0.2 * threshold:
                memory.remove((match, label))
    return memory


@pytest.mark.parametrize("n_genes", [2, 5, 20, 150])
@pytest.mark.parametrize("seed", [0, 2**63 - 1])
def test_equals_its_twin(n_genes, seed):
    X, fresh = np.random.default_rng(n_genes).lognormal(size=(2, 18, n_genes))
    X[3] = X[0]
    y = np.arange(18) % 3
    with_constant = np.column_stack([np.ones(18), X])
    model = airs.fit(Training.of_classes(with_constant, y, np.arange(18), 3), Airs(), seed)

    rows, samples = ((table - X.min(axis=0)) / np.ptp(X, axis=0) for table in (X, fresh))
    memory = naive_memory(rows.tolist(), y, seed)
    assert_allclose(model.cells, [cell for cell, _ in memory], atol=1e-9)
    assert_array_equal(model.labels, [label for _, label in memory])
    voters = [sorted(memory, key=lambda entry: distance(entry[0], x))[:3] for x in samples]
    expected = [np.eye(3)[[label for _, label in nearest]].mean(axis=0) for nearest in voters]
    assert_allclose(model.scores(np.column_stack([np.zeros(18), fresh])), expected)
