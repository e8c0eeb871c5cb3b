"""Training rows from several cohorts, each on a scale of its own, made into one table."""

from typing import Any, NamedTuple

import numpy as np

from genesel.core.design import Design
from genesel.core.matrix import dense, evenly, glimpse, has_gaps, means
from genesel.core.numbering import renumbered
from genesel.core.scales import Scale, holds_counts, is_linear, judged_scale
from genesel.kernels.arrays import Floats, Ints
from genesel.methods.preprocessing.counts import PerMillion
from genesel.methods.preprocessing.depth import DIM, margins_over_depth, reads_behind
from genesel.methods.preprocessing.levelling import (
    ANCHORS,
    FEWEST_ANCHORS,
    LogsWhereLinear,
    WithinSample,
    anchors_among,
)
from genesel.methods.preprocessing.offsets import Cohorts, averaging
from genesel.methods.preprocessing.steps import Step

_ALIKE = 0.3  # of a gene's SD, by which the quantiles of cohorts on one scale may differ
_CLEAR_COUNT = 50  # reads, from which counting adds little noise
_FAINT_ANCHOR = 15  # reads in a shallow sample. A marker must lie well above, where scores end
_BELOW_SCORES = 0.03  # about this share of the genes lies below that end, and does no harm
_FEW_THINNED = 0.25  # of the samples. What thinning misses in fewer is lost among the others
_FEWEST_CLEAR = 200
_FEWEST_RANKED = 60  # among fewer genes, the markers would move each other's ranks


def has_offsets(table: Any, design: Design) -> bool:
    """Whether there are cohorts to tell apart. Genes that are mostly zero have no level to move."""
    if design.cells or design.cohorts is None or len(np.unique(design.cohorts)) < 2:
        return False
    return bool(np.mean(glimpse(table, 50, 500) == 0) < 0.6)


class CommonScale(NamedTuple):
    step: Step | None = None
    margins: Floats | None = None  # of all genes, over a depth that goes with the outcome
    thinned: Floats | None = None  # then the rows to train on, as if each cohort had one depth


def common_scale(table: Any, design: Design, scale: Scale | None) -> CommonScale:
    """The normaliser that cohorts need, unless all are counts or their few genes are alike."""
    if design.cohorts is None or not has_offsets(table, design):
        return CommonScale()
    members = [np.flatnonzero(design.cohorts == cohort) for cohort in np.unique(design.cohorts)]
    cohorts = [glimpse(table[rows], 30, 1000) for rows in members]
    if holds_counts(scale) and all(judged_scale(X) == scale for X in cohorts if len(X) > 2):
        return CommonScale()
    if table.shape[1] >= _FEWEST_RANKED:
        allowed, margins, thinned = _free_of_depth(table, members, design.outcome.bands)
        ranking = WithinSample.of(table, _are_alike(cohorts), allowed)
        if len(ranking.genes) < FEWEST_ANCHORS:
            return CommonScale(None, margins)
        return CommonScale(ranking, margins, thinned)
    tops = np.array([np.nanmax(X, initial=0) for X in cohorts])
    if tops.min() < 30 and tops.max() > 100:
        ceiling = max(30, 1.5 * tops[tops < 50].max())
        return CommonScale(LogsWhereLinear(np.arange(table.shape[1]), ceiling))
    return CommonScale()


def _free_of_depth(
    table: Any, members: list[Ints], bands: Ints
) -> tuple[Ints, Floats | None, Floats | None]:
    """For cohorts of uneven depth: the genes that can be anchors, all margins, and thinned rows.

    Faint anchors sink in a shallow sample, and would move the scores of all other genes.
    """
    genes, counts, margins, thinned = np.arange(table.shape[1]), [], [], None
    n_thinned = 0
    for rows in members:
        own = table[rows]
        scale = judged_scale(own)
        step = PerMillion.of(own, scale) if holds_counts(scale) else None
        reads = step.reads(own, genes) if step else reads_behind(own, genes, scale, bands[rows])
        if not (reads and reads.goes_with(bands[rows])):
            continue
        if np.mean((shallow := reads.when_shallow()) < _FAINT_ANCHOR) > _BELOW_SCORES:
            counts.append(shallow)
            margins.append(margins_over_depth(reads, bands[rows], DIM))
            thinned = np.array(dense(table)) if thinned is None else thinned
            normalised = step(dense(own), own) if step else dense(own)
            thinned[rows] = reads.thinned(normalised, genes, bands[rows])
            n_thinned += len(rows)
    if n_thinned < _FEW_THINNED * len(bands):
        return genes, None, thinned
    return _clear(np.min(counts, axis=0), _FAINT_ANCHOR), np.min(margins, axis=0), thinned


