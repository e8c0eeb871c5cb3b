"""How far apart genes set each pair of classes, and the greedy path that widens every gap."""

import numpy as np

from genesel.core.balance import sample_shares
from genesel.core.training import Training
from genesel.kernels.arrays import Floats, Ints
from genesel.methods.searches.forward.walker import Path

VARIANCE_FLOOR = 0.05  # added to the variance within classes, of a total of 1
SOFTNESS = 6.0  # two classes at squared distance D are confused about as exp(-D / SOFTNESS)
DOUBT = 500  # the number of samples at which a weak correlation is half believed
SCEPTICISM = 0.5  # per class: the squared z-score at which a class mean is half believed
REDUNDANCY = 0.7  # the correlation credited to a gene and its copy, however few the samples


def averaging(y: Ints, weights: Floats) -> Floats:
    """The matrix that turns samples into class means, for the classes that have weight."""
    members = (np.unique(y[weights > 0])[:, None] == y) * weights
    return members / members.sum(axis=1, keepdims=True)


def greedy_path(
    scores: Floats, data: Training, weights: Floats, n_forced: int, length: int
) -> Path:
    """Take the first `n_forced` genes, then always the one that leaves the least confusion.

    `scores` are normal scores under these weights, a row for each gene.

    Distances are Mahalanobis distances under shrunk correlations. Each step takes the new gene's
    part out of all the others, as a Cholesky factorisation does.
    """
    y, seen = data.y, weights > 0
    average = averaging(y, weights)
    sizes = (average[:, seen] > 0) @ sample_shares(y[seen], data.groups[seen])
    means = average @ scores.T
    spread = np.sqrt(1 - means.var(axis=0) + VARIANCE_FLOOR)
    residuals = (scores - means.T @ (average > 0)) * np.sqrt(weights)
    residuals /= np.sqrt((residuals**2).sum(axis=1, keepdims=True)) + 1e-9
    belief = weights.sum() / (weights.sum() + DOUBT)

    first, second = np.triu_indices(len(means), 1)
    centres = _trusted(means / spread, sizes)
    gaps = centres[first] - centres[second]  # pairs of classes by genes
    unexplained = np.ones(len(scores))
    distances = np.zeros(len(gaps))
    genes = np.empty(length, np.int64)
    loadings = np.empty((length, len(scores)))
    axes = np.empty((length, len(y)))
    for step in range(length):
        gene = step
        if step >= n_forced:
            urgency = np.exp((distances.min(initial=np.inf) - distances) / SOFTNESS)
            confusion = urgency @ np.exp(gaps**2 / (-SOFTNESS * unexplained))
            confusion[genes[:step]] = np.inf
            gene = int(confusion.argmin())
        genes[step] = gene
        earlier, novelty = loadings[:step, gene], np.sqrt(unexplained[gene])
        correlations = _shrunk(residuals @ residuals[gene], belief)
        loadings[step] = (correlations - earlier @ loadings[:step]) / novelty
        axes[step] = (scores[gene] / spread[gene] - earlier @ axes[:step]) / novelty
        gained = gaps[:, gene] / novelty
        distances += gained**2
        gaps -= gained[:, None] * loadings[step]
        unexplained -= loadings[step] ** 2
    return Path(genes, axes, sum(len(scores) - step for step in range(n_forced, length)))


def _trusted(means: Floats, sizes: Floats) -> Floats:
    """Class means, each drawn towards 0 unless it lies many standard errors away.

    Among many small classes, chance offsets in all of them would outweigh a marker of one.
    """
    evidence = means**2 * sizes[:, None]
    return means * evidence / (evidence + SCEPTICISM * len(means))


def _shrunk(correlations: Floats, belief: float) -> Floats:
    """Cubing silences chance correlations, keeps strong ones, and leaves a valid matrix."""
    return correlations * (belief + (1 - belief) * REDUNDANCY * correlations**2)
