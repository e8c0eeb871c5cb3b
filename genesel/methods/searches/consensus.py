"""The genes that several runs of another search choose most often."""

import numpy as np

from genesel.core.seeds import seed_for
from genesel.methods import registry
from genesel.methods.searches.problem import Found, Problem
from genesel.settings.searches import Consensus


def search(problem: Problem, settings: Consensus) -> Found:
    counts = np.zeros(len(problem.ranked), np.int64)
    evaluations = 0
    for run in range(settings.runs):
        inner = problem._replace(n_genes=None, seed=seed_for(problem.seed, "run", run))
        found = registry.search(inner, settings.of)
        counts[found.genes] += 1
        evaluations += found.evaluations
    # The ranking breaks ties. It starts with the forced genes, which every run holds.
    by_count = problem.ranked[np.argsort(-counts[problem.ranked], kind="stable")]
    above_chance = np.count_nonzero(counts > counts.mean()) or len(counts)
    size = min(problem.n_genes or above_chance, np.count_nonzero(counts))
    return Found(np.sort(by_count[:size]), evaluations)
