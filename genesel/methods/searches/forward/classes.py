"""Paths for classes: each step takes the gene that best parts the classes still confused."""

import numpy as np

from genesel.core.balance import balanced_weights
from genesel.core.errors import InputError
from genesel.core.folds import by_first_row
from genesel.core.training import Training
from genesel.kernels.arrays import Floats, Ints, Mask
from genesel.methods.searches.forward.held_out import correct_when_left_out, credit_by_size
from genesel.methods.searches.forward.normal_scores import normal_scores
from genesel.methods.searches.forward.screening import screen
from genesel.methods.searches.forward.separation import greedy_path
from genesel.methods.searches.forward.walker import Path

MOST_CHOSEN = 30
MOST_STEPS = 200  # a larger panel is filled up with the genes that are best on their own
MOST_CLASSES = 100  # the work grows with the pairs of classes


class ClassWalker:
    def __init__(self, data: Training):
        self.data = Training.of_classes(data.X, by_first_row(data.y), by_first_row(data.groups))
        if self.data.n_classes > MOST_CLASSES:
            raise InputError(
                f"The labels have {self.data.n_classes} classes, and the forward search takes at "
                f"most {MOST_CLASSES}. Check that they are classes, not sample names or "
                "measurements."
            )
        weights = balanced_weights(self.data.y, self.data.groups)
        self.shares = weights / weights.sum()
        self.most_chosen = MOST_CHOSEN

    def walk(self, views: list[Mask], forced: Ints, length: int) -> list[Path]:
        weights = [self._weights(view) for view in views]
        shortlists, best_alone = screen(self.data, weights)
        paths = []
        for view_weights, shortlist, alone in zip(weights, shortlists, best_alone, strict=True):
            candidates = _without_repeats(forced, shortlist)
            scores = normal_scores(self.data.X.take(candidates, axis=1), view_weights)
            steps = min(length, MOST_STEPS, len(candidates))
            path = greedy_path(scores, self.data, view_weights, len(forced), steps)
            genes = candidates[path.genes]
            if steps < length:
                genes = _without_repeats(forced, genes, np.argsort(-alone, kind="stable"))[:length]
            paths.append(path._replace(genes=genes))
        return paths

    def gains(self, path: Path, view: Mask) -> Floats:
        credit = credit_by_size(path.axes, self.data.y, self._weights(view))
        return credit - 1 / self.data.n_classes

    def correct(self, path: Path, size: int) -> int | None:
        if size > len(path.axes):
            return None
        return correct_when_left_out(path.axes[:size], self.data)

    def _weights(self, view: Mask) -> Floats:
        weights = np.zeros(len(view))
        weights[view] = balanced_weights(self.data.y[view], self.data.groups[view])
        return weights


def _without_repeats(*lists: Ints) -> Ints:
    joined = np.concatenate(lists)
    return joined[np.sort(np.unique(joined, return_index=True)[1])]
