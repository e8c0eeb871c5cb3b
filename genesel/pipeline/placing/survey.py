"""One pass over the training table, for all that a placement needs whatever the panel."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from genesel.core.balance import sample_shares
from genesel.core.design import Design
from genesel.core.folds import stratified_folds
from genesel.core.matrix import dense, evenly
from genesel.core.numbering import renumbered, without_repeats
from genesel.kernels.arrays import Floats, Ints
from genesel.methods.preprocessing import cohorts as prepared
from genesel.methods.preprocessing.chain import Chain
from genesel.methods.preprocessing.levelling import ANCHORS, WithinSample, levels_of
from genesel.methods.preprocessing.offsets import Cohorts, Settled, averaging, trust
from genesel.pipeline.placing.grades import Tail
from genesel.pipeline.placing.likeness import Likeness, moderated
from genesel.pipeline.placing.memory import GeneSet, Limits, Memory
from genesel.pipeline.placing.rescaling import Ruler

MARKERS = 40  # for each class
_MOST_MARKERS = 300
_FEWEST_LANDMARKS = 150
_MOST_VALUES = 8_000_000
_MOST_ROWS = 1000
_FOLDS = 4


@dataclass(frozen=True, eq=False)
class Survey:
    """Its genes are places among `columns`."""

    columns: Ints  # of the table
    settled: Settled
    cohorts: Cohorts
    groups: Ints
    anchors: Ints
    unsettled: Floats  # the anchors' values, with their cohorts' offsets
    is_levelled: bool
    knee: float
    lowest: Floats  # each gene's normalised value
    clear: Ints  # the genes that depth hardly touches

    @cached_property
    def memory(self) -> Memory:
        anchors = self.gene_set(self.anchors, n_factors=0, believed=1.0)
        markers = self._markers()
        others = self.clear[np.argsort(-self._variances[self.clear], kind="stable")]
        room = min(_FEWEST_LANDMARKS, len(others)) - len(markers)
        genes = np.append(markers, others[~np.isin(others, markers)][: max(room, 0)])
        X, strata = self.settled.values[:, self.anchors], self.cohorts.strata
        levels = None
        if not self.is_levelled:
            levels = np.array([levels_of(X[strata == k]) for k in range(strata.max() + 1)])
            levels = _rounded(levels, anchors.likeness.spreads.min())
        return Memory(
            anchors,
            self.gene_set(genes),
            len(markers),
            levels,
            self.cohorts.scales.round(3),
            self.knee,
            float(self.settled.values.min()),
            float(self._sizes.min()),
            self._limits(genes, anchors, levels),
        )

    def gene_set(self, genes: Ints, n_factors: int = 5, believed: float | None = None) -> GeneSet:
        X, offsets = self.settled.values[:, genes], self.settled.offsets[:, genes]
        own = Likeness.of(X, self.cohorts.strata, believed or self._trust[genes], n_factors)
        unit = own.spreads.min()
        means, spreads = _rounded(own.means, unit), _rounded(own.spreads, unit)
        likeness = Likeness(means, spreads, own.factors.round(2))
        drift = self._drift[genes] / spreads**2
        return GeneSet(
            self.columns[genes], likeness, _rounded(offsets, unit), drift.round(3) + 0.001
        )

    def places(self, columns: Ints) -> Ints:
        order = self.columns.argsort()
        return order[np.searchsorted(self.columns, columns, sorter=order)]

    def values(self, genes: GeneSet) -> Floats:
        return self.settled.values[:, self.places(genes.genes)]

    def _held_out(
        self,
        genes: Ints,
        n_factors: int,
        measure: Callable[[Likeness, Floats], Floats],
        believed: float | None = None,
    ) -> Floats:
        """The measure of rows that a likeness has not seen; and, below, if their cohort is new."""
        X, strata = self.settled.values[:, genes], self.cohorts.strata
        numbers, n = self.cohorts.numbers, len(self.cohorts.scales)
        centre = self.settled.centre[genes]
        new = centre + (X - centre) * self.cohorts.scales[numbers, None]
        new += self.settled.offsets[:, genes][numbers] * n / max(n - 1, 1)
        blocks = self.groups if len(np.unique(self.groups)) >= _FOLDS else np.arange(len(X))
        folds, measured = stratified_folds(strata, blocks, _FOLDS, 0), np.empty((2, len(X)))
        for held in folds == np.unique(folds)[:, None]:
            likeness = Likeness.of(
                X[~held], strata[~held], believed or self._trust[genes], n_factors
            )
            measured[:, held] = measure(likeness, X[held]), measure(likeness, new[held])
        return measured

    def floors(self, genes: GeneSet) -> Floats:
        """Two rows: a warped value beneath the first stands for the normalised value in the second.

        A gene that is often undetected has one exact value for that, which predictors rely on.
        """
        X, floor = self.values(genes), self.memory.floor
        is_floored = np.mean(X.min(axis=0) == X, axis=0) > max(0.1, 1.5 / len(X))
        own = X.min(axis=0) + genes.likeness.spreads / 2, self.lowest[self.places(genes.genes)]
        lowest = prepared.unwarped(np.array(floor), self.knee)
        return np.where(is_floored, own, np.array([[floor], [lowest]]))

    def correlations(self, genes: Ints) -> Floats:
        """Of these genes with all."""
        return self._standardised[:, genes].T @ self._standardised

    @cached_property
    def _standardised(self) -> Floats:
        X = self.settled.values - self.settled.values.mean(axis=0)
        X /= np.sqrt(np.einsum("ij,ij->j", X, X)) + 1e-9
        return X

    @cached_property
    def _sizes(self) -> Floats:
        strata = self.cohorts.strata
        return np.bincount(strata, sample_shares(strata, self.groups)).astype(np.float64)

    @cached_property
    def _means(self) -> Floats:
        return averaging(self.cohorts.strata) @ self.settled.values

    @cached_property
    def _within(self) -> Floats:
        X, counts = self.settled.values, np.bincount(self.cohorts.strata)
        squares = np.einsum("ij,ij->j", X, X) - counts @ np.square(self._means)
        return moderated(squares * (squares > 1e-9), len(X) - len(counts))

    @cached_property
    def _variances(self) -> Floats:
        return self._within + self._means.var(axis=0)

    @cached_property
    def _drift(self) -> Floats:
        if len(self.cohorts.scales) == 1:
            return (self._within + self._within.mean()) / 2
        return self.cohorts.drift(self.settled.offsets, self._within)

    @cached_property
    def _trust(self) -> Floats:
        sizes, means = self._sizes, self._means
        evidence = sizes @ np.square(means - sizes @ means / sizes.sum()) / self._within
        return trust(evidence, len(sizes), sizes.sum())

    def _markers(self) -> Ints:
        """Each class's best in turn."""
        means, trusted = self._means, np.flatnonzero(self._trust > 0.3)
        noise = np.sqrt(self._within + np.median(self._within) / 4 + self._drift / 2)
        gaps = ((means - means.mean(axis=0)) / noise)[:, trusted]
        in_turn = trusted[np.argsort(-gaps, axis=1, kind="stable")[:, :MARKERS].T.ravel()]
        return without_repeats(in_turn)[:_MOST_MARKERS]

    def _limits(self, landmarks: Ints, anchors: GeneSet, levels: Floats | None) -> Limits:
        strangeness = self._held_out(landmarks, 5, Likeness.strangeness)
        misfits = self._held_out(self.anchors, 0, Likeness.misfits, believed=1.0)
        gains = np.zeros(1)
        if levels is not None:
            ruler = Ruler(anchors.likeness, levels)
            gains = ruler.gains(self.unsettled, ruler.each_levelled(self.unsettled))
        usual, most = np.quantile(gains, [0.5, 0.99]).clip(0) + 1.5 / len(self.groups)
        leeway = 1 + 1 / len(self.cohorts.scales) if len(self.cohorts.scales) > 1 else 1
        return Limits(
            float(0.1 + 1.5 * most),
            float(0.05 + (usual + 2 * most) / 3),
            *((Tail.of(own), Tail.of(new, leeway)) for own, new in (strangeness, misfits)),
        )


