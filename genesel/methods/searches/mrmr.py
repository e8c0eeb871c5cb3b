"""Minimum redundancy, maximum relevance, as the quotient of Ding & Peng (2005)."""

import numpy as np

from genesel.kernels.arrays import Floats, Ints
from genesel.methods.rankings.filters import gene_scores
from genesel.methods.searches.peers import choose_with
from genesel.methods.searches.problem import Found, Problem
from genesel.settings.searches import Mrmr

_LEAST_CORRELATION = 0.001


def search(problem: Problem, settings: Mrmr) -> Found:
    return choose_with(mrmr, problem, settings)


def mrmr(X: Floats, y: Ints, size: int) -> Ints:
    relevance = gene_scores(X, y, "f_test")
    order = [relevance.argmax()]
    redundancy = np.zeros(X.shape[1])
    while len(order) < size:
        redundancy += np.abs(X[:, order[-1]] @ X / len(X)).clip(_LEAST_CORRELATION)
        merit = relevance / redundancy
        merit[order] = -1
        order.append(merit.argmax())
    return np.array(order)
