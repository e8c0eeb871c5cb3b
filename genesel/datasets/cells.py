"""An atlas of single cells, cut down to a sample in which every type and donor has its say."""

from dataclasses import replace
from typing import Any

import numpy as np

from genesel.core.cells import are_logged, are_whole, as_sparse, at_one_depth, looks_like_cells
from genesel.core.errors import InputError
from genesel.core.matrix import BLOCK_VALUES, Matrix
from genesel.core.outcome import Classes
from genesel.core.profiles import Profiles
from genesel.core.study import Study
from genesel.core.wording import amount
from genesel.kernels.arrays import Ints
from genesel.settings.cell import Method

MOST_TYPES = 500
MOST_GENES = 1000
CELLS_A_TYPE = 40  # a sample keeps this many, however many types there are
LIKE_DEPTHS = 1.15  # the ratio of two types' mean depths
CLEAR = 6.0  # standard errors by which a gene's rate in a type must differ


def as_atlas(study: Study, method: Method) -> Study:
    """If its samples are cells: marked as such, sampled, and sparse, however they were stored."""
    types = study.outcome
    if not isinstance(types, Classes) or not _are_cells(study, method):
        return study
    if (n_types := len(types.names)) > MOST_TYPES:
        raise InputError(
            f"{study.name}: the labels have {n_types:,} types of cells, and the limit is"
            f" {MOST_TYPES}. Use coarser labels, or a part of the atlas."
        )
    if (method.n_genes or 0) > MOST_GENES:
        raise InputError(f"{study.name}: a panel for cells has at most {MOST_GENES:,} genes.")
    donors = study.groups if study.cohorts is None else study.cohorts
    numbers = None if donors is None else np.unique(donors, return_inverse=True)[1]
    rows = sampled_rows(types.codes, numbers, method.most_cells)
    sample = study.described_by(rows, _sparse_rows(study.values, rows))
    if not sample.values.data.min(initial=0) >= 0:  # type: ignore[attr-defined]
        raise InputError(f"{study.name}: cells need counts, and some are missing or below 0.")
    sample = replace(sample, cells=True, scale="log" if are_logged(sample.values) else "counts")
    sample = sample.noted("The samples are single cells.")
    if len(rows) < len(types):
        sample = sample.noted(
            f"They are a sample of the {len(types):,} labelled ones: up to"
            f" {amount(types[rows].sizes.max(), 'cell')} of each type"
            f"{'' if donors is None else ', evenly from its donors'} (most_cells sets the number)."
        )
    return _without_mere_depth(sample)


def _without_mere_depth(study: Study) -> Study:
    """A cell's zeros tell its depth. Real types differ in that too, but never in it alone."""
    assert study.outcome is not None
    counts: Any = study.values
    y, totals = np.unique(study.outcome.levels, return_inverse=True)[1], counts.sum(axis=1)
    depths = np.maximum(np.bincount(y, totals) / np.bincount(y), 1)
    if depths.max() < LIKE_DEPTHS * depths.min():
        return study
    rates = Profiles.of(at_one_depth(counts, logged=not study.counts), y)
    noise = rates.variances / rates.sizes[:, None]
    common = np.average(rates.means, axis=0, weights=1 / noise)
    if ((rates.means - common) ** 2 / noise).max() > CLEAR**2 or not are_whole(counts.data):
        return study
    kept = np.repeat(depths.min() / depths[y], np.diff(counts.indptr))
    thinned = counts.copy()
    thinned.data[:] = np.random.default_rng(0).binomial(counts.data.astype(np.int64), kept)
    return replace(study, values=as_sparse(thinned)).noted(
        "The classes differ in sequencing depth and clearly in no gene, so the deeper ones were"
        " thinned to the depth of the shallowest."
    )


def sampled_rows(types: Ints, donors: Ints | None, most: int) -> Ints:
    """About so many rows, ascending. Types take turns, and so do the donors within a type."""
    if len(types) <= most:
        return np.arange(len(types))
    luck = np.random.default_rng(0).random(len(types))  # every seed sees the same study
    strata = types if donors is None else types * (donors.max() + 1) + donors
    turns = _places(types, _places(strata, luck) + luck)
    taken_by_turn = np.bincount(turns).cumsum()
    each = max(CELLS_A_TYPE, int(np.searchsorted(taken_by_turn, most, side="right")))
    return np.flatnonzero(turns < each)


def _are_cells(study: Study, method: Method) -> bool:
    return looks_like_cells(study.values) if method.cells is None else method.cells


def _sparse_rows(matrix: Matrix, rows: Ints) -> Any:
    from scipy.sparse import vstack

    n_blocks = -(-len(rows) * matrix.shape[1] // BLOCK_VALUES)
    return vstack([as_sparse(matrix[part]) for part in np.array_split(rows, n_blocks)], "csr")


def _places(parts: Ints, keys: np.ndarray) -> Ints:
    """Each row's place in its part, in the order of the keys."""
    order = np.lexsort((keys, parts))
    places = np.empty(len(parts), np.int64)
    places[order] = np.arange(len(parts)) - np.searchsorted(parts[order], parts[order])
    return places
