"""CART: scikit-learn's Gini tree, pruned by cost and complexity.

scikit-learn would grow a tree for each penalty and fold. Here a tree is grown once and knows the
penalty at which each of its splits goes.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.tree import DecisionTreeClassifier

from genesel.core.folds import stratified_folds
from genesel.core.seeds import short_seed
from genesel.core.training import Training
from genesel.kernels.arrays import Floats, Ints
from genesel.methods.predictors.contract import Fitted
from genesel.methods.predictors.scaling import Scaling, by_range
from genesel.methods.predictors.scikit import (
    among_all_classes,
    copies_needed,
    unchecked,
)
from genesel.settings.classifiers import Cart

SMALLEST_LEAF = 2

Singles = NDArray[np.float32]


@dataclass(frozen=True)
class FullTree:
    model: DecisionTreeClassifier
    strengths: Floats  # the least penalty at which each node is a leaf
    steps: Floats  # the penalties at which the pruned tree changes, from 0

    def shares(self, X: Singles, penalties: Floats) -> Floats:
        """Class shares at each row's leaf, as penalties by rows by present classes."""
        nodes = self.model.tree_
        visited = nodes.decision_path(X).toarray() > 0
        # Nodes are numbered from the root down, so the first that is a leaf ends the path.
        leaves = [(visited & (self.strengths <= penalty)).argmax(axis=1) for penalty in penalties]
        return nodes.value[np.array(leaves), 0]


@dataclass(frozen=True)
class PrunedTree:
    scaling: Scaling
    tree: FullTree
    penalty: float
    n_classes: int

    def scores(self, X: Floats) -> Floats:
        shares = self.tree.shares(_singles(self.scaling, X), np.array([self.penalty]))[0]
        return among_all_classes(shares, self.tree.model.classes_, self.n_classes)


def fit(data: Training, settings: Cart, seed: int) -> Fitted:
    scaling = by_range(data.X)
    X = _singles(scaling, data.X)
    tree = _grow(X, data.y, seed)
    # One penalty from within each range that gives one subtree, and one that leaves the root.
    penalties = np.append(np.sqrt(tree.steps[:-1] * tree.steps[1:]), np.inf)

    fold_of_row = stratified_folds(data.y, data.groups, settings.pruning_folds, seed)
    if len(penalties) == 1 or fold_of_row.max() == 0:
        return PrunedTree(scaling, tree, 0.0, data.n_classes)
    errors = np.zeros(len(penalties), np.int64)
    for fold in range(fold_of_row.max() + 1):
        held = fold_of_row == fold
        trial = _grow(X[~held], data.y[~held], seed)
        predicted = trial.model.classes_[trial.shares(X[held], penalties).argmax(axis=2)]
        errors += (predicted != data.y[held]).sum(axis=1)
    return PrunedTree(scaling, tree, penalties[errors == errors.min()].max(), data.n_classes)


def _singles(scaling: Scaling, X: Floats) -> Singles:
    """The tree works in float32, which unscaled values could overflow or blur."""
    return np.hstack([block.clip(-1, 2).astype(np.float32) for block in scaling.blocks(X)])


def _grow(X: Singles, y: Ints, seed: int) -> FullTree:
    copies = copies_needed(y)
    if copies > 1:
        X, y = X.repeat(copies, axis=0), y.repeat(copies)
    model = DecisionTreeClassifier(
        min_samples_leaf=SMALLEST_LEAF * copies, random_state=short_seed(seed)
    )
    with unchecked():
        nodes = model.fit(X, y, check_input=False).tree_
    errors = np.rint(nodes.n_node_samples * (1 - nodes.value[:, 0].max(axis=1)))
    strengths, steps = _weakest_links(nodes.children_left, nodes.children_right, errors)
    return FullTree(model, strengths / len(y), steps / len(y))


def _weakest_links(left: Ints, right: Ints, errors: Floats) -> tuple[Floats, Floats]:
    """A FullTree's strengths and steps, in errors saved per split."""
    strengths = np.zeros(len(errors))
    # Under each node, the sets of splits that are pruned together: (strength, saved, splits).
    branches: list[list[tuple[float, float, int]]] = [[] for _ in errors]
    for node in np.flatnonzero(left >= 0)[::-1]:
        below = sorted(branches[left[node]] + branches[right[node]])
        saved, splits = errors[node] - errors[left[node]] - errors[right[node]], 1
        while below and below[-1][0] >= saved / splits:
            _, more_saved, more_splits = below.pop()
            saved, splits = saved + more_saved, splits + more_splits
        strengths[node] = saved / splits
        branches[node] = [*below, (saved / splits, saved, splits)]
    return strengths, np.unique([0, *(strength for strength, _, _ in branches[0])])
