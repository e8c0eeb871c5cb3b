"""From a table's rows to the values that searches and predictors see."""

from __future__ import annotations

import zlib
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from genesel.core.design import Design
from genesel.core.matrix import dense, has_gaps
from genesel.core.scales import Scale, holds_counts
from genesel.kernels.arrays import Floats, Ints
from genesel.methods.preprocessing import steps
from genesel.methods.preprocessing.cohorts import as_new_cohorts, common_scale, has_offsets
from genesel.methods.preprocessing.counts import PerMillion
from genesel.methods.preprocessing.depth import DIM, FAINT, Reads, margins_over_depth, reads_behind
from genesel.methods.preprocessing.gaps import without_telling_gaps
from genesel.methods.preprocessing.reference import Levels
from genesel.methods.preprocessing.steps import Step, UnfitValue
from genesel.settings import preprocessing as asked
from genesel.settings.cell import Method

FEWEST_LEFT = 30  # genes that remain to choose from, however unfit they are


class Candidates(NamedTuple):
    """The columns that a method may choose."""

    columns: Ints  # ascending
    forced: Ints
    scale: Scale | None  # of the table
    references: Ints = np.arange(0)  # those that the user named

    def digest(self) -> int:
        """The same names may come to mean other columns, as when a file of symbols is mended."""
        parts = (self.columns, self.forced, self.references)
        return zlib.crc32(b"|".join(part.tobytes() for part in parts))


@dataclass(frozen=True, eq=False)
class Chain:
    genes: Ints  # columns of the table
    steps: tuple[Step, ...]

    def __call__(self, table: Any) -> Floats:
        return self._through(self.steps, dense(table, self.genes), table)

    @property
    def normaliser(self) -> Step | None:
        return self.steps[0] if self.steps and self.steps[0].normalises else None

    @property
    def is_assay(self) -> bool:
        """Whether its normaliser can take no genes but the chain's own."""
        return bool(self.normaliser and self.normaliser.per_gene)

    @property
    def joint_step(self) -> Step | None:
        return next((step for step in self.steps if step.joint), None)

    def finish(self, X: Floats, table: Any) -> Floats:
        """For values that are normalised already."""
        return self._through(self.steps[bool(self.normaliser) :], X, table)

    def _through(self, chosen: tuple[Step, ...], X: Floats, table: Any) -> Floats:
        for step in chosen:
            X = self.applied(step, X, table)
        return X

    def applied(self, step: Step, X: Floats, table: Any) -> Floats:
        try:
            return step(X, table)
        except UnfitValue as unfit:
            raise UnfitValue(unfit.problem, unfit.row, int(self.genes[unfit.column])) from None

    @property
    def references(self) -> Ints:
        return self.steps[0].references if self.steps else self.genes[:0]

    def columns(self, kept: Ints) -> Chain:
        return Chain(self.genes[kept], tuple(step.columns(kept) for step in self.steps))

    def then(self, step: Step) -> Chain:
        return Chain(self.genes, (*self.steps, step))


def fit_chain(
    table: Any, design: Design, candidates: Candidates, method: Method
) -> tuple[Chain, Floats]:
    """The chain, and the training rows after it, with no gap left."""
    chain, X = _normalised(table, design, candidates, method)
    if has_offsets(table, design):
        X = without_telling_gaps(X, design.outcome.bands, design.cohorts)
        X = as_new_cohorts(X, design, is_normalised=bool(chain.normaliser))
    for settings in method.preprocess or ():
        if step := _fit_step(settings, X):
            chain, X = chain.then(step), chain.applied(step, X, table)
    X = without_telling_gaps(X, design.outcome.bands)
    return chain, steps.Filling(steps.medians(X))(X) if has_gaps(X) else X


def normalises_depth(method: Method, scale: Scale | None) -> bool:
    """Counts always are, unless the spec has a way of its own with the raw values."""
    if method.preprocess is None:
        return holds_counts(scale)
    if not method.preprocess or isinstance(method.preprocess[0], asked.LogCpm):
        return bool(method.preprocess)
    return holds_counts(scale) and not any(step.takes_raw_values for step in method.preprocess)


