"""What a search is given, and what it gives back."""

from collections.abc import Callable
from typing import NamedTuple

from genesel.core.training import Training
from genesel.kernels.arrays import Floats, Ints
from genesel.kernels.fitness import Fitness


class Problem(NamedTuple):
    data: Training  # the pool's genes only, in the table's order
    ranked: Ints  # the columns of `data`, forced ones first and then best first
    n_forced: int  # every panel holds this many of the first ranked columns
    n_genes: int | None  # the most that the panel may hold: n_forced or more, and at most all
    make_fitness: Callable[[int], Fitness]  # from a seed
    seed: int
    folds: Ints | None = None  # each row's inner fold, if the caller wants `Found.inner`


class Found(NamedTuple):
    genes: Ints  # columns of the problem's data; never empty
    evaluations: int  # subsets scored
    correct: int | None = None  # the search's own count of correct training samples, if it has one
    history: Floats | None = None  # the population's mean score in each generation
    path: Ints | None = None  # from a stepwise search: every gene that it took, in order
    inner: list[Ints] | None = (
        None  # for each of `Problem.folds`: the path that is found without it
    )
