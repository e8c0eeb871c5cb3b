"""A finished tree."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from genesel.core.training import Training
from genesel.kernels.arrays import Floats, Ints
from genesel.methods.predictors.c45.nodes import LEAF, Nodes

NONE = -1


@dataclass(frozen=True, eq=False)
class Tree:
    """Each field has an entry per node. Node 0 is the root, and children follow their parents."""

    gene: Ints  # the column that the node tests; -1 at a leaf
    threshold: Floats  # a sample goes left if its value is at most this; 0 at a leaf
    left: Ints  # the children; -1 at a leaf
    right: Ints
    counts: Ints  # nodes by classes: the training samples that reach the node

    def scores(self, X: Floats) -> Floats:
        counts = self.counts[self.leaves(X)]
        return counts / counts.sum(axis=1, keepdims=True)

    def leaves(self, X: Floats) -> Ints:
        """The leaf that each sample reaches."""
        at = np.zeros(len(X), np.int64)
        while len(rows := (self.gene[at] != NONE).nonzero()[0]):
            node = at[rows]
            goes_left = X[rows, self.gene[node]] <= self.threshold[node]
            at[rows] = np.where(goes_left, self.left[node], self.right[node])
        return at

    def used_genes(self) -> Ints:
        """The columns that the tree tests, ascending. A tree that is one leaf has none."""
        return np.unique(self.gene[self.gene != NONE])

    def narrowed(self, keep: Ints) -> Tree:
        """The same tree for a table of the ascending columns `keep`, which hold all it uses."""
        gene = np.where(self.gene == NONE, NONE, np.searchsorted(keep, self.gene))
        return replace(self, gene=gene)

    def rules(self, genes: Sequence[str], classes: Sequence[str]) -> str:
        """The tree in J48's layout. A leaf shows its training samples, and any errors after a /."""
        lines = []
        waiting = [(0, 0, "")]
        while waiting:
            node, depth, line = waiting.pop()
            if self.gene[node] == NONE:
                counts = self.counts[node]
                errors = counts.sum() - counts.max()
                tally = f"{counts.sum()}/{errors}" if errors else counts.sum()
                line += f"{': ' if line else ''}{classes[counts.argmax()]} ({tally})"
            else:
                threshold = repr(float(self.threshold[node])).removesuffix(".0")
                for child, sign in (self.right[node], ">"), (self.left[node], "<="):
                    test = f"{'|   ' * depth}{genes[self.gene[node]]} {sign} {threshold}"
                    waiting.append((child, depth + 1, test))
            if line:
                lines.append(line)
        return "\n".join(lines)


def from_nodes(nodes: Nodes, data: Training) -> Tree:
    """The nodes that pruning left, level by level."""
    kept = [0]
    for node in kept:
        if nodes.left[node] != LEAF:
            kept += [nodes.left[node], nodes.left[node] + 1]
    splits = nodes.left[kept] != LEAF
    right = 2 * splits.cumsum()
    tree = Tree(
        gene=np.where(splits, nodes.gene[kept], NONE),
        threshold=np.where(splits, nodes.threshold[kept], 0.0),
        left=np.where(splits, right - 1, NONE),
        right=np.where(splits, right, NONE),
        counts=np.zeros((len(kept), data.n_classes), np.int64),
    )
    np.add.at(tree.counts, (tree.leaves(data.X), data.y), 1)
    for node in splits.nonzero()[0][::-1]:
        tree.counts[node] = tree.counts[tree.left[node]] + tree.counts[tree.right[node]]
    return tree