def _normalised(
    table: Any, design: Design, candidates: Candidates, method: Method
) -> tuple[Chain, Floats]:
    """The step that makes samples comparable, on the genes for which it does, and their values.

    These are thinned where depth goes with the outcome, but types of cells truly differ in RNA.
    """
    if method.reference or (candidates.scale == "ct" and method.preprocess != []):
        chain = _relative(table, design, candidates, method)
        return chain, chain(table)
    step: Step | None = None
    in_cohorts = thinned = None
    if method.preprocess != [] and not any(s.takes_raw_values for s in method.preprocess or ()):
        step, in_cohorts, thinned = common_scale(table, design, candidates.scale)
    depth = None
    if not step and normalises_depth(method, candidates.scale):
        step = depth = PerMillion.of(table, candidates.scale)
    reads = None if method.preprocess == [] else _reads(depth, table, design, candidates)
    bands = design.outcome.bands
    margins = None if reads is None else margins_over_depth(reads, bands)
    if in_cohorts is not None:
        margins = np.minimum(np.inf if margins is None else margins, in_cohorts[candidates.columns])
    columns = candidates.columns if margins is None else fit_to_choose(margins, candidates, method)
    chain = Chain(columns, (step,) if step else ())
    X = chain(table if thinned is None else thinned)
    if reads and step is depth and not design.cells and reads.goes_with(bands):
        X = reads.thinned(X, np.searchsorted(candidates.columns, columns), bands)
    return chain, X


def _reads(
    step: PerMillion | None, table: Any, design: Design, candidates: Candidates
) -> Reads | None:
    if step:
        return step.reads(table, candidates.columns)
    return reads_behind(table, candidates.columns, candidates.scale, design.outcome.bands)


def _relative(table: Any, design: Design, candidates: Candidates, method: Method) -> Chain:
    levels, references = Levels.of(table, design, candidates.scale), candidates.references
    if isinstance(method.reference, int):
        # With a fixed list of markers, the references come from the rest of the table.
        rest = np.setdiff1d(np.arange(table.shape[1]), candidates.columns)
        is_fixed = method.genes and len(rest) >= method.reference
        allowed = np.setdiff1d(rest if is_fixed else candidates.columns, candidates.forced)
        references = levels.stablest(allowed, min(method.reference, len(allowed)))
        candidates = candidates._replace(columns=np.setdiff1d(candidates.columns, references))
    elif not method.reference:
        references = levels.always_detected()
    margins = levels.margins(design.outcome.strata)[candidates.columns]
    depth = PerMillion.of(table, candidates.scale) if holds_counts(candidates.scale) else None
    if reads := _reads(depth, table, design, candidates):
        faint = DIM if reads.goes_with(bands := design.outcome.bands) else FAINT
        margins = np.minimum(margins, margins_over_depth(reads, bands, faint))
    columns = fit_to_choose(margins, candidates, method)
    return Chain(columns, (levels.step(references, columns, is_assay=bool(method.reference)),))


def fit_to_choose(margins: Floats, candidates: Candidates, method: Method) -> Ints:
    """The columns with a margin of 1 or more, those that the user named, and the next best."""
    kept = (margins >= 1) | np.isin(candidates.columns, candidates.forced) | bool(method.genes)
    if kept.sum() < (fewest := max(FEWEST_LEFT, method.n_genes or 0)):
        kept[np.argsort(-margins, kind="stable")[:fewest]] = True
    return candidates.columns[kept]


def _fit_step(settings: asked.Step, X: Floats) -> Step | None:
    match settings:
        case asked.Impute(by=statistic):
            return steps.Filling(steps.medians(X) if statistic == "median" else steps.means(X))
        case asked.Standardize():
            return steps.Standardizing.of(X)
        case asked.Clip(low=low, high=high):
            return steps.Clipping(low, high)
        case asked.Log2(offset=offset):
            return steps.Logarithm(offset)
    return None  # log_cpm, which is the normaliser
