"""The vote, and predictions for new samples."""

from dataclasses import dataclass

import numpy as np

from genesel.core.training import Training
from genesel.kernels.arrays import Floats, Ints
from genesel.kernels.jit import inline, kernel
from genesel.settings.classifiers import Knn

_TIE_WEIGHT = 1e-6  # makes the winner of a tied vote the most probable class


@dataclass(frozen=True)
class Neighbours:
    data: Training
    k: int

    def scores(self, X: Floats) -> Floats:
        data = self.data
        by_gene = np.ascontiguousarray(data.X.T)
        return _vote_shares(by_gene, data.y, data.n_classes, min(self.k, len(data.y)), X)


def fit(data: Training, settings: Knn, seed: int) -> Neighbours:
    return Neighbours(data, settings.k)


@inline
def vote(classes: Ints, n_voters: int, votes: Ints) -> int:
    """The winner among the neighbours' classes, nearest first; a tie goes to the nearest."""
    for c in range(len(votes)):
        votes[c] = 0
    for i in range(n_voters):
        votes[classes[i]] += 1
    winner = -1
    for i in range(n_voters):
        if winner < 0 or votes[classes[i]] > votes[winner]:
            winner = classes[i]
    return winner


@inline
def vote_of_nearest(distances: Floats, y: Ints, classes: Ints, votes: Ints) -> int:
    """The vote of as many rows as `classes` has room for. An infinite distance bars a row."""
    n_voters = 0
    while n_voters < len(classes):
        nearest, least = -1, np.inf
        for row in range(len(distances)):
            if distances[row] < least:
                nearest, least = row, distances[row]
        if nearest < 0:
            break
        classes[n_voters], distances[nearest] = y[nearest], np.inf
        n_voters += 1
    return vote(classes, n_voters, votes)


@kernel
def _vote_shares(by_gene: Floats, y: Ints, n_classes: int, k: int, X: Floats) -> Floats:
    shares = np.empty((len(X), n_classes))
    distances = np.empty(len(y))
    classes = np.empty(k, np.int64)
    votes = np.empty(n_classes, np.int64)
    for sample in range(len(X)):
        for row in range(len(y)):
            distances[row] = 0.0
        for gene in range(len(by_gene)):
            value = X[sample, gene]
            for row in range(len(y)):
                distances[row] += (by_gene[gene, row] - value) ** 2
        winner = vote_of_nearest(distances, y, classes, votes)
        for c in range(n_classes):
            shares[sample, c] = (votes[c] + _TIE_WEIGHT * (c == winner)) / (k + _TIE_WEIGHT)
    return shares
