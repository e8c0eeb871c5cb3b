import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import balanced_accuracy_score

from genesel import GeneSelector
from genesel.core.cells import looks_like_cells
from genesel.core.errors import InputError
from genesel.core.profiles import Profiles
from genesel.datasets.cells import sampled_rows
from genesel.methods.searches.forward.cells import parting
from genesel.methods.searches.forward.cells.rivals import rivals_of
from tests.cells.atlas import atlas

SEEDS = range(3)


def chosen(X, y, n_genes=4, **options):
    return np.flatnonzero(GeneSelector(n_genes, **options).fit(X, y).get_support()).tolist()


def logged(X):
    return np.log1p(X / X.sum(axis=1, keepdims=True) * 1e4)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_type_gets_its_marker_however_rare(seed):
    X, y = atlas(seed)
    assert chosen(X, y) == chosen(logged(X), y) == [0, 1, 2, 3]
    assert {0, 1, 2, 3} <= set(chosen(X, y, None))


@pytest.mark.parametrize("seed", SEEDS)
def test_storage_changes_nothing(seed):
    X, y = atlas(seed)
    dense, stored = (
        GeneSelector(12, most_cells=250).fit(form, y) for form in (X, sparse.csc_matrix(X))
    )
    assert dense.genes_ == stored.genes_
    assert (dense.predict_proba(X) == stored.predict_proba(sparse.csr_array(X))).all()


@pytest.mark.parametrize("seed", SEEDS)
def test_only_the_panels_counts_matter_and_not_their_depth(seed):
    selector, (X, y) = GeneSelector(6).fit(*atlas(seed)), atlas(seed + 10)
    X[:, selector.support_] += X[:, selector.support_].sum(axis=1, keepdims=True) == 0
    assert (selector.predict_proba(X) == selector.predict_proba(X * selector.support_)).all()
    assert balanced_accuracy_score(y, selector.predict(5 * X)) > 0.85


def test_a_cell_without_counts_is_flagged_unless_a_type_has_none():
    X, y = atlas(0)
    with pytest.warns(UserWarning, match="no counts"):
        GeneSelector(40).fit(X, y).predict(0 * X)
    assert not GeneSelector(1).fit(X, y == 0).predict(0 * X).any()


def test_limits_on_expression():
    X, y = atlas(0)
    highest = Profiles.of(X / X.sum(axis=1, keepdims=True) * 1e4, y).means.max(axis=0)
    genes = chosen(X, y, 8, min_expression=30, max_expression=200, force=["gene_1"])
    assert genes[0] == 0 and highest[0] > 200
    assert ((highest[genes[1:]] >= 30) & (highest[genes[1:]] <= 200)).all()
    with pytest.raises(InputError, match="within the limits"):
        chosen(X, y, min_expression=9000)


def test_sizes_past_the_limits_are_refused():
    X, y = atlas(0, [600, 600])
    with pytest.raises(InputError, match="limit is 500"):
        chosen(X, np.arange(1200) % 501)
    with pytest.raises(InputError, match="at most 1,000"):
        chosen(X, y, 1001)


@pytest.mark.parametrize("seed", SEEDS)
def test_cells_are_told_from_bulk_samples(seed):
    X, rng = atlas(seed)[0], np.random.default_rng(seed)
    deep_cells = X * rng.integers(50, 500, X.shape)
    assert all(map(looks_like_cells, (X, logged(X), deep_cells, sparse.csr_array(X))))
    half_silent = rng.poisson(rng.lognormal(0, 4, 2000), (300, 2000))
    genotypes = rng.binomial(2, 0.1, (300, 500))
    others = (X[:100], half_silent, genotypes, rng.normal(size=(300, 50)))
    assert not any(looks_like_cells(table.astype(float)) for table in others)


def test_a_sample_keeps_rare_types_and_small_donors():
    types, donors = np.repeat([0, 0, 1, 2], [5000, 50, 900, 30]), np.zeros(5980, int)
    donors[5000:5050] = 1
    rows = sampled_rows(types, donors, 630)
    assert np.bincount(types[rows]).tolist() == [300, 300, 30]
    assert donors[rows].sum() == 50


def test_far_rivals_stand_for_all_the_others():
    X, y = atlas(0, [3] * 200)
    rivals = rivals_of(Profiles.of(logged(X), y))
    assert rivals.weights.sum() == 199 and rivals.weights.min() == 1
    assert (rivals.types != np.arange(200)[:, None]).all()


@pytest.mark.parametrize("seed", SEEDS)
def test_the_path_is_that_of_plain_mahalanobis_distances(seed):
    X, y = atlas(seed, n_genes=40, fold=3)
    logs = logged(X)
    profiles = Profiles.of(logs, y)
    correlations = parting.correlations_within(logs, y, profiles)

    def cost(genes):
        inverse, total = np.linalg.inv(correlations[np.ix_(genes, genes)]), 0.0
        for kind in range(4):
            gaps = [profiles.gaps(kind, other)[genes] for other in range(4) if other != kind]
            total += np.log1p(sum((1 + g @ inverse @ g / parting.SOFTNESS) ** -4 for g in gaps))
        return total

    path = parting.parting_path(logs, y, profiles, np.array([7]), 6, 0)[0].tolist()
    assert path[0] == 7
    for size in range(1, 6):
        costs = [cost([*path[:size], gene]) for gene in range(40) if gene not in path[:size]]
        assert cost(path[: size + 1]) == pytest.approx(min(costs), rel=1e-5)


def test_the_confusion_of_many_types_does_not_overflow():
    gaps = np.random.default_rng(0).normal(size=(300, 2, 5)).astype(np.float32)
    nothing, ones, weights = (
        np.zeros((300, 2), np.float32),
        np.ones(5, np.float32),
        np.full(2, 250.0),
    )
    products = np.zeros((300 // parting._FACTORS + 1, 5))
    parting._confuse(products, gaps, nothing, ones, nothing, ones, weights)
    twin = np.log1p(weights @ (1 + gaps**2) ** -4).sum(axis=0)
    np.testing.assert_allclose(np.log1p(products).sum(axis=0), twin, rtol=1e-5)
