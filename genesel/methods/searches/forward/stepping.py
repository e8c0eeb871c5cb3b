"""The recommended search: add, one at a time, the gene that best parts the classes still confused.

docs/default-method.md explains it.
"""

import numpy as np

from genesel.core.balance import balanced_weights
from genesel.core.errors import InputError
from genesel.core.folds import by_first_row, stratified_folds
from genesel.core.training import Training
from genesel.kernels.arrays import Floats, Ints
from genesel.methods.searches.forward.held_out import (
    correct_when_left_out,
    credit_by_size,
    smallest_good,
)
from genesel.methods.searches.forward.normal_scores import normal_scores
from genesel.methods.searches.forward.screening import screen
from genesel.methods.searches.forward.separation import Path, greedy_path
from genesel.methods.searches.problem import Found, Problem
from genesel.settings.searches import Forward

MOST_CHOSEN = 30  # genes that a panel of unstated size may have, beyond the forced ones
MOST_STEPS = 200  # a larger panel is filled up with the genes that are best on their own
MOST_CLASSES = 100  # the work grows with the pairs of classes
FOLDS = 5


def search(problem: Problem, settings: Forward) -> Found:
    y, groups = by_first_row(problem.data.y), by_first_row(problem.data.groups)
    data = Training.of_classes(problem.data.X, y, groups, y.max() + 1)
    if data.n_classes > MOST_CLASSES:
        raise InputError(
            f"The labels have {data.n_classes} classes, and the forward search takes at most "
            f"{MOST_CLASSES}. Check that they are classes, not sample names or measurements."
        )
    forced = problem.ranked[: problem.n_forced]
    length = problem.n_genes or len(forced) + MOST_CHOSEN

    # A view is a weight for each row: the first sees all rows, the others an inner fold's.
    views = [balanced_weights(y, groups)]
    if problem.n_genes is None:
        views += _fold_weights(data, problem.seed)
    shortlists, best_alone = screen(data, views)
    path, *inner_paths = paths = [
        _walk(data, weights, forced, shortlist, min(length, MOST_STEPS))
        for weights, shortlist in zip(views, shortlists, strict=True)
    ]
    order = _without_repeats(forced, path.genes, best_alone)[:length]

    size = len(order)
    if problem.n_genes is None:
        credit = np.zeros((len(path.genes), len(y)))
        for weights, inner in zip(views[1:], inner_paths, strict=True):
            credit[:, weights == 0] = credit_by_size(inner.axes, y, weights)
        size = smallest_good(credit, data, fewest=max(len(forced), 1))
    correct = correct_when_left_out(path.axes[:size], data) if size <= len(path.genes) else None
    return Found(order[:size], sum(path.evaluations for path in paths), correct, path=order)


def _fold_weights(data: Training, seed: int) -> list[Floats]:
    """For each inner fold, weights that are 0 on the rows that it holds out."""
    folds = stratified_folds(data.y, data.groups, FOLDS, seed)
    if not folds.any():
        return []
    views = [np.zeros(len(folds)) for _ in range(folds.max() + 1)]
    for fold, weights in enumerate(views):
        kept = folds != fold
        weights[kept] = balanced_weights(data.y[kept], data.groups[kept])
    return views


def _walk(data: Training, weights: Floats, forced: Ints, shortlist: Ints, length: int) -> Path:
    candidates = _without_repeats(forced, shortlist)
    scores = normal_scores(data.X.take(candidates, axis=1), weights)
    path = greedy_path(scores, data, weights, len(forced), min(length, len(candidates)))
    return path._replace(genes=candidates[path.genes])


def _without_repeats(*lists: Ints) -> Ints:
    joined = np.concatenate(lists)
    return joined[np.sort(np.unique(joined, return_index=True)[1])]
