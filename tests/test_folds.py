import numpy as np
import pytest

from genesel.core.folds import stratified_folds
from genesel.core.numbering import by_first_row


def naive_folds(y, groups, n_folds, seed):
    y, groups = by_first_row(y), by_first_row(groups)
    counts = [np.bincount(y[groups == g], minlength=y.max() + 1) for g in range(groups.max() + 1)]
    shuffled = np.random.default_rng(seed).permutation(len(counts))
    held, folds = np.zeros((n_folds, y.max() + 1)), np.empty(len(y))
    for g in sorted(set(groups), key=lambda g: (-sum(counts[g]), counts[g].argmax(), shuffled[g])):
        best = min(range(n_folds), key=lambda fold: (held[fold] @ counts[g], held[fold].sum()))
        held[best] += counts[g]
        folds[groups == g] = best
    return folds


@pytest.mark.parametrize("seed", range(5))
def test_folds_equal_their_twin(seed):
    y, groups = np.random.default_rng(seed).integers([3, 50], size=(90, 2)).T
    assert (stratified_folds(y, groups, 5, seed) == naive_folds(y, groups, 5, seed)).all()


@pytest.mark.parametrize("sizes", [range(1, 13), range(10, 130, 10), range(50, 62)])
@pytest.mark.parametrize("mixed", [False, True])
def test_groups_of_all_different_sizes_get_other_folds_in_each_repeat(sizes, mixed):
    groups = np.arange(12).repeat(sizes)
    y = (np.arange(len(groups)) if mixed else groups) % 2
    repeats = [stratified_folds(y, groups, 5, seed) for seed in range(5)]
    assert len({tuple(by_first_row(folds)) for folds in repeats}) == 5
    assert all(np.bincount(folds).max() < len(y) / 3 for folds in repeats)
