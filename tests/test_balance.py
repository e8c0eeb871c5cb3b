import numpy as np

from genesel.core.balance import balanced_weights


def test_classes_count_alike_and_a_group_counts_once():
    weights = balanced_weights(np.array([0, 0, 0, 0, 2]), np.array([7, 7, 3, 4, 9]))
    np.testing.assert_allclose(weights, [1 / 3, 1 / 3, 2 / 3, 2 / 3, 2])


def test_a_group_counts_once_in_each_of_its_classes():
    weights = balanced_weights(np.array([0, 1, 0, 1]), np.array([0, 0, 1, 1]))
    np.testing.assert_allclose(weights, 1)
