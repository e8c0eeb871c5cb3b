"""Mutation and statistical replication (Jirapech-Umpai & Aitken 2005, after Deutsch 2003)."""

import math

import numpy as np

from genesel.kernels.arrays import Floats, Ints
from genesel.kernels.fitness import Fitness
from genesel.kernels.jit import kernel
from genesel.kernels.rng import State, uniform
from genesel.kernels.subsets import Bits, add_random, copy, remove_random, size
from genesel.methods.searches.population import (
    LoopResult,
    Space,
    draw,
    keep_best,
    mean_and_sd,
    run_loop,
    space_of,
)
from genesel.methods.searches.problem import Found, Problem
from genesel.settings.searches import Evolutionary


def search(problem: Problem, settings: Evolutionary) -> Found:
    s = settings
    space = space_of(
        problem, s.features, min(s.min_features, s.features), max(s.max_features, s.features)
    )
    rules = s.population, s.generations, s.mutation, s.addition, s.beta, s.tolerance, s.patience
    return run_loop(_evolve, problem, space, *rules)


@kernel
def _evolve(
    fitness: Fitness,
    space: Space,
    rng: State,
    population: int,
    generations: int,
    mutation: float,
    addition: float,
    beta: float,
    tolerance: float,
    patience: int,
) -> LoopResult:
    subsets = draw(population, space, rng)
    scores = fitness.score(subsets)
    best = np.empty(subsets.shape[1], np.uint64)
    best_score = keep_best(subsets, scores, best, -np.inf)
    mutants = np.empty(subsets.shape, np.uint64)
    parents = np.empty(population, np.int64)
    history = np.empty(generations + 1)
    history[0] = mean_and_sd(scores)[0]
    evaluations, generation, settled = population, 0, 0
    while generation < generations and settled < patience:
        count = _mutate(subsets, mutants, parents, space, mutation, addition, rng)
        mutant_scores = fitness.score(mutants[:count])
        evaluations += count
        best_score = keep_best(mutants, mutant_scores, best, best_score)
        subsets, scores = _replicate(subsets, scores, parents, mutant_scores, beta, rng)
        generation += 1
        history[generation], spread = mean_and_sd(scores)
        settled = settled + 1 if spread < tolerance else 0
    return best, best_score, evaluations, history[: generation + 1]


@kernel
def _mutate(
    subsets: Bits,
    mutants: Bits,
    parents: Ints,
    space: Space,
    mutation: float,
    addition: float,
    rng: State,
) -> int:
    """Mutate subsets in place, and list those that changed. A step past a size bound is skipped."""
    count, n_forced = 0, size(space.forced)
    for row in range(len(subsets)):
        if uniform(rng) >= mutation:
            continue
        subset = subsets[row]
        held = size(subset)
        if uniform(rng) < addition:
            if held >= space.most:
                continue
            add_random(subset, space.n_genes, rng)
        else:
            if held <= space.fewest:
                continue
            remove_random(subset, space.forced, held - n_forced, rng)
        copy(subset, mutants[count])
        parents[count] = row
        count += 1
    return count


@kernel
def _replicate(
    subsets: Bits, scores: Floats, parents: Ints, mutant_scores: Floats, beta: float, rng: State
) -> tuple[Bits, Floats]:
    """Resample systematically, each subset weighted by exp(beta × its change in score)."""
    population = len(subsets)
    weights = np.zeros(population)
    for i in range(len(mutant_scores)):
        weights[parents[i]] = mutant_scores[i] - scores[parents[i]]
        scores[parents[i]] = mutant_scores[i]
    largest, total = -np.inf, 0.0
    for change in weights:
        largest = max(largest, change)
    for row in range(population):
        total += math.exp(beta * (weights[row] - largest))
        weights[row] = total
    offspring, offspring_scores = np.empty(subsets.shape, np.uint64), np.empty(population)
    offset, spacing, parent = uniform(rng), total / population, 0
    for row in range(population):
        while parent < population - 1 and weights[parent] <= (row + offset) * spacing:
            parent += 1
        for i in range(subsets.shape[1]):
            offspring[row, i] = subsets[parent, i]
        offspring_scores[row] = scores[parent]
    return offspring, offspring_scores
