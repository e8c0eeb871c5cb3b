"""How far apart genes set each pair of classes, and the greedy path that widens every gap."""

import numpy as np

from genesel.core.balance import class_weights
from genesel.core.matrix import evenly
from genesel.kernels.arrays import Floats, Ints
from genesel.kernels.jit import inline, kernel
from genesel.methods.searches.forward.sums import class_means
from genesel.methods.searches.forward.walker import Path

VARIANCE_FLOOR = 0.05  # added to the variance within classes, of a total of 1
SOFTNESS = 6.0  # two classes at squared distance D are confused about as exp(-D / SOFTNESS)
DOUBT = 500  # the number of samples at which a weak correlation is half believed
SCEPTICISM = 0.5  # per class: the squared z-score at which a class mean is half believed
MOST_SCEPTICISM = 25.0
REDUNDANCY = 0.7  # the correlation credited to a gene and its copy, however few the samples
MOST_PAIRS = 500  # that one step weighs
MOST_ROWS = 4000  # that correlations are measured on


def greedy_path(scores: Floats, y: Ints, shares: Floats, n_forced: int, length: int) -> Path:
    """Take the first `n_forced` genes, then always the one that leaves the least confusion.

    `shares` are the rows' worth in independent samples, and 0 on those held out. `scores` have a
    row for each gene, of variance 1 when the classes count alike.

    Distances are Mahalanobis distances under shrunk correlations. Each step takes the new gene's
    part out of all the others, as a Cholesky factorisation does.
    """
    sizes, means = np.bincount(y, shares).astype(float), class_means(scores, y, shares)
    residuals, belief = _residuals(scores, means, y, shares)
    sizes, means = sizes[sizes > 0], means[sizes > 0]
    within = np.maximum(1 - means.var(axis=0), 0)
    own = np.einsum("gr,gr->g", residuals, residuals)  # less than `within`, where some is borrowed
    residuals /= np.sqrt(np.maximum(own, len(sizes) * within))[:, None] + 1e-6
    spread = np.sqrt(within + VARIANCE_FLOOR)
    centres = _trusted(means / spread, sizes)

    pairs = np.array(np.triu_indices(len(centres), 1))
    distances, unexplained = np.zeros(pairs.shape[1]), np.ones(len(scores))
    genes, loadings = np.arange(length), np.empty((length, len(scores)))
    novelties = np.empty(length)
    for step in range(length):
        if step >= n_forced:
            confusion = _confusion_left(centres, unexplained, pairs, distances)
            confusion[genes[:step]] = np.inf
            genes[step] = confusion.argmin()
        gene = genes[step]
        novelties[step] = np.sqrt(unexplained[gene])
        known = loadings[:step, gene] @ loadings[:step]
        correlations = residuals @ residuals[gene]
        _take(
            loadings[step],
            gene,
            correlations,
            belief,
            known,
            centres,
            unexplained,
            pairs,
            distances,
        )

    factor = np.tril(loadings[:, genes].T, -1) + np.diag(novelties)
    axes = np.linalg.inv(factor) / spread[genes] @ scores[genes]
    return Path(genes, axes, sum(len(scores) - step for step in range(n_forced, length)))


def _residuals(scores: Floats, means: Floats, y: Ints, shares: Floats) -> tuple[Floats, float]:
    """Rows whose products are covariances, summed over the classes, and the belief in them."""
    rows = np.flatnonzero(shares)
    if len(rows) > MOST_ROWS:
        rows = rows[np.argsort(y[rows], kind="stable")[evenly(len(rows), MOST_ROWS)]]
    residuals = scores.take(rows, axis=1)
    residuals -= means.T.take(y[rows], axis=1)
    residuals *= np.sqrt(class_weights(y[rows], shares[rows]))
    n_samples = min(shares.sum(), len(rows))
    return residuals, n_samples / (n_samples + DOUBT)


def _trusted(means: Floats, sizes: Floats) -> Floats:
    """Class means, each drawn towards 0 unless it lies many standard errors away.

    Among many small classes, chance offsets in all of them would outweigh a marker of one.
    """
    evidence = means**2 * sizes[:, None]
    return means * evidence / (evidence + min(SCEPTICISM * len(means), MOST_SCEPTICISM))


@kernel
def _confusion_left(centres: Floats, unexplained: Floats, pairs: Ints, distances: Floats) -> Floats:
    """For each gene, the confusion over all pairs of classes if it were added, up to a factor.

    Too many pairs are drawn at even steps of their summed confusion, and each stands for its steps.
    """
    closest = np.inf
    for distance in distances:
        closest = min(closest, distance)
    urgencies, total = np.zeros(len(distances)), 0.0
    for pair in range(len(distances)):
        urgencies[pair] = _decay((distances[pair] - closest) / SOFTNESS)
    for urgency in urgencies:
        total += urgency
    factors, confusion = np.zeros(len(unexplained)), np.zeros(len(unexplained))
    for gene in range(len(factors)):
        factors[gene] = 1 / (SOFTNESS * max(unexplained[gene], 1e-9))

    passed = 0.5
    for pair in range(len(distances)):
        weight = urgencies[pair]
        if len(distances) > MOST_PAIRS:
            passed += weight * MOST_PAIRS / total
            weight = np.floor(passed)
            passed -= weight
        if weight > 0:
            first, second = centres[pairs[0, pair]], centres[pairs[1, pair]]
            for gene in range(len(confusion)):
                gap = first[gene] - second[gene]
                confusion[gene] += weight * _decay(gap * gap * factors[gene])
    return confusion


@inline
def _decay(x: float) -> float:
    """exp(-x), to 0.3% up to 10, from products alone: these run many at a time."""
    small = min(x, 200.0) / 256
    result = 1 - small + small * small / 2
    for _ in range(8):
        result *= result
    return result


@kernel
def _take(
    loadings: Floats,
    taken: int,
    correlations: Floats,
    belief: float,
    known: Floats,
    centres: Floats,
    unexplained: Floats,
    pairs: Ints,
    distances: Floats,
) -> None:
    """Add what a gene gains to the distances, and take its part out of all genes.

    `known` is the part of its correlations that the genes before it account for.
    """
    scale = 1 / np.sqrt(unexplained[taken])
    for pair in range(len(distances)):
        gap = centres[pairs[0, pair], taken] - centres[pairs[1, pair], taken]
        distances[pair] += (gap * scale) ** 2
    for gene in range(len(loadings)):
        # Cubing silences chance correlations, keeps strong ones, and leaves a valid matrix.
        r = correlations[gene]
        loadings[gene] = (r * (belief + (1 - belief) * REDUNDANCY * r * r) - known[gene]) * scale
        unexplained[gene] -= loadings[gene] ** 2
    for label in range(len(centres)):
        centre, gained = centres[label], centres[label, taken] * scale
        for gene in range(len(centre)):
            centre[gene] -= gained * loadings[gene]