def surveyed(table: Any, design: Design, chain: Chain) -> Survey:
    """Of all the table's genes, or of the chain's if its normaliser takes no others."""
    normaliser, has_offsets = chain.normaliser, prepared.has_offsets(table, design)
    is_assay = chain.is_assay
    columns = chain.genes if is_assay else np.arange(table.shape[1])
    anchors = evenly(len(columns), ANCHORS) if is_assay else prepared.anchors_of(table, normaliser)
    rows = _some_of_each(design.outcome.strata, min(_MOST_ROWS, _MOST_VALUES // len(columns)))
    if len(rows) < len(design):
        table, design = table[rows], design[rows]
    X = dense(table, columns)
    anchors, clear = (
        _varying(X, genes) for genes in (anchors, prepared.clear_genes(X, normaliser))
    )
    X = normaliser(X, table) if normaliser else X
    knee = 0.0 if normaliser else prepared.knee_of(X[:, anchors])
    numbers = design.cohorts if has_offsets else None
    numbers = np.zeros(len(design), np.int64) if numbers is None else numbers
    lowest = np.nan_to_num(np.fmin.reduce(X, axis=0))
    X = prepared.filled(prepared.warped(X, knee), numbers)
    cohorts = Cohorts.of(numbers, design.outcome.strata, X[:, anchors])
    if has_offsets:
        settled = cohorts.settled(X)
    else:
        centre = averaging(cohorts.strata).mean(axis=0) @ X
        settled = Settled(X, centre, np.zeros((1, X.shape[1])))
    is_levelled = is_assay or isinstance(normaliser, WithinSample)
    parts = (anchors, X[:, anchors], is_levelled, knee, lowest, clear)
    return Survey(columns, settled, cohorts, design.groups, *parts)


def _varying(X: Floats, genes: Ints) -> Ints:
    """A constant gene has no spread to judge a new value by."""
    varies = (np.fmax.reduce(X, axis=0) > np.fmin.reduce(X, axis=0))[genes]
    return genes[varies] if varies.any() else genes


def _some_of_each(strata: Ints, most: int) -> Ints:
    strata = renumbered(strata)
    if len(strata) <= most:
        return np.arange(len(strata))
    sizes = np.bincount(strata)
    shares = np.maximum(sizes * most // len(strata), max(most // len(sizes) // 2, 10))
    members = (np.flatnonzero(strata == stratum) for stratum in range(len(sizes)))
    chosen = [rows[evenly(len(rows), share)] for rows, share in zip(members, shares, strict=True)]
    return np.sort(np.concatenate(chosen))


def _rounded(values: Floats, unit: float) -> Floats:
    """To a few hundredths of the unit, which keeps a model's file small."""
    return values.round(1 - int(np.floor(np.log10(unit / 2))))
