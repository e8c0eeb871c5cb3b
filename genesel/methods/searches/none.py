"""No search: the top of the ranking."""

import numpy as np

from genesel.methods.searches.problem import Found, Problem
from genesel.settings.searches import NoSearch


def search(problem: Problem, settings: NoSearch) -> Found:
    return Found(np.sort(problem.ranked[: problem.n_genes]), evaluations=0)
