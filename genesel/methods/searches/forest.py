"""The genes that a random forest finds most important."""

from functools import partial

from sklearn.ensemble import RandomForestClassifier

from genesel.core.seeds import short_seed
from genesel.kernels.arrays import Floats, Ints
from genesel.methods.searches.peers import choose_with, largest
from genesel.methods.searches.problem import Found, Problem
from genesel.settings.searches import Forest


def search(problem: Problem, settings: Forest) -> Found:
    return choose_with(partial(forest, trees=settings.trees, seed=problem.seed), problem, settings)


def forest(X: Floats, y: Ints, size: int, trees: int, seed: int) -> Ints:
    model = RandomForestClassifier(trees, class_weight="balanced", random_state=short_seed(seed))
    return largest(model.fit(X, y).feature_importances_, size)
