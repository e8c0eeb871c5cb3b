"""Grows a tree for each subset and fold: the one way to the fitness and to the classifier."""

from collections.abc import Sequence

import numpy as np

from genesel.core import cores
from genesel.core.training import Training
from genesel.kernels.arrays import Floats, Ints
from genesel.kernels.jit import compact_kernel
from genesel.kernels.subsets import Bits, copy, pack
from genesel.methods.predictors.c45.chooser import Chooser, decide, new_chooser, select
from genesel.methods.predictors.c45.nodes import (
    LEAF,
    Nodes,
    count_correct,
    hand_down,
    new_nodes,
    split,
)
from genesel.methods.predictors.c45.presorted import Presorted, presort
from genesel.methods.predictors.c45.pruning import prune, tally
from genesel.methods.predictors.c45.splits import NO_GENE
from genesel.methods.predictors.c45.tree import Tree, from_nodes

_FEWEST_TO_SPLIT = 4
_WORTH_SHARING = 0.004  # seconds for a batch, from which idle cores are asked to help
_SECONDS_A_VALUE = 1e-9  # a guess, until a batch has been timed
_WORK = 10**8  # rows times genes, after which the kernel returns so that Ctrl-C is heard


class Grower:
    def __init__(self, data: Training, tests: Sequence[Ints | list[int]], memory: int) -> None:
        """Each tree leaves out the rows of one of `tests`. Digests take at most `memory` bytes."""
        self._data = data
        n_rows = len(data.y)
        self._samples = presort(data)
        places = self._samples.origin.argsort()
        self._tests = np.array([pack(places[rows], n_rows) for rows in tests])
        self._trains = self._tests ^ pack(np.arange(n_rows), n_rows)
        self._memory = memory
        self._seconds_a_subset = _SECONDS_A_VALUE * data.X.size
        self._workspaces: dict[int, tuple[Nodes, Chooser]] = {}  # one for each thread

    def score(self, subsets: Bits) -> Floats:
        subsets = np.require(subsets, requirements=["C", "W"])
        correct = np.zeros((len(subsets), len(self._tests)))

        def grow(trees: Ints, thread: int) -> None:
            progress, folds = np.zeros(3, np.int64), (self._trains, self._tests)
            nodes, chooser = self._workspace(thread)
            while progress[0] < len(trees):
                _advance(trees, subsets, *folds, correct, progress, nodes, self._samples, chooser)

        started = cores.cpu_seconds()
        if len(subsets) * self._seconds_a_subset < _WORTH_SHARING:
            grow(np.arange(correct.size), 0)
        else:  # Folds have no nodes in common, so threads that keep to theirs repeat no digest.
            cores.share(grow, *correct.shape)
        self._seconds_a_subset = (cores.cpu_seconds() - started) / max(len(subsets), 1)
        return correct.sum(axis=1)

    def _workspace(self, thread: int) -> tuple[Nodes, Chooser]:
        if thread not in self._workspaces:
            nodes = new_nodes(len(self._data.y), self._tests.shape[1])
            # From the third on, threads get less, so that many cores need little more than a few.
            memory = self._memory // max(1, thread)
            self._workspaces[thread] = nodes, new_chooser(self._samples, memory)
        return self._workspaces[thread]

    def tree(self) -> Tree:
        """The tree on all genes, where the only test is empty."""
        n_genes = self._data.X.shape[1]
        self.score(pack(np.arange(n_genes), n_genes)[None])
        return from_nodes(self._workspace(0)[0], self._data)


@compact_kernel
def _advance(
    trees: Ints,
    subsets: Bits,
    trains: Bits,
    tests: Bits,
    correct: Floats,
    progress: Ints,
    nodes: Nodes,
    samples: Presorted,
    chooser: Chooser,
) -> None:
    """Work for a while on the trees, which are flat indices of `correct`: subsets by folds.

    `progress` counts the finished trees, and the next one's grown nodes and all its nodes.
    """
    tree, node, n_nodes = progress[0], progress[1], progress[2]
    classes, work = samples.classes, 0
    while tree < len(trees) and work < _WORK:
        row, fold = divmod(trees[tree], len(tests))
        subset = subsets[row]
        if node == 0:
            copy(trains[fold], nodes.rows[0])
            n_nodes = 1
            if tree == 0 or trees[tree - 1] // len(tests) != row:
                select(chooser, subset)

        while node < n_nodes and work < _WORK:
            tally(nodes, node, classes)
            nodes.left[node] = LEAF
            # No leaf holds one row alone, so splits to mend a single error always collapse.
            if nodes.size[node] >= _FEWEST_TO_SPLIT and nodes.errors[node] > 1:
                gene, cut, cost = decide(chooser, classes, nodes.rows[node], subset)
                work += cost
                if gene != NO_GENE:
                    split(nodes, node, samples, gene, cut)
                    nodes.left[node] = n_nodes
                    hand_down(nodes.rows, node, n_nodes, nodes.goes_left)
                    n_nodes += 2
            work += len(samples.X) + len(subset)
            node += 1

        if node == n_nodes:
            if nodes.size[0]:
                prune(nodes, n_nodes, classes)
                correct[row, fold] = count_correct(nodes, classes, tests[fold])
            tree, node = tree + 1, 0
    progress[0], progress[1], progress[2] = tree, node, n_nodes
