"""From a method's settings to its code, which is imported on demand."""

from functools import cache
from importlib import import_module
from types import ModuleType

from genesel.core.training import Training
from genesel.kernels.fitness import Fitness
from genesel.methods.predictors.contract import Fitted
from genesel.methods.searches.problem import Found, Problem
from genesel.settings.classifiers import Classifier
from genesel.settings.searches import Search

_import = cache(import_module)


def search(problem: Problem, settings: Search) -> Found:
    return _import(f"genesel.methods.searches.{settings.algorithm}").search(problem, settings)


def module(settings: Classifier) -> ModuleType:
    return _import(f"genesel.methods.predictors.{settings.name}")


def fit(data: Training, settings: Classifier, seed: int) -> Fitted:
    return module(settings).fit(data, settings, seed)


def has_own_fitness(settings: Classifier) -> bool:
    return hasattr(module(settings), "fitness")


def fitness(data: Training, settings: Classifier, seed: int) -> Fitness:
    if has_own_fitness(settings):
        return module(settings).fitness(data, settings, seed)
    from genesel.methods.predictors.refitting import Refitting

    n_folds = settings.folds  # type: ignore[union-attr]
    return Refitting(data, lambda part: fit(part, settings, seed), n_folds, seed)
