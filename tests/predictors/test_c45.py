from dataclasses import asdict

import numpy as np
import pytest

from genesel.core.errors import InputError
from genesel.core.folds import stratified_folds
from genesel.core.resources import DATA
from genesel.core.training import Training
from genesel.kernels.subsets import members, pack
from genesel.methods.predictors import c45
from genesel.methods.predictors.c45 import chooser
from genesel.settings.classifiers import C45
from tests.predictors import naive_c45

KINDS = {
    "plain": lambda X: X,
    "tied": np.round,
    "close": lambda X: X * 3e-5,  # chains of values, each within 1e-5 of the next
    "partly close": lambda X: X * np.where(np.arange(X.shape[1]) % 40, 1, 3e-5),
    "nearly tied": lambda X: X.round(1) + X % 1e-6,
    "offset": lambda X: X + 1e15,  # midpoints round to a neighbour
    "copied": lambda X: X[:, np.arange(X.shape[1]) // 2],
}


def training(X, y):
    return Training.of_classes(
        np.ascontiguousarray(X, float), np.array(y), np.arange(len(y)), max(y) + 1
    )


def invented(seed, kind, n_rows, n_genes, n_classes):
    rng = np.random.default_rng(seed)
    y = rng.integers(n_classes, size=n_rows)
    X = rng.normal(size=(n_rows, n_genes)) + rng.normal(0, 0.7, (n_classes, n_genes))[y]
    return training(KINDS[kind](X), y)


def random_subsets(n_genes, shares):
    rng = np.random.default_rng(0)
    sizes = (max(1, int(share * n_genes)) for share in shares)
    return np.array([pack(rng.permutation(n_genes)[:size], n_genes) for size in sizes])


def as_tuples(tree, node=0):
    if tree.gene[node] < 0:
        return None
    children = (as_tuples(tree, side[node]) for side in (tree.left, tree.right))
    return tree.gene[node], tree.threshold[node], *children


def from_scratch(data, subset, predict):
    data = data.columns(members(subset))
    folds = stratified_folds(data.y, data.groups, 5, 7)
    tests = (folds == fold for fold in range(5))
    return sum((predict(data.rows(~test), data.X[test]) == data.y[test]).sum() for test in tests)


def by_twin(train, X):
    tree = naive_c45.fit(train.X, train.y, train.n_classes)
    return [naive_c45.predict(tree, train.X, train.y, sample) for sample in X]


def by_whole_tables(data, subsets):
    """Constant genes make the same subsets sparse, and those never use a digest."""
    words = subsets.shape[1] * chooser.SPARSE
    wide = training(np.pad(data.X, [(0, 0), (0, 64 * words)]), data.y)
    return c45.fitness(wide, C45(), 7).score(np.pad(subsets, [(0, 0), (0, words)])).tolist()


def by_classifier(train, X):
    return c45.fit(train, C45(), 0).scores(X).argmax(axis=1)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "shape", [(4, 3, 2), (9, 70, 3), (40, 20, 2), (64, 6, 4), (65, 5, 30), (300, 3, 3)]
)
def test_tree_equals_its_twin(kind, shape):
    for seed in range(3):
        data = invented(seed, kind, *shape)
        assert as_tuples(c45.fit(data, C45(), 0)) == naive_c45.fit(data.X, data.y, data.n_classes)


@pytest.mark.parametrize("kind", KINDS)
def test_fitness_equals_its_twin(kind):
    data = invented(1, kind, 36, 70, 4)
    subsets = random_subsets(70, [0.5, 0.02, 0.5, 0.1, 0.2, 1])
    expected = [from_scratch(data, subset, by_twin) for subset in subsets]
    assert c45.fitness(data, C45(), 7).score(subsets).tolist() == expected


@pytest.mark.parametrize("name", ["9_tumors", "gcm", "dlbcl"])
def test_fitness_equals_fresh_trees_whatever_the_memory(name):
    with np.load(DATA / f"{name}.npz") as arrays:
        y = np.unique(arrays["classes"], return_inverse=True)[1]
        data = training(arrays["values"][:, :700], y)
    subsets = random_subsets(700, [0.5, 0.15, 0.5, 0.03] * 8)
    expected = [from_scratch(data, subset, by_classifier) for subset in subsets]
    for memory in 0, 30_000, 300_000, None:
        fitness = c45.fitness(data, C45(), 7, memory)
        assert fitness.score(subsets).tolist() == expected
        assert fitness.score(subsets[::-1]).tolist() == expected[::-1]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("n_rows, n_classes", [(50, 5), (255, 2), (330, 20)])
