"""One pass over the whole table, for the genes that are worth a search's attention."""

from typing import NamedTuple

import numpy as np

from genesel.balance import balanced_weights
from genesel.search.forward.normal_scores import normal_scores
from genesel.search.forward.separation import class_means, pair_gaps
from genesel.training import Floats, Ints, Training

SHORTLIST = 300  # the best genes overall; the pairs of classes share as many again
BLOCK = 2**17  # values ranked at a time: few enough to stay in the processor's cache


class Screened(NamedTuple):
    shortlists: list[Ints]  # for each view
    alone: Ints  # all genes, best first, in the first view


def screen(data: Training, views: list[Floats]) -> Screened:
    """A view is a weight for each row. The ranks that all views share owe nothing to the labels."""
    unlabelled = balanced_weights(np.zeros_like(data.y), data.groups)
    width = max(8, BLOCK // len(data.y))
    blocks: list[list[Floats]] = [[] for _ in views]
    for start in range(0, data.X.shape[1], width):
        genes = np.ascontiguousarray(data.X[:, start : start + width].T)
        scores = normal_scores(genes, genes.argsort(), unlabelled)
        for means, weights in zip(blocks, views, strict=True):
            means.append(class_means(scores, data.y, weights))
    by_view = [np.hstack(means) for means in blocks]
    return Screened(
        [_shortlist(m) for m in by_view], np.argsort(-by_view[0].var(axis=0), kind="stable")
    )


def _shortlist(means: Floats) -> Ints:
    gaps = np.abs(pair_gaps(means))
    overall = _largest(means.var(axis=0)[None], SHORTLIST)
    return np.union1d(overall, _largest(gaps, -(-SHORTLIST // max(1, len(gaps)))))


def _largest(rows: Floats, count: int) -> Ints:
    count = min(count, rows.shape[1])
    return rows.argpartition(-count)[:, -count:]
