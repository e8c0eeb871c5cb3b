"""C4.5, exactly as Weka's J48 with its defaults. docs/c45.md tells how the parts fit."""

from genesel.classifiers.c45.grower import Grower
from genesel.classifiers.c45.tree import Tree
from genesel.folds import stratified_folds
from genesel.kernels.fitness import Fitness
from genesel.settings.classifiers import C45
from genesel.training import Training

__all__ = ["Tree", "fit", "fitness"]

MEMORY = 512 * 2**20  # the most bytes that one search's digests take


def fit(data: Training, settings: C45, seed: int) -> Tree:
    return Grower(data, tests=[[]], memory=0).tree()


def fitness(data: Training, settings: C45, seed: int, memory: int = MEMORY) -> Fitness:
    folds = stratified_folds(data.y, data.groups, settings.folds, seed)
    tests = [(folds == fold).nonzero()[0] for fold in range(folds.max() + 1)]
    return Grower(data, tests, memory)
