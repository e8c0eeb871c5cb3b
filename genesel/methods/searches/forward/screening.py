"""One pass over the whole table, for the genes that are worth a search's attention."""

from collections.abc import Callable, Iterator

import numpy as np

from genesel.core.balance import balanced_weights
from genesel.core.training import Training
from genesel.kernels.arrays import Floats, Ints, Mask
from genesel.methods.searches.forward.sums import sums_by_part

Scorer = Callable[[Floats, Floats], Floats]  # genes by rows, from rows by genes and their weights

SHORTLIST = 300  # the best genes overall; the pairs of classes share as many again
MOST_PAIRS = 1000  # past about so many, a class is only set against its nearest rivals
FEWEST_RIVALS = 4
BLOCK = 2**16  # values ranked at a time: few enough to stay in the processor's cache


def scored_blocks(X: Floats, weights: Floats, scorer: Scorer) -> Iterator[tuple[slice, Floats]]:
    width = max(8, BLOCK // len(X))
    for start in range(0, X.shape[1], width):
        block = slice(start, start + width)
        yield block, scorer(X[:, block], weights)


def means_by_view(
    data: Training, views: list[Mask], shares: Floats, scorer: Scorer
) -> Iterator[Floats]:
    """For each view, its classes by all genes. The views share scores that owe nothing to labels.

    No row is left out of more than one view.
    """
    parts, n_parts = np.argmin(views, axis=0) * data.n_classes + data.y, len(views) * data.n_classes
    sums = np.empty((n_parts, data.X.shape[1]))
    unlabelled = balanced_weights(np.zeros_like(data.y), data.groups)
    for block, scores in scored_blocks(data.X, unlabelled, scorer):
        sums[:, block] = sums_by_part(scores, parts, shares, n_parts)
    for number, view in enumerate(views):
        kept = (np.arange(len(views)) != number) | (number == 0)
        totals = np.bincount(data.y, shares * view)
        seen = (kept @ sums.reshape(len(views), -1)).reshape(data.n_classes, -1)
        yield seen[totals > 0] / totals[totals > 0, None]


def shortlist(means: Floats, length: int) -> Ints:
    """Genes for a path of this length: the best overall, and the best for pairs of classes."""
    count = max(SHORTLIST, length)
    overall = _largest(means.var(axis=0)[None], count)
    n_rivals = max(FEWEST_RIVALS, MOST_PAIRS // len(means))
    if n_rivals >= len(means) - 1:
        rivals, markers = [np.arange(label) for label in range(len(means))], overall[:0]
    else:
        markers = _largest(np.abs(means), 2)
        rivals = _nearest(means[:, np.union1d(overall, markers)], n_rivals)
    each = -(-count // max(1, sum(map(len, rivals))))
    by_pair = (_largest(np.abs(means[r] - own), each) for own, r in zip(means, rivals, strict=True))
    return np.unique(np.concatenate([overall, markers, *by_pair]))


def _nearest(means: Floats, count: int) -> list[Ints]:
    products = means @ means.T
    closeness = 2 * products - products.diagonal()
    np.fill_diagonal(closeness, -np.inf)
    return list(_largest(closeness, count).reshape(len(means), -1))


def _largest(rows: Floats, count: int) -> Ints:
    if count == 1:
        return rows.argmax(axis=1)
    count = min(count, rows.shape[1])
    return rows.argpartition(-count)[:, -count:].flatten()
