"""Paths for classes: each step takes the gene that best parts the classes still confused."""

import numpy as np

from genesel.core.balance import class_weights, likeness_in_groups, sample_shares
from genesel.core.errors import InputError
from genesel.core.numbering import by_first_row, without_repeats
from genesel.core.training import Training
from genesel.kernels.arrays import Floats, Ints, Mask
from genesel.methods.searches.forward.held_out import correct_when_left_out, credit_by_size
from genesel.methods.searches.forward.normal_scores import normal_scores
from genesel.methods.searches.forward.screening import (
    Scorer,
    means_by_view,
    scored_blocks,
    shortlist,
)
from genesel.methods.searches.forward.separation import greedy_path
from genesel.methods.searches.forward.sizing import PROOF
from genesel.methods.searches.forward.small_studies import gap_scores
from genesel.methods.searches.forward.walker import Path

USUAL, USUAL_PER_CLASS = 4, 1.5  # the genes of a panel, unless the inner folds show better
SAMPLES_PER_GENE = 3  # that the usual panel has at least
MOST_CHOSEN, MOST_PER_CLASS = 30, 2  # a panel of unstated size may reach the larger of these
MOST_STEPS = 1000  # a larger panel is filled up with the genes that are best on their own
MOST_CLASSES = 500


class ClassWalker:
    proof = PROOF

    def __init__(self, data: Training):
        y, groups = by_first_row(data.y), by_first_row(data.groups)
        self.data = Training.of_classes(data.X, y, groups)
        _refuse_non_classes(self.data.n_classes, len(y))
        self.worth = sample_shares(y, groups, likeness_in_groups(data.X, y, groups))
        self.shares = class_weights(y, self.worth) / self.data.n_classes
        enough = USUAL + int(USUAL_PER_CLASS * self.data.n_classes)
        self.usual = min(enough, round(self.worth.sum() / SAMPLES_PER_GENE))
        self.most_chosen = max(MOST_CHOSEN, MOST_PER_CLASS * self.data.n_classes)
        sizes = np.bincount(y, self.worth).astype(float)
        self.scorer: Scorer = gap_scores(data.X, sizes) or normal_scores

    def walk(self, views: list[Mask], forced: Ints, length: int) -> list[Path]:
        all_means = means_by_view(self.data, views, self.worth, self.scorer)
        return [
            self._path(view, means, forced, length)
            for view, means in zip(views, all_means, strict=True)
        ]

    def gains(self, path: Path, view: Mask) -> Floats:
        return credit_by_size(path.axes, self.data.y, self.worth * view) - 1 / self.data.n_classes

    def correct(self, path: Path, size: int) -> int | None:
        if size > len(path.axes):
            return None
        return correct_when_left_out(path.axes[:size], self.data.y, self.data.groups)

    def _path(self, view: Mask, means: Floats, forced: Ints, length: int) -> Path:
        y, steps = self.data.y, min(length, MOST_STEPS)
        candidates = without_repeats(forced, shortlist(means, steps))
        weights, scores = np.zeros(len(y)), np.empty((len(candidates), len(y)))
        weights[view] = class_weights(y[view], self.worth[view])
        for block, part in scored_blocks(self.data.X.take(candidates, 1), weights, self.scorer):
            scores[block] = part
        path = greedy_path(scores, y, self.worth * view, len(forced), steps)
        genes = candidates[path.genes]
        if steps < length:
            best_alone = np.argsort(-means.var(axis=0), kind="stable")
            genes = without_repeats(forced, genes, best_alone)[:length]
        return path._replace(genes=genes)


def _refuse_non_classes(n_classes: int, n_rows: int) -> None:
    if n_classes > MOST_CLASSES or n_classes > max(100, n_rows / 2):
        raise InputError(
            f"The labels have {n_classes:,} classes in {n_rows:,} samples. The forward search takes"
            f" at most {MOST_CLASSES}, and past 100 needs two samples a class. Check that they are"
            " classes, not sample names or measurements."
        )
