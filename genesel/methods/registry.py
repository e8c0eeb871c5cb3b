"""From a method's settings to what it can do, and to its code, which is imported on demand."""

from functools import cache
from importlib import import_module
from types import ModuleType

from genesel.core.errors import InputError
from genesel.core.training import Training
from genesel.kernels.fitness import Fitness
from genesel.methods.predictors.contract import Fitted
from genesel.methods.rankings.filters import TWO_CLASSES_ONLY
from genesel.methods.searches.problem import Found, Problem
from genesel.settings.cell import Method
from genesel.settings.classifiers import Classifier
from genesel.settings.searches import Search

_import = cache(import_module)
_IN_WORDS = {"classes": "classes", "survival": "survival", "values": "a continuous outcome"}


def refuse_impossible(
    method: Method, outcome_kind: str, n_classes: int, n_samples: int, has_covariates: bool
) -> None:
    ranking, classifier = method.ranking.method, method.classifier
    takes = {
        f"search {method.search.algorithm}": method.search.outcomes,
        f"classifier {classifier.name}": classifier.outcomes,
        f"ranking.method {ranking}": method.ranking.outcomes,
    }
    for name, kinds in takes.items():
        if outcome_kind not in kinds:
            suited = " or ".join(_IN_WORDS[kind] for kind in sorted(kinds))
            raise InputError(
                f"{name} is for {suited}, not for {_IN_WORDS[outcome_kind]}."
                " The default method takes any outcome."
            )
    if ranking in TWO_CLASSES_ONLY and n_classes > 2:
        raise InputError(
            f"ranking.method {ranking} needs two classes, and there are {n_classes}."
            " f_test takes any number."
        )
    if classifier.most_samples and n_samples > classifier.most_samples:
        raise InputError(
            f"{classifier.name} takes at most {classifier.most_samples:,} samples, and there are"
            f" {n_samples:,}. Use the default classifier."
        )
    if has_covariates and not classifier.takes_covariates:
        raise InputError(
            f"classifier {classifier.name} takes no covariates. Use the default classifier."
        )


def search(problem: Problem, settings: Search) -> Found:
    name = settings.algorithm if settings.built_in else "own"
    return _import(f"genesel.methods.searches.{name}").search(problem, settings)


def module(settings: Classifier) -> ModuleType:
    name = settings.name if settings.built_in else "own"
    return _import(f"genesel.methods.predictors.{name}")


def fit(data: Training, settings: Classifier, seed: int) -> Fitted:
    return module(settings).fit(data, settings, seed)


def fitness(data: Training, settings: Classifier, seed: int) -> Fitness:
    if settings.has_own_fitness:
        return module(settings).fitness(data, settings, seed)
    from genesel.methods.predictors.refitting import Refitting

    n_folds = settings.folds  # type: ignore[union-attr]
    return Refitting(data, lambda part: fit(part, settings, seed), n_folds, seed)
