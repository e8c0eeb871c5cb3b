"""Stratified folds that keep each group on one side."""

import numpy as np

from genesel.kernels.arrays import Ints
from genesel.kernels.jit import kernel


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
    return _deal(counts, order, min(n_folds, len(counts)))[group_of_row]


@kernel
def _deal(counts: Ints, order: Ints, n_folds: int) -> Ints:
    """Each group's fold. Among folds with equally much of its classes, the smallest takes it."""
    held, sizes = np.zeros((n_folds, counts.shape[1]), np.int64), np.zeros(n_folds, np.int64)
    fold_of_group = np.empty(len(counts), np.int64)
    for group in order:
        best, least = 0, 0
        for fold in range(n_folds):
            overlap = 0
            for c in range(counts.shape[1]):
                overlap += held[fold, c] * counts[group, c]
            if fold == 0 or overlap < least or (overlap == least and sizes[fold] < sizes[best]):
                best, least = fold, overlap
        fold_of_group[group] = best
        for c in range(counts.shape[1]):
            held[best, c] += counts[group, c]
            sizes[best] += counts[group, c]
    return fold_of_group


def by_first_row(codes: Ints) -> Ints:
    """From 0 without gaps, in order of appearance, so that not even rounding depends on names."""
    _, first, inverse = np.unique(codes, return_index=True, return_inverse=True)
    return first.argsort().argsort()[inverse]
