"""What a spec asks to be computed."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from genesel.core.design import Design
from genesel.core.errors import InputError
from genesel.core.outcome import Survival
from genesel.core.study import Study
from genesel.evaluation.splits import fitted_to, shuffled, split_numbers
from genesel.experiment.checks import check_cell, remarks_on
from genesel.experiment.data import Data, load
from genesel.experiment.tasks import Work
from genesel.experiment.versions import algorithm_version
from genesel.methods.preprocessing.chain import Candidates
from genesel.pipeline.gene_lists import with_lists_read
from genesel.pipeline.pool import candidates_of
from genesel.pipeline.sample_kinds import sample_kind
from genesel.settings.cell import Cell, Ranking
from genesel.settings.classifiers import DEFAULT_PREDICTORS, TunedLasso
from genesel.settings.estimators import CrossValidation, KFold, NoEstimate
from genesel.settings.searches import NoSearch
from genesel.spec.loading import GridCell, Spec

MOST_TASKS = 1_000_000
_LARGE_TABLE = 2_000_000  # values: models of all genes then take only the first repeat's folds
_NARROWING_KEYS = {"genes", "force", "exclude", "preprocess", "reference"}


@dataclass(frozen=True)
class PlannedCell:
    cell: GridCell
    data: Data
    work: Work
    shuffles: list[Work]  # the same on shuffled outcomes
    yardsticks: dict[str, Work]  # `covariates`, `lasso` and `all_genes`, on the same splits
    within_cohorts: Work | None  # the same, with splits that mix the cohorts

    @property
    def needed(self) -> list[Work]:
        """The cell fails with any of these. The others never cost it its panel."""
        return [self.work, *self.shuffles]

    @property
    def works(self) -> list[Work]:
        within = [self.within_cohorts] if self.within_cohorts else []
        return [self.work, *self.yardsticks.values(), *within, *self.shuffles]

    @property
    def n_tasks(self) -> int:
        return sum(work.n_tasks for work in self.works)


@dataclass(frozen=True)
class Plan:
    spec: Spec
    cells: list[PlannedCell]
    remarks: list[str]  # what a reader of the results should know

    @cached_property
    def data(self) -> list[Data]:
        return list(dict.fromkeys(cell.data for cell in self.cells))

    @cached_property
    def works(self) -> list[Work]:
        """Cells that differ only in what their method ignores, or in trials, share their work."""
        longest: dict[str, Work] = {}
        for work in (work for cell in self.cells for work in cell.works):
            longest[work.key] = max(
                longest.get(work.key, work), work, key=lambda w: w.settings.trials
            )
        return list(longest.values())

    @property
    def n_tasks(self) -> int:
        return sum(work.n_tasks for work in self.works)


def make_plan(spec: Spec, given: Study | None = None) -> Plan:
    """Read the data, unless they are given, and check every cell against them."""
    loaded: dict[str, Data] = {}
    narrowed: dict[str, Candidates] = {}
    remarks: dict[str, None] = {}
    cells, n_tasks = [], 0
    for cell in spec.cells:
        settings = cell.settings
        source = repr((settings.dataset, settings.cells, settings.most_cells))
        if source not in loaded:
            loaded[source] = load(settings, given)
        data = loaded[source]
        settings, on_lists = with_lists_read(settings, data.study)
        remarks |= dict.fromkeys(on_lists)
        narrowing = source + settings.model_dump_json(include=_NARROWING_KEYS)
        is_new = narrowing not in narrowed
        if is_new:
            narrowed[narrowing] = candidates_of(settings, data.study)
        candidates = narrowed[narrowing]
        check_cell(settings, data, candidates, check_values=is_new)
        remarks |= dict.fromkeys(remarks_on(settings, data, candidates))

        n_splits = len(split_numbers(settings.estimator, data.design))
        n_tasks += settings.trials * n_splits * (1 + spec.outputs.permutations)
        if n_tasks > MOST_TASKS:
            raise InputError(
                f"{spec.name}: over {MOST_TASKS:,} tasks (cells × trials × splits) is too many"
                " for one run. Split the grid, and merge the runs with `genesel collect`."
            )
        cells.append(_plan_cell(spec, replace(cell, settings=settings), data, candidates))
    return Plan(spec, cells, list(remarks))


def _plan_cell(spec: Spec, cell: GridCell, data: Data, candidates: Candidates) -> PlannedCell:
    settings, outputs, design = cell.settings, spec.outputs, data.design
    if isinstance(design.outcome, Survival) and not settings.horizon:  # one for all splits
        trained = design.outcome if design.is_test is None else design.outcome[~design.is_test]
        settings = settings.model_copy(update={"horizon": trained.usual_horizon})
    estimator = settings.estimator
    if isinstance(estimator, CrossValidation):
        if outputs.panel and not estimator.final_fit:
            raise InputError(
                "panel: it comes from the final fit, so estimator.final_fit must be true."
            )
        estimator = estimator.model_copy(update={"final_fit": False})
    estimate_only = settings.model_copy(update={"estimator": estimator})

    def work(settings: Cell, candidates: Candidates = candidates, design: Design = design) -> Work:
        return _work(settings, data.digest, design, candidates, in_detail=False)

    shuffles = [
        work(estimate_only.model_copy(update={"shuffle": settings.shuffle + n}))
        for n in range(1, outputs.permutations + 1)
    ]
    yardsticks, within = {}, None
    if outputs.panel and not isinstance(estimator, NoEstimate):
        rivals = _yardsticks(estimate_only, design, candidates)
        yardsticks = {name: work(rival, genes) for name, rival, genes in rivals}
        if design.across_cohorts and sample_kind(design).places_cohorts:
            once = estimator.model_copy(update={"repeats": 1})
            mixed = replace(design, across_cohorts=False)
            within = work(settings.model_copy(update={"estimator": once}), design=mixed)
    own = _work(settings, data.digest, design, candidates, outputs.panel)
    return PlannedCell(cell, data, own, shuffles, yardsticks, within)


def _yardsticks(
    settings: Cell, design: Design, candidates: Candidates
) -> Iterator[tuple[str, Cell, Candidates]]:
    unselected = settings.model_copy(
        update={"ranking": Ranking(), "search": NoSearch(), "n_genes": None}
        | {"classifier": DEFAULT_PREDICTORS[design.outcome.kind]()}
    )
    if design.covariates is not None:
        none = candidates.columns[:0]
        alone = unselected.model_copy(update={"preprocess": [], "reference": None})
        yield "covariates", alone, candidates._replace(columns=none, forced=none)
    if not sample_kind(design).fits_all_genes:
        return
    unselected = unselected.model_copy(update={"sensitivity": None, "specificity": None})
    is_large = len(design) * len(candidates.columns) > _LARGE_TABLE
    if is_large and isinstance(settings.estimator, KFold):
        once = settings.estimator.model_copy(update={"repeats": 1})
        unselected = unselected.model_copy(update={"estimator": once})
    yield "lasso", unselected.model_copy(update={"classifier": TunedLasso()}), candidates
    yield "all_genes", unselected, candidates


def _work(
    settings: Cell, digest: str, design: Design, candidates: Candidates, in_detail: bool
) -> Work:
    def key(*parts: object) -> str:
        return hashlib.sha256(repr((algorithm_version(), digest, parts)).encode()).hexdigest()[:16]

    settings = settings.model_copy(update={"estimator": fitted_to(settings.estimator, design)})
    after_ranking = {"dataset", "trials", "circular", "search", "classifier"}
    before = settings.model_dump_json(
        exclude={**dict.fromkeys(after_ranking, True), "estimator": {"final_fit"}}
    )
    pool_key = key(before, design.across_cohorts, candidates.digest())
    work_key = key(pool_key, settings.estimator, settings.search, settings.classifier, in_detail)
    if settings.shuffle:
        design = shuffled(design, settings.seed, settings.shuffle)
    return Work(work_key, pool_key, digest, settings, design, candidates, in_detail)
