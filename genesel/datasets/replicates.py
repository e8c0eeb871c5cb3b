"""Samples that are one sample measured again, told by their values alone."""

import hashlib
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from genesel.core.cells import as_sparse
from genesel.core.matrix import Matrix, dense, evenly, means, row_blocks
from genesel.core.numbering import by_first_row
from genesel.core.scales import is_linear
from genesel.kernels.arrays import Floats, Ints

MOST_REPLICATES = 24  # of one sample
NEAR = 0.15  # replicates' squared distance, as a share of that to the nearest other sample
LONE = 3.0  # or a third of it, if the gap is this many times the range of the next half of all
FEWEST_GENES = 20  # among fewer, distinct samples come close by chance
_GENES = 1500
_BLOCK = 1500  # samples that are all compared with each other


def near_identical(matrix: Matrix, levels: Ints, cohorts: Ints | None) -> Ints:
    """A number for each sample, which its replicates share."""
    numbers = np.arange(len(levels))
    profiles = _profiles(matrix, cohorts)
    if profiles.shape[1] < FEWEST_GENES:
        return numbers
    level_sizes = np.bincount(levels)
    for rows in _neighbourhoods(profiles):
        near = np.arange(len(numbers))
        for cluster in _clusters(profiles[rows], len(numbers)):
            members = rows[cluster]
            # A whole class that stands apart is a strong signal, not a repeated measurement.
            counts = np.bincount(levels[members], minlength=len(level_sizes))
            if not (counts == level_sizes)[counts > 0].all():
                near[members] = members[0]
        numbers = components(numbers, near)
    return numbers


def components(first: Ints, second: Ints) -> Ints:
    """Number the rows from 0, so that those which share either number, even by a chain, agree."""
    joined = np.arange(len(first))
    while True:
        before = joined
        for numbers in (first, second):
            least = np.full(numbers.max() + 1, len(joined))
            np.minimum.at(least, numbers, joined)
            joined = least[numbers]
        joined = joined[joined]
        if (joined == before).all():
            return by_first_row(joined)


def identical(matrix: Matrix) -> Ints:
    rows = (row for block in row_blocks(matrix) for row in _as_bytes(matrix[block]))
    number_of: dict[bytes, int] = {}
    return np.array(
        [number_of.setdefault(hashlib.sha1(row).digest(), len(number_of)) for row in rows]
    )


def _as_bytes(block: Any) -> Iterator[Any]:
    if isinstance(block, np.ndarray):
        return (row + 0.0 for row in block)  # which makes -0 and 0 the same
    block = as_sparse(block)
    entries = np.column_stack([block.indices, block.data])
    return (entries[start:stop].tobytes() for start, stop in pairwise(block.indptr))


def _profiles(matrix: Matrix, cohorts: Ints | None) -> Floats:
    """Samples by some well-measured genes, free of scale, depth and cohort, as unit rows."""
    columns = evenly(matrix.shape[1], min(_GENES, max(200, 2**24 // matrix.shape[0])))
    X = np.vstack([dense(matrix[block], columns) for block in row_blocks(matrix)])
    gaps = np.isnan(X)
    whole = ~gaps.any(axis=0)
    X = X[:, whole] if whole.mean() > 0.5 else np.where(gaps, means(X), X)
    X = X[:, (X.min(axis=0, initial=np.inf) == X).mean(axis=0) <= 0.5]
    if X.shape[1] < FEWEST_GENES:
        return X
    for rows in [slice(None)] if cohorts is None else [cohorts == c for c in np.unique(cohorts)]:
        own = X[rows]
        if is_linear(own[evenly(len(own), 50)]):
            own = own.clip(0) / (np.sqrt(own.clip(0)).mean(axis=1, keepdims=True) ** 2 + 1e-300)
            own = np.log(own + np.quantile(own[own > 0], 0.2))
        own = own - own.mean(axis=1, keepdims=True)
        X[rows] = own - own.mean(axis=0) if len(own) > 3 else own
    X -= X.mean(axis=0)
    X /= np.maximum(X.std(axis=0), np.median(X.std(axis=0)) + 1e-300)  # no gene may dominate
    return X.astype(np.float32)


def _neighbourhoods(profiles: Floats) -> Iterator[Ints]:
    """All rows or, to keep the work linear, thrice the rows on one side of random planes."""
    rng = np.random.default_rng(0)
    waiting = [np.arange(len(profiles))] * (1 if len(profiles) <= _BLOCK else 3)
    while waiting:
        rows = waiting.pop()
        if len(rows) <= _BLOCK:
            yield rows
        else:
            heights = profiles[rows] @ rng.standard_normal((profiles.shape[1],), np.float32)
            waiting += np.array_split(rows[np.argsort(heights)], 2)


def _clusters(profiles: Floats, n_samples: int) -> Iterator[Ints]:
    """Sets of rows that are all far nearer to each other than any of them is to another row."""
    n, n_genes = profiles.shape
    most = min(MOST_REPLICATES, n // 2)
    if most < 2:
        return
    norms = np.einsum("ij,ij->i", profiles, profiles)
    distances = (norms[:, None] + norms - 2 * (profiles @ profiles.T)).clip(0)
    np.fill_diagonal(distances, -1)
    ordered = np.sort(distances, axis=1)
    inside, outside = ordered[:, 1:most], ordered[:, 2 : most + 1]  # for sets of 2 to `most`
    by_chance = (1e-4 / n_samples) ** (4 / n_genes)
    apart = inside < min(NEAR, by_chance) * outside
    if n >= 20:
        crowd = ordered[:, np.minimum(np.arange(2, most + 1) + n // 2, n - 1)] - outside
        apart |= (3 * inside < outside) & (outside - inside > LONE * crowd)
    sizes = np.where(apart.any(axis=1), most - apart[:, ::-1].argmax(axis=1), 1)
    for row in np.flatnonzero(sizes > 1):
        members = np.flatnonzero(distances[row] <= ordered[row, sizes[row] - 1])
        if (
            members[0] == row
            and len(members) == sizes[row]
            and apart[members, sizes[row] - 2].all()
        ):
            yield members
