"""The genes that a random forest finds most important."""

from sklearn.ensemble import RandomForestClassifier

from genesel.kernels.arrays import Floats, Ints
from genesel.methods.predictors.scikit import short_seed
from genesel.methods.searches.peers import choose_with, largest
from genesel.methods.searches.problem import Found, Problem
from genesel.settings.searches import Forest


def search(problem: Problem, settings: Forest) -> Found:
    def most_important(X: Floats, y: Ints, size: int) -> Ints:
        forest = RandomForestClassifier(
            settings.trees, class_weight="balanced", random_state=short_seed(problem.seed)
        )
        return largest(forest.fit(X, y).feature_importances_, size)

    return choose_with(most_important, problem, settings)
