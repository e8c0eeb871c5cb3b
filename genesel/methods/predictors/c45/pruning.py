"""J48's collapsing, and its pruning with subtree raising at a confidence of 0.25."""

import math

from genesel.kernels.jit import compact_inline
from genesel.kernels.subsets import copy
from genesel.methods.predictors.c45.nodes import LEAF, Nodes, hand_down, send
from genesel.methods.predictors.c45.presorted import EPSILON, ClassRows, majority

_CONFIDENCE = 0.25
_Z = 0.6744897501960817  # the normal quantile of 1 - _CONFIDENCE
_SLACK = 0.1  # a smaller tree may have this many more estimated errors


@compact_inline
def prune(nodes: Nodes, n_nodes: int, classes: ClassRows) -> None:
    _collapse(nodes, n_nodes)
    # Children come first: a node waits on the stack as ~node until they are done.
    stack = nodes.stack
    stack[0], height, raised = 0, 1, False
    while height:
        height -= 1
        node = stack[height]
        if node < 0:
            if _simplify(nodes, ~node, classes, height):
                stack[height], height, raised = ~node, height + 1, True
            continue
        if raised:
            tally(nodes, node, classes)
        left = nodes.left[node]
        if left == LEAF:
            nodes.estimate[node] = _estimate(nodes.size[node], nodes.errors[node])
        else:
            hand_down(nodes.rows, node, left, nodes.goes_left)
            stack[height], stack[height + 1], stack[height + 2] = ~node, left, left + 1
            height += 3


@compact_inline
def tally(nodes: Nodes, node: int, classes: ClassRows) -> None:
    nodes.label[node], nodes.size[node], nodes.errors[node] = majority(classes, nodes.rows[node])


@compact_inline
def _collapse(nodes: Nodes, n_nodes: int) -> None:
    """Undo the splits that save no training error. Children stand after their parents."""
    for node in range(n_nodes - 1, -1, -1):
        left, errors = nodes.left[node], float(nodes.errors[node])
        below = errors if left == LEAF else nodes.estimate[left] + nodes.estimate[left + 1]
        nodes.estimate[node] = below
        if below >= errors:
            nodes.left[node] = LEAF


@compact_inline
def _simplify(nodes: Nodes, node: int, classes: ClassRows, height: int) -> bool:
    """Keep the node, make it a leaf, or raise its larger child. Say whether it was raised."""
    left = nodes.left[node]
    large, small = (left, left + 1) if nodes.size[left] > nodes.size[left + 1] else (left + 1, left)
    as_leaf = _estimate(nodes.size[node], nodes.errors[node])
    as_tree = nodes.estimate[left] + nodes.estimate[left + 1]
    as_branch = nodes.estimate[large]
    leaves = nodes.stack[height:]
    for leaf in leaves[: send(nodes, large, nodes.rows[small], leaves)]:
        together = nodes.visitors[leaf]
        for i in range(len(together)):
            together[i] |= nodes.rows[leaf, i]
        _, n, errors = majority(classes, together)
        as_branch += _estimate(n, errors) - nodes.estimate[leaf]

    if as_leaf - (min(as_tree, as_branch) + _SLACK) < EPSILON:
        nodes.left[node], nodes.estimate[node] = LEAF, as_leaf
        return False
    if as_branch - (as_tree + _SLACK) < EPSILON:
        nodes.left[node], nodes.gene[node] = nodes.left[large], nodes.gene[large]
        nodes.threshold[node] = nodes.threshold[large]
        copy(nodes.goes_left[large], nodes.goes_left[node])
        return True
    nodes.estimate[node] = as_tree
    return False


@compact_inline
def _estimate(n: int, errors: int) -> float:
    """The upper confidence limit of a leaf's errors. A leaf has fewer errors than rows."""
    if errors == 0:
        return n * (1 - _CONFIDENCE ** (1 / n))
    f = (errors + 0.5) / n
    spread = _Z * math.sqrt(f / n - f * f / n + _Z * _Z / (4 * n * n))
    return n * (f + _Z * _Z / (2 * n) + spread) / (1 + _Z * _Z / n)
