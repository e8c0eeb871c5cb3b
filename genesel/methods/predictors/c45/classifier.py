"""C4.5 as a classifier and as a fitness."""

from genesel.core.folds import stratified_folds
from genesel.core.training import Training
from genesel.kernels.fitness import Fitness
from genesel.methods.predictors.c45.grower import Grower
from genesel.methods.predictors.c45.tree import Tree
from genesel.settings.classifiers import C45

_LEAST_MEMORY = 512 * 2**20
_MEMORY_WITH_TABLE = 1536 * 2**20


def fit(data: Training, settings: C45, seed: int) -> Tree:
    return Grower(data, tests=[[]], memory=0).tree()


def fitness(data: Training, settings: C45, seed: int, memory: int | None = None) -> Fitness:
    folds = stratified_folds(data.y, data.groups, settings.folds, seed)
    tests = [(folds == fold).nonzero()[0] for fold in range(folds.max() + 1)]
    return Grower(data, tests, _digest_memory(data.X.nbytes) if memory is None else memory)


def _digest_memory(table_bytes: int) -> int:
    """A larger table has more nodes worth keeping, but the largest leave little room."""
    return max(_LEAST_MEMORY, min(8 * table_bytes, _MEMORY_WITH_TABLE - table_bytes))
