"""What the searches over a population of subsets share."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from genesel.core.seeds import seed_for
from genesel.kernels.arrays import Floats
from genesel.kernels.jit import inline, kernel
from genesel.kernels.rng import State, generator, word
from genesel.kernels.subsets import ONE, Bits, constrain, copy, members, pack
from genesel.methods.predictors.knn.leave_one_out import LeaveOneOut
from genesel.methods.searches.problem import Found, Problem

LoopResult = tuple[Bits, float, int, Floats]  # best subset, its score, evaluations, history


class Space(NamedTuple):
    """The subsets that a search may visit."""

    n_genes: int
    forced: Bits
    fewest: int
    most: int
    start: int  # genes in a starting subset; 0 tosses a coin for each


def space_of(
    problem: Problem, start: int | None, fewest: int = 1, most: int | None = None
) -> Space:
    """The sizes that a search asks for, as far as the pool, forced genes and `n_genes` allow."""
    n_genes = len(problem.ranked)
    most = min(max(most or n_genes, problem.n_forced), problem.n_genes or n_genes)
    fewest = max(1, problem.n_forced, min(fewest, most - 1))  # room to move, if there can be
    start = min(max(start, fewest), most) if start else most if 2 * most < n_genes else 0
    return Space(n_genes, pack(problem.ranked[: problem.n_forced], n_genes), fewest, most, start)


def run_loop(loop: Callable[..., LoopResult], problem: Problem, space: Space, *rules: Any) -> Found:
    """Run a search's loop: compiled whole if the fitness allows it, and otherwise as Python.

    For the loop to work both ways, it may call only the fitness and other kernels.
    """
    fitness = problem.make_fitness(seed_for(problem.seed, "fitness"))
    if not isinstance(fitness, LeaveOneOut):  # the one that kernels can call
        loop = loop.py_func  # type: ignore[attr-defined]
    best, score, evaluations, history = loop(fitness, space, generator(problem.seed), *rules)
    return Found(members(best), evaluations, int(score), history)


@kernel
def draw(count: int, space: Space, rng: State) -> Bits:
    """Random starting subsets."""
    subsets = np.zeros((count, len(space.forced)), np.uint64)
    fewest, most = space.start, space.start
    if not space.start:
        fewest, most = space.fewest, space.most
        for row in range(count):
            for i in range(len(space.forced)):
                subsets[row, i] = word(rng) & first_bits(space.n_genes - 64 * i)
    constrain(subsets, space.n_genes, space.forced, fewest, most, rng)
    return subsets


@inline
def first_bits(count: int) -> np.uint64:
    """A word with its lowest `count` bits set, as far as it has them."""
    return ~np.uint64(0) if count >= 64 else (ONE << np.uint64(max(count, 0))) - ONE


@kernel
def keep_best(subsets: Bits, scores: Floats, best: Bits, best_score: float) -> float:
    """Copy a strictly better subset into `best`, and return the best score."""
    for row in range(len(scores)):
        if scores[row] > best_score:
            best_score = scores[row]
            copy(subsets[row], best)
    return best_score


@kernel
def mean_and_sd(scores: Floats) -> tuple[float, float]:
    total = squares = 0.0
    for score in scores:
        total += score
    mean = total / len(scores)
    for score in scores:
        squares += (score - mean) ** 2
    return mean, (squares / len(scores)) ** 0.5
