"""An atlas of single cells, cut down to a sample in which every type and donor has its say."""

from dataclasses import replace
from typing import Any

import numpy as np

from genesel.core.cells import are_logged, are_whole, as_sparse, at_one_depth, looks_like_cells
from genesel.core.errors import InputError
from genesel.core.matrix import BLOCK_VALUES, Matrix
from genesel.core.numbering import renumbered
from genesel.core.outcome import Classes
from genesel.core.profiles import Profiles
from genesel.core.study import Study
from genesel.core.wording import amount
from genesel.kernels.arrays import Floats, Ints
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
    numbers = np.zeros(len(types), np.int64) if donors is None else renumbered(donors)
    most = method.most_cells
    taken = [side[sampled_rows(types.codes[side], numbers[side], most)] for side in _sides(study)]
    rows = np.sort(np.concatenate(taken))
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


def _sides(study: Study) -> list[Ints]:
    """The rows of each part of the study's own split: test cells have no say in the others."""
    split = np.zeros(len(study.samples)) if study.split is None else study.split
    return [np.flatnonzero(split == side) for side in np.unique(split)]


def _without_mere_depth(study: Study) -> Study:
    assert study.outcome is not None
    counts: Any = study.values
    thinned = None
    for side in _sides(study):
        own = counts if len(side) == counts.shape[0] else counts[side]
        kept = _shares_to_keep(own, renumbered(study.outcome.levels[side]), not study.counts)
        if kept is not None:
            thinned = counts.copy() if thinned is None else thinned
            stored = np.isin(np.arange(counts.shape[0]), side).repeat(np.diff(counts.indptr))
            reads, chances = own.data.astype(np.int64), kept.repeat(np.diff(own.indptr))
            thinned.data[stored] = np.random.default_rng(0).binomial(reads, chances)
    if thinned is None:
        return study
    return replace(study, values=as_sparse(thinned)).noted(
        "The classes differ in sequencing depth and clearly in no gene, so the deeper ones were"
        " thinned to the depth of the shallowest."
    )


def _shares_to_keep(counts: Any, y: Ints, logged: bool) -> Floats | None:
    """A cell's zeros tell its depth. Real types differ in that too, but never in it alone."""
    depths = np.maximum(np.bincount(y, counts.sum(axis=1)) / np.bincount(y), 1)
    if depths.max() < LIKE_DEPTHS * depths.min():
        return None
    rates = Profiles.of(at_one_depth(counts, logged), y)
    noise = rates.variances / rates.sizes[:, None]
    common = np.average(rates.means, axis=0, weights=1 / noise)
    if ((rates.means - common) ** 2 / noise).max() > CLEAR**2 or not are_whole(counts.data):
        return None
    return depths.min() / depths[y]


def sampled_rows(types: Ints, donors: Ints, most: int) -> Ints:
    """About so many rows, ascending. Types take turns, and so do the donors within a type."""
    if len(types) <= most:
        return np.arange(len(types))
    luck = np.random.default_rng(0).random(len(types))  # every seed sees the same study
    strata = types * (donors.max() + 1) + donors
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
