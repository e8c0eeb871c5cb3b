"""Classifiers by name. Each module has `fit`, and may have a fast `fitness` of its own."""

from functools import cache
from importlib import import_module
from types import ModuleType

from genesel.classifiers.contract import Fitted
from genesel.kernels.fitness import Fitness
from genesel.settings.classifiers import Classifier
from genesel.training import Training

_import = cache(import_module)


def module(settings: Classifier) -> ModuleType:
    """The module of the same name, imported on demand because scikit-learn is slow to import."""
    return _import(f"{__name__}.{settings.name}")


def fit(data: Training, settings: Classifier, seed: int) -> Fitted:
    return module(settings).fit(data, settings, seed)


def has_own_fitness(settings: Classifier) -> bool:
    return hasattr(module(settings), "fitness")


def fitness(data: Training, settings: Classifier, seed: int) -> Fitness:
    if has_own_fitness(settings):
        return module(settings).fitness(data, settings, seed)
    from genesel.classifiers.refitting import Refitting

    n_folds = settings.folds  # type: ignore[union-attr]
    return Refitting(data, lambda part: fit(part, settings, seed), n_folds, seed)