def _are_alike(cohorts: list[Floats]) -> bool:
    """Whether their values are distributed alike, next to a gene's noise, as batches' often are."""
    knee = knee_of(cohorts[0])
    cohorts = [warped(X, knee) for X in cohorts if not np.isnan(X).all()]
    quantiles = np.array([np.quantile(X[~np.isnan(X)], [0.1, 0.5, 0.9]) for X in cohorts])
    noise = np.median([np.sqrt(np.median(means(np.square(X - means(X))))) for X in cohorts])
    return bool(abs(quantiles - quantiles.mean(axis=0)).max() <= _ALIKE * noise)


def as_new_cohorts(X: Floats, design: Design, is_normalised: bool) -> Floats:
    """The columns without their cohorts' offsets, but as unsteady as those make them."""
    assert design.cohorts is not None
    if not X.size:
        return X
    typical = evenly(X.shape[1], ANCHORS)
    knee = 0.0 if is_normalised else knee_of(X[:, typical])
    X = filled(warped(X, knee), design.cohorts)
    values = Cohorts.of(design.cohorts, design.outcome.strata, X[:, typical]).as_if_new(X)
    return unwarped(np.maximum(values, X.min(), out=values), knee)


def anchors_of(table: Any, normaliser: Step | None) -> Ints:
    """The genes by which a new sample's scale and platform are to be judged."""
    if isinstance(normaliser, WithinSample):
        return normaliser.genes
    X = dense(table[evenly(table.shape[0], 300)])
    if isinstance(normaliser, PerMillion):
        clear = clear_genes(X, normaliser)
        return clear[evenly(len(clear), ANCHORS)]
    # A few genes of any kind show where the scale ends, and what stands for "not detected".
    return np.union1d(anchors_among(X, ANCHORS * 3 // 4), evenly(X.shape[1], ANCHORS // 4))


def clear_genes(X: Floats, normaliser: Step | None) -> Ints:
    """Those that a shallower sample would still measure well."""
    if not isinstance(normaliser, PerMillion):
        return np.arange(X.shape[1])
    return _clear(means(normaliser.reads(X, np.arange(X.shape[1])).counts), _CLEAR_COUNT)


def _clear(counts: Floats, enough: float) -> Ints:
    return np.flatnonzero(counts >= min(enough, np.sort(counts)[-_FEWEST_CLEAR:][0]))


def filled(X: Floats, cohorts: Ints) -> Floats:
    """A gap gets its cohort's mean. So a gene that a cohort lacks has no signal there."""
    if not has_gaps(X):
        return X
    gaps, cohorts = np.isnan(X), renumbered(cohorts)
    sums, shares = (averaging(cohorts) @ part for part in (np.where(gaps, 0, X), ~gaps))
    own = np.where(shares > 0, sums / np.maximum(shares, 1e-300), means(X))
    return np.where(gaps, own[cohorts], X)


def knee_of(X: Floats) -> float:
    """Above this, `warped` is a logarithm. It is 0 for values that need none."""
    values = X[~np.isnan(X)]
    return float(np.quantile(values[values > 0], 0.1)) if is_linear(values) else 0.0


def warped(X: Floats, knee: float) -> Floats:
    """On a scale on which offsets add up, and noise is much alike in all genes."""
    return np.arcsinh(X / knee) if knee else X


def unwarped(X: Floats, knee: float) -> Floats:
    return knee * np.sinh(X.clip(-50, 50)) if knee else X
