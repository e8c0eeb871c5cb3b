"""The recommended search: a path of genes, cut where inner folds show no more gain.

docs/default-method.md explains it.
"""

import numpy as np

from genesel.core.folds import stratified_folds
from genesel.core.outcome import Classes
from genesel.core.training import Training
from genesel.kernels.arrays import Mask
from genesel.methods.searches.forward.cells.walking import CellWalker
from genesel.methods.searches.forward.classes import ClassWalker
from genesel.methods.searches.forward.sizing import best_size
from genesel.methods.searches.forward.trends import TrendWalker
from genesel.methods.searches.forward.walker import Walker
from genesel.methods.searches.problem import Found, Problem
from genesel.settings.searches import Forward

FOLDS = 5


def search(problem: Problem, settings: Forward) -> Found:
    data, forced = problem.data, problem.ranked[: problem.n_forced]
    walker, views = _walker(data), _inner_views(problem)
    length = problem.n_genes or min(len(forced) + walker.most_chosen, data.X.shape[1])
    path, *inner = paths = walker.walk([np.full(len(data.X), True), *views], forced, length)

    size = length
    if problem.n_genes is None:
        gains = np.zeros((len(path.axes), len(data.X)))
        for view, fold_path in zip(views, inner, strict=True):
            gains[:, ~view] = walker.gains(fold_path, view)
        fewest = max(len(forced), path.fewest)
        size = best_size(gains, walker.shares, data.groups, fewest, walker.usual, walker.proof)
    asked = problem.folds is not None and bool(inner)
    return Found(
        path.genes[:size],
        sum(each.evaluations for each in paths),
        walker.correct(path, size),
        path=path.genes,
        inner=[each.genes for each in inner] if asked else None,
    )


def _walker(data: Training) -> Walker:
    if data.cells:
        return CellWalker(data)
    return ClassWalker(data) if isinstance(data.outcome, Classes) else TrendWalker(data)


def _inner_views(problem: Problem) -> list[Mask]:
    """The training rows of each inner fold, where the caller or the choice of a size needs them."""
    folds, data = problem.folds, problem.data
    if folds is None and problem.n_genes is None:
        folds = stratified_folds(data.outcome.strata, data.groups, FOLDS, problem.seed)
    if folds is None or not folds.any():
        return []
    return [folds != fold for fold in range(folds.max() + 1)]
