"""A genetic algorithm: roulette selection, one-point crossover, bit mutation and one elite."""

import math

import numpy as np

from genesel.kernels.arrays import Floats, Ints
from genesel.kernels.fitness import Fitness
from genesel.kernels.jit import inline, kernel
from genesel.kernels.rng import State, below, uniform
from genesel.kernels.subsets import Bits, constrain, copy, flip
from genesel.methods.searches.population import (
    LoopResult,
    Space,
    draw,
    first_bits,
    keep_best,
    mean_and_sd,
    run_loop,
    space_of,
)
from genesel.methods.searches.problem import Found, Problem
from genesel.settings.searches import Genetic


def search(problem: Problem, settings: Genetic) -> Found:
    s = settings
    space = space_of(problem, s.features)
    return run_loop(_evolve, problem, space, s.population, s.generations, s.crossover, s.mutation)


@kernel
def _evolve(
    fitness: Fitness,
    space: Space,
    rng: State,
    population: int,
    generations: int,
    crossover: float,
    mutation: float,
) -> LoopResult:
    subsets = draw(population, space, rng)
    scores = fitness.score(subsets)
    best = np.empty(subsets.shape[1], np.uint64)
    best_score = keep_best(subsets, scores, best, -np.inf)
    history = np.empty(generations + 1)
    history[0] = mean_and_sd(scores)[0]
    evaluations = population
    for generation in range(1, generations + 1):
        children, parents = _breed(subsets, scores, space, crossover, mutation, rng)
        changed, rows = _changed(children, subsets, parents)
        new_scores = fitness.score(changed)
        evaluations += len(rows)
        scores = _inherit(scores, parents, rows, new_scores)
        subsets = children
        for i in range(len(best)):
            subsets[0, i] = best[i]
        scores[0] = best_score
        best_score = keep_best(changed, new_scores, best, best_score)
        history[generation] = mean_and_sd(scores)[0]
    return best, best_score, evaluations, history


@kernel
def _breed(
    subsets: Bits, scores: Floats, space: Space, crossover: float, mutation: float, rng: State
) -> tuple[Bits, Ints]:
    """Children and the parent of each. The first is left unchanged, as the elite's place."""
    population, n_genes = len(subsets), space.n_genes
    wheel, total = np.empty(population), 0.0
    children, parents = np.empty(subsets.shape, np.uint64), np.empty(population, np.int64)
    for row in range(population):
        total += scores[row]
        wheel[row] = total
    for row in range(population):
        parents[row] = _spin(wheel, rng)
        copy(subsets[parents[row]], children[row])
    for row in range(1, population - 1, 2):
        if uniform(rng) < crossover:
            point = 1 + below(rng, n_genes - 1)
            for i in range(subsets.shape[1]):
                swapped = (children[row, i] ^ children[row + 1, i]) & first_bits(point - 64 * i)
                children[row, i] ^= swapped
                children[row + 1, i] ^= swapped
    if mutation > 0:
        for row in range(1, population):
            gene = _bits_to_skip(mutation, n_genes, rng)
            while gene < n_genes:
                flip(children[row], gene)
                gene += 1 + _bits_to_skip(mutation, n_genes, rng)
    constrain(children, n_genes, space.forced, space.fewest, space.most, rng)
    return children, parents


@inline
def _spin(wheel: Floats, rng: State) -> int:
    if wheel[-1] <= 0:
        return below(rng, len(wheel))
    stop, low, high = uniform(rng) * wheel[-1], 0, len(wheel) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if wheel[middle] <= stop else (low, middle)
    return low


@inline
def _bits_to_skip(mutation: float, most: int, rng: State) -> int:
    """The geometric gap to the next flip, which saves a draw for every bit."""
    return int(min(math.log1p(-uniform(rng)) / math.log1p(-mutation), most))


@kernel
def _changed(children: Bits, subsets: Bits, parents: Ints) -> tuple[Bits, Ints]:
    changed, rows = np.empty(children.shape, np.uint64), np.empty(len(children), np.int64)
    count = 0
    for row in range(len(children)):
        differs = False
        for i in range(children.shape[1]):
            changed[count, i] = children[row, i]
            differs |= children[row, i] != subsets[parents[row], i]
        rows[count] = row
        count += differs
    return changed[:count], rows[:count]


@kernel
def _inherit(scores: Floats, parents: Ints, rows: Ints, new_scores: Floats) -> Floats:
    inherited = np.empty(len(parents))
    for row in range(len(parents)):
        inherited[row] = scores[parents[row]]
    for i in range(len(rows)):
        inherited[rows[i]] = new_scores[i]
    return inherited
