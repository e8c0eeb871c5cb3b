"""Comparisons that stay within one fold and one cohort, and so within one model's scale."""

import numpy as np

from genesel.core.numbering import renumbered
from genesel.evaluation.estimates import Estimate
from genesel.evaluation.held_out import HeldOut
from genesel.kernels.arrays import Floats, Ints
from genesel.kernels.jit import kernel

_SMALLEST_FOLD = 3  # on average: smaller ones, as in leave-one-out, hold too little to compare
_WIDENING = 1.17


def blocks(held: HeldOut) -> Ints:
    """A number for each row's fold and cohort, from 0."""
    cohorts = np.zeros_like(held.splits) if held.cohorts is None else held.cohorts
    for parts in ((held.splits, cohorts), (held.splits,)):
        numbers = _ranks(*parts)
        if _ranks(numbers, held.groups).max() + 1 >= _SMALLEST_FOLD * (numbers.max() + 1):
            return numbers
    return np.zeros_like(held.splits)


def patient_shares(held: HeldOut) -> Floats:
    """The rows of a group share one patient, however often they were held out."""
    return 1 / np.bincount(held.groups)[held.groups]


def widened(estimate: Estimate, held: HeldOut) -> Estimate:
    """For an association: two folds that agree by chance each predict the other."""
    return estimate if held.locked else estimate._replace(influence=estimate.influence * _WIDENING)


def concordance(block: Ints, stages: Ints, risks: Floats, first: Floats, then: Floats) -> Estimate:
    """How often the row of the earlier stage has the higher risk. Equal risks count half.

    Pairs are within a block, and weigh as the earlier row's `first` times the later one's `then`.
    """
    right, pairs = np.zeros((2, len(block)))
    for sign, own, others in ((1, then, first), (-1, first, then)):
        turns = _ranks(block, sign * stages)
        order = np.argsort(turns)
        # Rows of earlier blocks rank higher, so they are never counted.
        right += own * _lower_before(order, turns, _ranks(-block, -sign * risks), others)
        pairs += own * _lower_before(order, turns, block.max() - block, others) * 2
    if (total := pairs.sum() / 2) == 0:
        return Estimate(np.nan, pairs)
    value = min(right.sum() / 2 / total, 1.0)
    return Estimate(float(value), (right - value * pairs) / total)


def _ranks(*keys: np.ndarray) -> Ints:
    """From 0 without gaps, by the first key and then the next."""
    ranks = np.zeros(len(keys[0]), np.int64)
    for key in keys:
        own = renumbered(key)
        ranks = renumbered(ranks * len(key) + own)
    return ranks


@kernel
def _lower_before(order: Ints, turns: Ints, ranks: Ints, weights: Floats) -> Floats:
    """The weight of the rows of earlier turns that rank lower, and half that of equal ones."""
    n = len(order)
    found, equal = np.zeros(n), np.zeros(n)
    tree = np.zeros(n + 1)  # Fenwick's
    entered = 0
    for row in order:
        while turns[order[entered]] < turns[row]:
            earlier = order[entered]
            equal[ranks[earlier]] += weights[earlier]
            node = ranks[earlier] + 1
            while node <= n:
                tree[node] += weights[earlier]
                node += node & -node
            entered += 1
        node = ranks[row]
        found[row] = equal[node] / 2
        while node > 0:
            found[row] += tree[node]
            node -= node & -node
    return found
