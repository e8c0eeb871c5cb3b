"""The greedy path for cells: each step takes the gene that leaves the types least confused."""

import numpy as np

from genesel.core.profiles import Profiles
from genesel.kernels.arrays import Floats, Ints
from genesel.kernels.jit import kernel
from genesel.methods.searches.forward.cells.rivals import rivals_of

# Two types at squared distance D are confused about as (1 + D / SOFTNESS) ** -4. Dropouts and
# doublets make this tail heavier than a normal one.
SOFTNESS = 12.0
DOUBT = 20  # the number of cells at which a correlation is half believed
BELIEF = 0.9  # and never more than this, since each pair of types has correlations of its own
WITNESSES = 4000  # cells that show how genes vary together within types
_FACTORS = 64  # of a product, which more could make overflow


def parting_path(
    logs: Floats, y: Ints, profiles: Profiles, forced: Ints, length: int, marked_by: int
) -> tuple[Ints, int]:
    """The forced columns and then the best ones, and the size that marks every type.

    By `marked_by` genes each type that has a marker is given one, if there is room for all.
    Distances are Mahalanobis distances: each step takes the new gene's part out of all the others,
    as a Cholesky factorisation does.
    """
    correlations, rivals = correlations_within(logs, y, profiles), rivals_of(profiles)
    gaps = np.array([profiles.gaps(*pair) for pair in enumerate(rivals.types)], np.float32)
    distances, gained = np.zeros((2, *rivals.types.shape), np.float32)
    unexplained, loading = np.ones(logs.shape[1]), np.zeros(logs.shape[1], np.float32)
    loadings, genes = np.empty((length, logs.shape[1]), np.float32), np.empty(length, np.int64)
    markers = profiles.marking() > 0
    unmarked, all_marked = markers.any(axis=1), 1
    for step in range(length):
        stretch = (1 / (SOFTNESS * unexplained)).astype(np.float32)
        products = np.zeros((len(gaps) // _FACTORS + 1, logs.shape[1]))
        _confuse(products, gaps, gained, loading, distances, stretch, rivals.weights)
        costs = np.log1p(products).sum(axis=0)
        costs[genes[:step]] = np.inf
        if unmarked.any() and unmarked.sum() == marked_by - step:
            costs[~markers[unmarked].any(axis=0)] = np.inf
        gene = genes[step] = forced[step] if step < len(forced) else costs.argmin()
        if (markers[:, gene] & unmarked).any():
            unmarked, all_marked = unmarked & ~markers[:, gene], step + 1

        novelty = np.sqrt(unexplained[gene])
        loadings[step] = (correlations[gene] - loadings[:step, gene] @ loadings[:step]) / novelty
        loading, gained = loadings[step], gaps[:, :, gene] / np.float32(novelty)
        distances += gained**2
        unexplained = np.maximum(unexplained - loading**2, 1e-3)
    return genes, all_marked


def correlations_within(logs: Floats, y: Ints, profiles: Profiles) -> Floats:
    """Within types, which count alike."""
    each = max(2, WITNESSES // len(profiles.types))
    parts, weight = [], 0.0
    for place, code in enumerate(profiles.types):
        rows = np.flatnonzero(y == code)
        rows = rows[:: -(-len(rows) // each)]
        spread = np.sqrt(profiles.variances[place] * len(rows))
        parts.append(((logs[rows] - profiles.means[place]) / spread).astype(np.float32))
        weight += 1 / len(rows)
    residuals, n_cells = np.vstack(parts), len(parts) ** 2 / weight
    residuals /= np.linalg.norm(residuals, axis=0) + 1e-9
    found = residuals.T @ residuals * (BELIEF * n_cells / (n_cells + DOUBT))
    np.fill_diagonal(found, 1)
    return found


@kernel
def _confuse(
    products: Floats,
    gaps: np.ndarray,
    gained: np.ndarray,
    loading: np.ndarray,
    distances: np.ndarray,
    stretch: np.ndarray,
    weights: Floats,
) -> None:
    """Take the last gene out of the gaps, and sum each type's confusion with each next gene.

    `products` are of 1 + these sums, less 1: a log for each type would take longer than the rest.
    The sums are float32, which doubles the speed.
    """
    one, total = np.float32(1), np.empty(len(loading), np.float32)
    for place in range(len(gaps)):
        for gene in range(len(total)):
            total[gene] = 0
        for rival in range(len(weights)):
            row, last, weight = gaps[place, rival], gained[place, rival], np.float32(weights[rival])
            apart = one + distances[place, rival] / np.float32(SOFTNESS)
            for gene in range(len(total)):
                gap = row[gene] - last * loading[gene]
                row[gene] = gap
                near = one / (apart + gap * gap * stretch[gene])
                total[gene] += weight * (near * near) * (near * near)
        product = products[place // _FACTORS]
        for gene in range(len(total)):
            product[gene] += (1 + product[gene]) * total[gene]
