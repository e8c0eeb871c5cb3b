"""What the selectors in common use share: standardised genes in, the best few out."""

from collections.abc import Callable

import numpy as np

from genesel.core.numbering import renumbered
from genesel.kernels.arrays import Floats, Ints
from genesel.methods.searches.problem import Found, Problem
from genesel.settings.searches import Peer

Chooser = Callable[[Floats, Ints, int], Ints]  # from values, classes and a size; best first


def choose_with(chooser: Chooser, problem: Problem, settings: Peer) -> Found:
    forced, free = np.split(problem.ranked, [problem.n_forced])
    room = max((problem.n_genes or settings.default_size) - len(forced), 0)
    varying = np.sort(free[np.ptp(problem.data.X, axis=0)[free] > 0])
    y = renumbered(problem.data.y)
    if room and len(varying) and y.any():
        X = problem.data.X[:, varying]
        X -= X.mean(axis=0)
        X /= X.std(axis=0)
        free = varying[chooser(X, y, min(room, len(varying)))]
    path = np.concatenate([forced, free[:room]])
    return Found(np.sort(path), evaluations=0, path=path)


def largest(merits: Floats, size: int) -> Ints:
    return np.argsort(-merits, kind="stable")[:size]
