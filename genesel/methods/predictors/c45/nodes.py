"""A tree in the making: how it is split, and how rows go down it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genesel.kernels.arrays import Floats, Ints
from genesel.kernels.jit import compact_inline
from genesel.kernels.subsets import Bits, copy, holds
from genesel.kernels.vectors import load, to_bits
from genesel.methods.predictors.c45.presorted import ClassRows, Presorted, of_class

LEAF = 0  # in place of a child, which the root never is


class Nodes(NamedTuple):
    """Node 0 is the root."""

    left: Ints  # the left child or LEAF; the right child is the next node
    gene: Ints
    threshold: Floats
    goes_left: Bits  # every row, in training or not, that is at most the threshold
    rows: Bits  # the training rows that come here
    label: Ints  # their majority
    size: Ints  # their number
    errors: Ints  # those of other classes
    estimate: Floats  # the errors of the leaves from here down, as collapsing or pruning sees them
    visitors: Bits  # other rows on their way down
    stack: Ints


def new_nodes(n_rows: int, n_words: int) -> Nodes:
    left, gene, label, size, errors = np.zeros((5, n_rows + 1), np.int64)
    threshold, estimate = np.zeros((2, n_rows + 1))
    goes_left, rows, visitors = np.zeros((3, n_rows + 1, n_words), np.uint64)
    stack = np.zeros(2 * n_rows + 2, np.int64)
    return Nodes(
        left, gene, threshold, goes_left, rows, label, size, errors, estimate, visitors, stack
    )


@compact_inline
def split(nodes: Nodes, node: int, samples: Presorted, gene: int, cut: int) -> None:
    """Set the threshold: the highest training value up to midway between the cut's two sides."""
    values, origin, order = samples.X[:, gene], samples.origin, samples.order[gene]
    above = cut + 1
    while not holds(nodes.rows[node], order[above]):
        above += 1
    low, high = values[origin[order[cut]]], values[origin[order[above]]]
    middle = (low + high) / 2
    if not low <= middle < high:
        middle = low
    last = _last_up_to(middle, values, origin, order, cut, above)
    while not holds(nodes.rows[0], order[last]):
        last -= 1
    threshold = values[origin[order[last]]]
    last = _last_up_to(threshold, values, origin, order, last, above)

    nodes.gene[node], nodes.threshold[node] = gene, threshold
    for i in range(nodes.goes_left.shape[1]):
        nodes.goes_left[node, i] = to_bits(last >= load(samples.ranks[gene], 64 * i, 64))


@compact_inline
def _last_up_to(
    limit: float, values: Floats, origin: Ints, order: NDArray[np.uint16], low: int, high: int
) -> int:
    """The last rank whose value is at most the limit. That of `low` is, and that of `high` not."""
    while high - low > 1:
        rank = (low + high) // 2
        low, high = (rank, high) if values[origin[order[rank]]] <= limit else (low, rank)
    return low


@compact_inline
def hand_down(rows: Bits, node: int, left: int, goes_left: Bits) -> None:
    """Share the node's `rows` between its children."""
    for i in range(rows.shape[1]):
        rows[left, i] = rows[node, i] & goes_left[node, i]
        rows[left + 1, i] = rows[node, i] & ~goes_left[node, i]


@compact_inline
def send(nodes: Nodes, node: int, rows: Bits, leaves: Ints) -> int:
    """Send rows down as visitors. List the leaves that they reach, and give their number."""
    copy(rows, nodes.visitors[node])
    leaves[0], n_leaves, n_listed = node, 0, 1
    while n_leaves < n_listed:
        node = leaves[n_leaves]
        left = nodes.left[node]
        if left == LEAF:
            n_leaves += 1
            continue
        hand_down(nodes.visitors, node, left, nodes.goes_left)
        n_listed -= 1
        leaves[n_leaves] = leaves[n_listed]
        for child in range(left, left + 2):
            leaves[n_listed] = child
            n_listed += _any(nodes.visitors[child])
    return n_leaves


@compact_inline
def _any(rows: Bits) -> bool:
    union = np.uint64(0)
    for word in rows:
        union |= word
    return union != 0


@compact_inline
def count_correct(nodes: Nodes, classes: ClassRows, rows: Bits) -> int:
    correct = 0
    for leaf in nodes.stack[: send(nodes, 0, rows, nodes.stack)]:
        correct += of_class(classes, nodes.label[leaf], nodes.visitors[leaf])
    return correct
