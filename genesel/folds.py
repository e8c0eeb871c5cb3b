"""Stratified folds that keep each group on one side."""

import numpy as np

from genesel.training import Ints


def stratified_folds(y: Ints, groups: Ints, n_folds: int, seed: int) -> Ints:
    """Each row's fold, from 0. With fewer groups than folds, each group is a fold.

    Groups are dealt, large ones first, to the fold that has the least of their classes. The
    result does not depend on how classes or groups are numbered.
    """
    group_of_row = by_first_row(groups)
    class_of_row = by_first_row(y)
    counts = np.zeros((group_of_row.max() + 1, class_of_row.max() + 1), np.int64)
    np.add.at(counts, (group_of_row, class_of_row), 1)
    shuffled = np.random.default_rng(seed).permutation(len(counts))
    order = np.lexsort((shuffled, counts.argmax(axis=1), -counts.sum(axis=1)))

    held = np.zeros((min(n_folds, len(counts)), counts.shape[1]), np.int64)
    sizes = np.zeros(len(held), np.int64)
    fold_of_group = np.empty(len(counts), np.int64)
    for group in order:
        fold = (held @ counts[group] * (len(y) + 1) + sizes).argmin()
        fold_of_group[group] = fold
        held[fold] += counts[group]
        sizes[fold] += counts[group].sum()
    return fold_of_group[group_of_row]


def by_first_row(codes: Ints) -> Ints:
    """From 0 without gaps, in order of appearance, so that not even rounding depends on names."""
    _, first, inverse = np.unique(codes, return_index=True, return_inverse=True)
    return first.argsort().argsort()[inverse]
