"""The recommended search: add, one at a time, the gene that best parts the classes still confused.

docs/default-method.md explains it.
"""

import numpy as np

from genesel.balance import balanced_weights
from genesel.folds import stratified_folds
from genesel.search.forward.held_out import correct_when_left_out, credit_by_size, smallest_good
from genesel.search.forward.normal_scores import normal_scores
from genesel.search.forward.screening import screen
from genesel.search.forward.separation import Path, greedy_path
from genesel.search.problem import Found, Problem
from genesel.settings.searches import Forward
from genesel.training import Floats, Ints, Training

MOST_CHOSEN = 30  # genes that a panel of unstated size may have, beyond the forced ones
MOST_STEPS = 200  # a larger panel is filled up with the genes that are best on their own
FOLDS = 5


def search(problem: Problem, settings: Forward) -> Found:
    X, groups, n_forced = problem.data.X, problem.data.groups, problem.n_forced
    y = (problem.data.y[:, None] == _without_repeats(problem.data.y)).argmax(axis=1)
    data = Training(X, y, groups, y.max() + 1)
    forced = problem.ranked[:n_forced]
    length = problem.n_genes or min(n_forced + MOST_CHOSEN, X.shape[1])

    views = [balanced_weights(y, groups)]
    if problem.n_genes is None:
        views += _fold_weights(data, problem.seed)
    rankings = screen(data, views)
    walks = [
        _walk(data, weights, forced, shortlist, min(length, MOST_STEPS))
        for weights, shortlist in zip(views, rankings.shortlists, strict=True)
    ]
    path = walks[0][0]
    genes = _without_repeats(forced, path.genes, rankings.alone)[:length]

    size = length
    if problem.n_genes is None:
        credit = np.zeros((len(path.genes), len(y)))
        for weights, (inner, _) in zip(views[1:], walks[1:], strict=True):
            credit[:, weights == 0] = credit_by_size(inner.axes, y, weights)
        size = smallest_good(credit, views[0], max(n_forced, 1))
    correct = correct_when_left_out(path.axes[:size], data) if size <= len(path.genes) else None
    return Found(genes[:size], sum(scored for _, scored in walks), correct, path=genes)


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


def _walk(
    data: Training, weights: Floats, forced: Ints, shortlist: Ints, length: int
) -> tuple[Path, int]:
    """The path through the shortlisted columns, and the number of subsets scored on the way."""
    candidates = _without_repeats(forced, shortlist)
    genes = np.ascontiguousarray(data.X.take(candidates, axis=1).T)
    scores = normal_scores(genes, genes.argsort(), weights)
    length = min(length, len(candidates))
    path = greedy_path(scores, data.y, weights, len(forced), length)
    scored = sum(len(candidates) - step for step in range(len(forced), length))
    return Path(candidates[path.genes], path.axes), scored


def _without_repeats(*lists: Ints) -> Ints:
    joined = np.concatenate(lists)
    return joined[np.sort(np.unique(joined, return_index=True)[1])]
