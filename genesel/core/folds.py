"""Stratified folds that keep each group on one side."""

import numpy as np

from genesel.core.numbering import by_first_row
from genesel.kernels.arrays import Ints
from genesel.kernels.jit import kernel


def stratified_folds(y: Ints, groups: Ints, n_folds: int, seed: int) -> Ints:
    """Each row's fold, from 0. With fewer groups than folds, each group is a fold.

    Groups are dealt, large ones first, to the fold that has the least of their classes. The
    result does not depend on how classes or groups are numbered.
    """
    group_of_row, class_of_row = by_first_row(groups), by_first_row(y)
    sizes, n_classes = np.bincount(group_of_row), class_of_row.max() + 1
    pairs, counts = np.unique(group_of_row * n_classes + class_of_row, return_counts=True)
    group_of_pair, class_of_pair = np.divmod(pairs, n_classes)
    starts = np.searchsorted(group_of_pair, np.arange(len(sizes) + 1))
    main_class = class_of_pair[np.lexsort((-counts, group_of_pair))[starts[:-1]]]

    rng = np.random.default_rng(seed)
    shuffled, priority = rng.permutation(len(sizes)), sizes.astype(float)
    # Shuffling only reorders groups of one size and class. Where few are, sizes must give way.
    if sizes.max() > 2 and 2 * len(np.unique(sizes * n_classes + main_class)) > len(sizes):
        priority *= rng.random(len(sizes))
    order = np.lexsort((shuffled, main_class, -priority))
    held = np.zeros((min(n_folds, len(sizes)), n_classes), np.int64)
    return _deal(held, starts, class_of_pair, counts, order)[group_of_row]


@kernel
def _deal(held: Ints, starts: Ints, classes: Ints, counts: Ints, order: Ints) -> Ints:
    """Each group's fold. Among folds with equally much of its classes, the smallest takes it.

    A group's classes and their counts begin at its place in `starts`. `held` is folds by classes.
    """
    sizes, fold_of_group = np.zeros(len(held), np.int64), np.empty(len(order), np.int64)
    for group in order:
        best, least = 0, 0
        for fold in range(len(held)):
            overlap = 0
            for pair in range(starts[group], starts[group + 1]):
                overlap += held[fold, classes[pair]] * counts[pair]
            if fold == 0 or overlap < least or (overlap == least and sizes[fold] < sizes[best]):
                best, least = fold, overlap
        fold_of_group[group] = best
        for pair in range(starts[group], starts[group + 1]):
            held[best, classes[pair]] += counts[pair]
            sizes[best] += counts[pair]
    return fold_of_group