def test_digests_choose_as_whole_tables_do(kind, n_rows, n_classes):
    data = invented(2, kind, n_rows, 256, n_classes)
    subsets = random_subsets(256, [0.5, 0.2] * (3000 // n_rows))
    assert c45.fitness(data, C45(), 7).score(subsets).tolist() == by_whole_tables(data, subsets)


@pytest.mark.parametrize("n_rows", [120, 500])
def test_a_subsets_own_columns_choose_as_whole_tables_do(n_rows):
    """Noise has many new nodes. Most genes here have short chains, and a few have tangled ones."""
    rng = np.random.default_rng(n_rows)
    scales = np.where(np.arange(400) % 50, 0.05 if n_rows > 255 else 5, 3e-5)
    data = training(rng.normal(size=(n_rows, 400)) * scales, rng.integers(9, size=n_rows))
    subsets = random_subsets(400, [0.5, 0.6, 0.05, 0.3, 0.15] * 3)
    fitness = c45.fitness(data, C45(), 7)
    assert fitness.score(subsets).tolist() == by_whole_tables(data, subsets)
    assert fitness._workspace(0)[1].sketcher.pays
    assert fitness._workspace(0)[1].cache.sighted.any()


@pytest.mark.parametrize("memory", [2**21, None])
def test_kept_tables_choose_as_fresh_ones_do(memory):
    """Subsets that come again are unsure again. Little memory makes tables give way to others."""
    rng = np.random.default_rng(0)
    data = training(rng.normal(size=(90, 400)), rng.integers(6, size=90))
    subsets = random_subsets(400, [0.5, 0.14] * 40)
    expected = by_whole_tables(data, subsets)
    fitness = c45.fitness(data, C45(), 7, memory)
    for subset, score in zip(subsets, expected, strict=True):
        assert fitness.score(np.tile(subset, (5, 1))).tolist() == [score] * 5
    assert fitness.score(subsets).tolist() == expected
    assert fitness._workspace(0)[1].unsettled.rows.any(axis=1).sum() > 5


def test_leaves_of_one_class_constant_genes_and_a_single_row():
    for X, y in ([[1], [2], [3], [4]], [1] * 4), (np.ones((6, 2)), [0, 1] * 3), ([[1]], [0]):
        tree = c45.fit(training(X, y), C45(), 0)
        assert tree.used_genes().size == 0
        assert tree.scores(np.array(X))[0].tolist() == (np.bincount(y) / len(y)).tolist()


def test_values_whose_sum_overflows():
    data = training([[1e308]] * 3 + [[1.5e308]] * 3, [0, 0, 0, 1, 1, 1])
    assert by_classifier(data, data.X).tolist() == data.y.tolist()


def test_copies_of_a_row_never_test_each_other():
    rng = np.random.default_rng(0)
    noise = training(rng.normal(size=(40, 200)), [0, 1] * 20).rows(np.arange(160) // 4)
    assert c45.fitness(noise, C45(), 0).score(random_subsets(200, [0.5] * 20)).mean() < 0.7 * 160


def test_narrowed_and_rebuilt_tree_predicts_the_same():
    data = invented(0, "plain", 60, 30, 3)
    tree = c45.fit(data, C45(), 0)
    keep = np.union1d(tree.used_genes(), [0, 17])
    arrays = asdict(tree.narrowed(keep))
    assert {array.dtype.name for array in arrays.values()} == {"int64", "float64"}
    narrowed = c45.Tree(**arrays)
    assert (narrowed.scores(data.X[:, keep]) == tree.scores(data.X)).all()


def test_rules():
    X = [[0, value] for value in np.arange(18) / 2]
    tree = c45.fit(training(X, [0] * 7 + [1, 1, 0, 1, 1, 1] + [2] * 5), C45(), 0)
    assert tree.rules(["flat", "CD33"], ["a", "b", "c"]).splitlines() == [
        "CD33 <= 6",
        "|   CD33 <= 3: a (7)",
        "|   CD33 > 3: b (6/1)",
        "CD33 > 6: c (5)",
    ]
    assert c45.fit(training([[1], [1]], [0, 1]), C45(), 0).rules(["g"], ["a", "b"]) == "a (2/1)"


def test_too_many_samples_are_refused():
    with pytest.raises(InputError, match="at most 65,535 samples"):
        c45.fit(training(np.zeros((2**16, 1)), [0] * 2**16), C45(), 0)
