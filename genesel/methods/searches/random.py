"""The control: the best of many random subsets."""

import numpy as np

from genesel.kernels.fitness import Fitness
from genesel.kernels.jit import kernel
from genesel.kernels.rng import State
from genesel.methods import registry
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
from genesel.methods.searches.pso import default_population
from genesel.settings.searches import Random


def search(problem: Problem, settings: Random) -> Found:
    model = settings.like or settings
    per_round = model.population or default_population(len(problem.ranked))
    if settings.like:
        budget = registry.search(problem, settings.like).evaluations
    else:
        budget = per_round * (settings.generations + 1)
    return run_loop(_sample, problem, space_of(problem, model.features), per_round, budget)


@kernel
def _sample(fitness: Fitness, space: Space, rng: State, per_round: int, budget: int) -> LoopResult:
    best, best_score = np.empty(len(space.forced), np.uint64), -np.inf
    history = np.empty(-(-budget // per_round))
    for i in range(len(history)):
        subsets = draw(min(per_round, budget - i * per_round), space, rng)
        scores = fitness.score(subsets)
        best_score = keep_best(subsets, scores, best, best_score)
        history[i] = mean_and_sd(scores)[0]
    return best, best_score, budget, history
