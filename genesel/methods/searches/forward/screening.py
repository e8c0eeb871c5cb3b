"""One pass over the whole table, for the genes that are worth a search's attention."""

from math import comb

import numpy as np

from genesel.core.balance import balanced_weights
from genesel.core.training import Training
from genesel.kernels.arrays import Floats, Ints
from genesel.methods.searches.forward.normal_scores import normal_scores
from genesel.methods.searches.forward.separation import averaging

SHORTLIST = 300  # the best genes overall; the pairs of classes share as many again
BLOCK = 2**16  # values ranked at a time: few enough to stay in the processor's cache


def screen(data: Training, views: list[Floats]) -> tuple[list[Ints], list[Floats]]:
    """For each view (a weight for each row): a shortlist, and every gene's merit alone.

    The views share one set of ranks, which owes nothing to the labels.
    """
    unlabelled = balanced_weights(np.zeros_like(data.y), data.groups)
    averages = [averaging(data.y, weights) for weights in views]
    stacked = np.vstack(averages)
    means = np.empty((len(stacked), data.X.shape[1]))
    width = max(8, BLOCK // len(data.y))
    for start in range(0, data.X.shape[1], width):
        block = slice(start, start + width)
        means[:, block] = stacked @ normal_scores(data.X[:, block], unlabelled).T
    by_view = np.split(means, np.cumsum([len(average) for average in averages])[:-1])
    alone = [view_means.var(axis=0) for view_means in by_view]
    return [_shortlist(view_means) for view_means in by_view], alone


def _shortlist(means: Floats) -> Ints:
    each = -(-SHORTLIST // max(1, comb(len(means), 2)))
    overall = _largest(means.var(axis=0)[None], SHORTLIST)
    by_pair = (_largest(np.abs(means[:c] - means[c]), each) for c in range(1, len(means)))
    return np.unique(np.concatenate([overall, *by_pair]))


def _largest(rows: Floats, count: int) -> Ints:
    count = min(count, rows.shape[1])
    return rows.argpartition(-count)[:, -count:].flatten()
