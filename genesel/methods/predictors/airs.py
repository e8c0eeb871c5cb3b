"""AIRS2, the artificial immune recognition system."""

from dataclasses import dataclass

import numpy as np

from genesel.core.training import Training
from genesel.kernels.arrays import Floats, Ints
from genesel.kernels.jit import kernel
from genesel.kernels.rng import STEP, State, generator, mix
from genesel.methods.predictors.contract import Fitted
from genesel.methods.predictors.scaling import Scaling, by_range, row_products
from genesel.settings.classifiers import Airs

CLONAL_RATE = 10
HYPERMUTATION_RATE = 2
RESOURCES = 150
STIMULATION_THRESHOLD = 0.9
AFFINITY_THRESHOLD_SCALAR = 0.2
MOST_ROUNDS = 50  # of competition for one row; the original has no limit

Pool = list[tuple[float, int]]


@dataclass(frozen=True)
class Memory:
    genes: Ints  # those that vary
    scaling: Scaling
    cells: Floats
    labels: Ints
    k: int
    n_classes: int

    def scores(self, X: Floats) -> Floats:
        """Each class's share of the nearest cells."""
        samples = self.scaling(X).take(self.genes, axis=1)
        distances = np.square(self.cells).sum(axis=1) - 2 * row_products(samples, self.cells.T)
        nearest = distances.argsort(axis=1, kind="stable")[:, : self.k]
        return np.eye(self.n_classes)[self.labels[nearest]].mean(axis=1)


def fit(data: Training, settings: Airs, seed: int) -> Fitted:
    scaling = by_range(data.X)
    genes = np.flatnonzero(np.isfinite(scaling.unit))
    n_rows = len(data.y)
    pair_distances = np.sqrt(scaling.squared_distances(data.X) / (len(genes) + 1))
    too_close = AFFINITY_THRESHOLD_SCALAR * pair_distances.sum() / max(n_rows * (n_rows - 1), 1)

    rng = generator(seed)
    cells = np.empty((n_rows + 1, len(genes)))
    labels = np.full(n_rows + 1, -1)  # -1 where a cell was never stored, or was replaced
    first = int(np.random.default_rng(seed).integers(n_rows))
    stored = 0
    for row in (first, *range(n_rows)):
        antigen = scaling(data.X[row])[genes]
        stored += _learn(cells, labels, stored, antigen, int(data.y[row]), too_close, rng)
    kept = labels >= 0
    return Memory(genes, scaling, cells[kept], labels[kept], settings.k, data.n_classes)


@kernel
def _learn(
    cells: Floats,
    labels: Ints,
    stored: int,
    antigen: Floats,
    label: int,
    too_close: float,
    rng: State,
) -> bool:
    """Show the memory one row. True if that put a new cell after the stored ones."""
    match, stimulation = -1, -np.inf
    for cell in range(stored):
        if labels[cell] == label:
            response = 1 - _distance(cells[cell], antigen)
            if response > stimulation:
                match, stimulation = cell, response
    if stimulation == 1:
        return False
    candidate = antigen
    if match >= 0:
        candidate = _refine(cells[match], stimulation, antigen, rng)
        if 1 - _distance(candidate, antigen) <= stimulation:
            return False
        if _distance(candidate, cells[match]) < too_close:
            labels[match] = -1
    for gene in range(len(antigen)):
        cells[stored, gene] = candidate[gene]
    labels[stored] = label
    return True


@kernel
def _refine(match: Floats, stimulation: float, antigen: Floats, rng: State) -> Floats:
    """The best descendant of a cell, after rounds of cloning and competition for resources."""
    bred = [match]
    pool = [(stimulation, 0)]  # each cell's stimulation and place in bred; the best comes first
    for _ in range(int(CLONAL_RATE * HYPERMUTATION_RATE * stimulation + 0.5)):
        _breed(bred, pool, match, stimulation, antigen, rng)
    for _ in range(MOST_ROUNDS):
        low, spread = pool[-1][0], pool[0][0] - pool[-1][0]
        if spread == 0:
            break
        resources = 0.0
        for response, _ in pool:
            resources += CLONAL_RATE * ((response - low) / spread)
        while resources > RESOURCES:
            last = CLONAL_RATE * ((pool[-1][0] - low) / spread)
            if last > resources - RESOURCES:
                break
            resources -= last
            pool.pop()
        if resources >= STIMULATION_THRESHOLD * CLONAL_RATE * len(pool):
            break
        for response, parent in pool.copy():
            rescaled = (response - low) / spread
            for _ in range(int(CLONAL_RATE * rescaled + 0.5)):
                if rescaled == 1:  # a mutation of no width, as most are with many genes
                    _enter(pool, response, parent)
                else:
                    _breed(bred, pool, bred[parent], rescaled, antigen, rng)
    return bred[pool[0][1]]


@kernel
def _breed(
    bred: list[Floats], pool: Pool, parent: Floats, stimulation: float, antigen: Floats, rng: State
) -> None:
    """Add a mutant: each gene is redrawn near the parent's, the nearer the more stimulated."""
    mutant = np.empty(len(parent))
    reach = (1 - stimulation) / 2
    counter = rng[0]  # a local, so that the loop vectorises
    for gene in range(len(parent)):
        counter += STEP
        chance = np.int64(mix(counter) >> np.uint64(11)) * 2.0**-53
        low, high = max(parent[gene] - reach, 0.0), min(parent[gene] + reach, 1.0)
        mutant[gene] = low + chance * (high - low)
    rng[0] = counter
    _enter(pool, 1 - _distance(mutant, antigen), len(bred))
    bred.append(mutant)


@kernel
def _enter(pool: Pool, stimulation: float, cell: int) -> None:
    pool.append((stimulation, cell))
    place = len(pool) - 1
    while place > 0 and pool[place - 1][0] < stimulation:
        pool[place] = pool[place - 1]
        place -= 1
    pool[place] = (stimulation, cell)


@kernel
def _distance(cell: Floats, sample: Floats) -> float:
    """Euclidean, scaled to below 1 within the unit cube."""
    total = 0.0
    for gene in range(len(cell)):
        total += (cell[gene] - sample[gene]) ** 2
    return np.sqrt(total / (len(cell) + 1))
