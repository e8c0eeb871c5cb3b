"""Grows a tree for each subset and fold: the one way to the fitness and to the classifier."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from genesel.classifiers.c45 import splits
from genesel.classifiers.c45.cache import Cache, cache_bytes, find, new_cache
from genesel.classifiers.c45.digests import (
    UNSURE,
    Digests,
    consult,
    digest,
    digest_bytes,
    new_digests,
)
from genesel.classifiers.c45.nodes import LEAF, Nodes, count_correct, hand_down, new_nodes, split
from genesel.classifiers.c45.pruning import prune, tally
from genesel.classifiers.c45.samples import Keys, Samples, aligned, padded, prepare
from genesel.classifiers.c45.splits import NO_GENE, Table, Workshop
from genesel.classifiers.c45.tree import Tree, from_nodes
from genesel.kernels.jit import inline, kernel
from genesel.kernels.subsets import ONE, Bits, copy, flip, lowest, pack, size
from genesel.training import Floats, Ints, Training

_FEWEST_TO_SPLIT = 4
_SPARSE = 8  # a subset with less than one gene in so many would often miss a shortlist
_WORK = 10**8  # rows times genes, after which the kernel returns so that Ctrl-C is heard


class _Selection(NamedTuple):
    """A sparse subset's genes side by side, so that its tables hold no others."""

    genes: Ints
    keys: Keys
    subset: Bits


class Grower:
    def __init__(self, data: Training, tests: Sequence[Ints | list[int]], memory: int) -> None:
        """Each tree leaves out the rows of one of `tests`. Digests take at most `memory` bytes."""
        self._data = data
        n_rows, n_genes = data.X.shape
        samples = prepare(data)
        self._tests = np.array([pack(np.array(rows, np.int64), n_rows) for rows in tests])
        self._trains = self._tests ^ pack(np.arange(n_rows), n_rows)
        n_words, width, few = self._tests.shape[1], padded(n_genes), padded(n_genes // _SPARSE)
        n_slots = max(2, memory // (digest_bytes(width) + cache_bytes(n_words)))
        self._nodes = new_nodes(n_rows, n_words)
        self._parts = (
            samples,
            splits.new_table(width),
            splits.new_workshop(samples),
            new_cache(n_slots, n_words),
            new_digests(n_slots, width),
            _Selection(
                np.empty(few, np.int64),
                aligned((n_rows, few), np.uint32),
                np.empty(few // 64, np.uint64),
            ),
        )

    def score(self, subsets: Bits) -> Floats:
        subsets = np.require(subsets, requirements=["C", "W"])
        correct = np.zeros(len(subsets))
        progress = np.zeros(3, np.int64)
        while progress[0] < len(subsets) * len(self._tests):
            _advance(
                subsets, self._trains, self._tests, correct, progress, self._nodes, *self._parts
            )
        return correct

    def tree(self) -> Tree:
        """The tree on all genes, for the last of the tests."""
        n_genes = self._data.X.shape[1]
        self.score(pack(np.arange(n_genes), n_genes)[None])
        return from_nodes(self._nodes, self._data)


@kernel
def _advance(
    subsets: Bits,
    trains: Bits,
    tests: Bits,
    correct: Floats,
    progress: Ints,
    nodes: Nodes,
    samples: Samples,
    table: Table,
    shop: Workshop,
    cache: Cache,
    digests: Digests,
    selection: _Selection,
) -> None:
    """Work for a while. `progress` is the tree, its next node to grow, and its number of nodes."""
    tree, node, n_nodes = progress[0], progress[1], progress[2]
    classes, work = samples.classes, 0
    while tree < len(subsets) * len(tests) and work < _WORK:
        row, fold = divmod(tree, len(tests))
        subset = subsets[row]
        width = size(subset)
        sparse = width < len(samples.order) // _SPARSE
        if node == 0:
            copy(trains[fold], nodes.rows[0])
            n_nodes = 1
            if sparse and fold == 0:
                _select(selection, samples.keys, subset)
        keys = selection.keys if sparse else samples.keys
        width = width if sparse else keys.shape[1]

        while node < n_nodes and work < _WORK:
            tally(nodes, node, classes)
            nodes.left[node] = LEAF
            if nodes.size[node] >= _FEWEST_TO_SPLIT and nodes.errors[node]:
                rows = nodes.rows[node]
                slot, known = (0, False) if sparse else find(cache, rows)
                gene, cut = consult(digests, slot, subset) if known else (UNSURE, 0)
                if gene == UNSURE:
                    splits.fill(table, shop, keys, width, classes, rows)
                    work += nodes.size[node] * width
                    if not (sparse or known):
                        digest(digests, slot, table)
                        gene, cut = consult(digests, slot, subset)
                if gene == UNSURE:
                    gene = splits.choose(table, selection.subset if sparse else subset)
                    cut = table.cut[gene]
                if gene != NO_GENE:
                    split(nodes, node, samples, selection.genes[gene] if sparse else gene, cut)
                    nodes.left[node] = n_nodes
                    hand_down(nodes, node, nodes.rows)
                    n_nodes += 2
            work += len(samples.X) + len(subset)
            node += 1

        if node == n_nodes:
            if nodes.size[0]:
                prune(nodes, n_nodes, classes)
                correct[row] += count_correct(nodes, classes, tests[fold])
            tree, node = tree + 1, 0
    progress[0], progress[1], progress[2] = tree, node, n_nodes


@inline
def _select(selection: _Selection, keys: Keys, subset: Bits) -> None:
    for i in range(len(selection.subset)):
        selection.subset[i] = 0
    count = 0
    for i in range(len(subset)):
        word = subset[i]
        while word:
            selection.genes[count] = 64 * i + lowest(word)
            flip(selection.subset, count)
            count += 1
            word &= word - ONE
    for row in range(len(keys)):
        for i in range(count):
            selection.keys[row, i] = keys[row, selection.genes[i]]
