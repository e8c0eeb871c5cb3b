import numpy as np
import pytest

from genesel.core.balance import balanced_weights, likeness_in_groups


def test_classes_count_alike_and_a_group_counts_once():
    weights = balanced_weights(np.array([0, 0, 0, 0, 2]), np.array([7, 7, 3, 4, 9]))
    np.testing.assert_allclose(weights, [1 / 3, 1 / 3, 2 / 3, 2 / 3, 2])


def test_a_group_counts_once_in_each_of_its_classes():
    weights = balanced_weights(np.array([0, 1, 0, 1]), np.array([0, 0, 1, 1]))
    np.testing.assert_allclose(weights, 1)


@pytest.mark.parametrize("likeness", [0, 0.5, 0.9, 1])
@pytest.mark.parametrize("seed", range(3))
def test_the_likeness_within_groups_is_measured(seed, likeness):
    rng = np.random.default_rng(seed)
    groups = np.arange(60).repeat(rng.integers(1, 6, 60))
    shared, own = rng.normal(size=(60, 50))[groups], rng.normal(size=(len(groups), 50))
    X = likeness**0.5 * shared + (1 - likeness) ** 0.5 * own + 3 * (groups[:, None] % 2)
    assert likeness_in_groups(X, groups % 2, groups) == pytest.approx(likeness, abs=0.06)
