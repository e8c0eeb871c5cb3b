"""All that a fit and a run do otherwise for single cells than for bulk samples."""

from collections.abc import Callable
from typing import Any, NamedTuple

from genesel.core.design import Design
from genesel.core.matrix import dense
from genesel.core.scales import holds_counts
from genesel.kernels.arrays import Floats, Ints
from genesel.methods.preprocessing.cells import PanelShare, shortlisted
from genesel.methods.preprocessing.chain import Candidates, Chain, fit_chain
from genesel.pipeline.cells import CellCheck, CellMarks
from genesel.pipeline.fingerprints import Fingerprints
from genesel.pipeline.placing.contract import Placer
from genesel.pipeline.placing.placement import Placement
from genesel.pipeline.placing.survey import Survey, surveyed
from genesel.settings.cell import Method


class Prepared(NamedTuple):
    chain: Chain
    values: Floats
    cell_logs: Floats | None = None  # what the search sees instead


class SampleKind(NamedTuple):
    prepared: Callable[[Any, Design, Candidates, Method], Prepared]  # from the training table
    placer: Callable[[Any, Design, Chain, Callable[[], Survey]], Placer]  # for a panel's chain
    marks: Callable[[Any, Ints], Fingerprints | CellMarks]  # of the table, for a panel
    inner_folds: int
    curve_sizes: tuple[int, ...]
    places_cohorts: bool  # a held-out cohort is brought to the model's scale
    fits_all_genes: bool  # as the yardsticks do


def sample_kind(design: Design) -> SampleKind:
    return CELLS if design.cells else BULK


def _prepared(table: Any, design: Design, candidates: Candidates, method: Method) -> Prepared:
    return Prepared(*fit_chain(table, design, candidates, method))


def _prepared_cells(table: Any, design: Design, candidates: Candidates, method: Method) -> Prepared:
    """By default, cells keep their counts until the panel is known."""
    if len(candidates.columns):
        columns, logs = shortlisted(table, design.outcome.levels, candidates, method)
        if method.preprocess is None and not method.reference:
            step = PanelShare(logged=not holds_counts(candidates.scale))
            return Prepared(Chain(columns, (step,)), dense(table, columns), logs)
        candidates = candidates._replace(columns=columns)
    return _prepared(table, design, candidates, method)


def _placement(table: Any, design: Design, chain: Chain, whole: Callable[[], Survey]) -> Placer:
    return Placement.of(surveyed(table, design, chain) if chain.is_assay else whole(), chain.genes)


def _cell_check(table: Any, design: Design, chain: Chain, whole: Callable[[], Survey]) -> Placer:
    return CellCheck.of(dense(table, chain.genes), design.outcome.narrowed().levels)


BULK = SampleKind(
    _prepared,
    _placement,
    Fingerprints.of,
    inner_folds=5,
    curve_sizes=(1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 75, 100),
    places_cohorts=True,
    fits_all_genes=True,
)
# Each fit has thousands of rows, and one of all genes would take the whole atlas dense.
CELLS = SampleKind(
    _prepared_cells,
    _cell_check,
    CellMarks.of,
    inner_folds=3,
    curve_sizes=(4, 8, 16, 32, 64, 128, 256, 512, 1000),
    places_cohorts=False,
    fits_all_genes=False,
)
