"""What a spec asks to be computed."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from genesel.core.errors import InputError
from genesel.core.study import Study
from genesel.datasets.load import load_dataset
from genesel.evaluation.splits import Samples, independent_units, shuffled, split_numbers
from genesel.experiment.checks import check_cell, remarks_on
from genesel.experiment.tasks import Work
from genesel.experiment.versions import algorithm_version
from genesel.pipeline.fitting import Candidates, candidates_of
from genesel.settings.cell import Cell, Ranking, Source
from genesel.settings.classifiers import Svm
from genesel.settings.searches import NoSearch
from genesel.spec.loading import GridCell, Spec

MOST_TASKS = 1_000_000


@dataclass(frozen=True, eq=False)
class Data:
    """A data set with its samples numbered for splitting."""

    table: Study
    classes: list[str]
    samples: Samples
    digest: str


@dataclass(frozen=True)
class PlannedCell:
    cell: GridCell
    data: Data
    work: Work
    shuffles: list[Work]  # the same on shuffled labels
    yardstick: Work | None  # a linear SVM on all genes

    @property
    def works(self) -> list[Work]:
        return [self.work, *([self.yardstick] if self.yardstick else []), *self.shuffles]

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


def make_plan(spec: Spec) -> Plan:
    """Read the data and check every cell against them."""
    loaded: dict[str, Data] = {}
    narrowed: dict[str, Candidates] = {}
    remarks: dict[str, None] = {}
    cells, n_tasks = [], 0
    for cell in spec.cells:
        settings = cell.settings
        source = settings.dataset.model_dump_json()
        if source not in loaded:
            loaded[source] = _load(settings.dataset)
        data = loaded[source]
        narrowing = source + settings.model_dump_json(
            include={"genes", "force", "exclude", "preprocess"}
        )
        is_new = narrowing not in narrowed
        if is_new:
            narrowed[narrowing] = candidates_of(
                settings, data.table.genes.tolist(), data.table.counts
            )
        candidates = narrowed[narrowing]
        check_cell(settings, data.table, data.samples, candidates, check_values=is_new)
        remarks |= dict.fromkeys(remarks_on(settings, data.table, data.samples, candidates))

        n_splits = len(split_numbers(settings.estimator, data.samples))
        n_tasks += settings.trials * n_splits * (1 + spec.outputs.permutations)
        if n_tasks > MOST_TASKS:
            raise InputError(
                f"{spec.name}: over {MOST_TASKS:,} tasks (cells × trials × splits) is too many"
                " for one run. Split the grid, and merge the runs with `genesel collect`."
            )
        cells.append(_plan_cell(spec, cell, data, candidates))
    return Plan(spec, cells, list(remarks))


def _load(source: Source) -> Data:
    options = source.model_dump()
    table = load_dataset(options.pop("path"), **options)
    classes, y = np.unique(np.asarray(table.classes), return_inverse=True)
    groups = independent_units(table.values, table.groups)
    is_test = None if table.split is None else table.split == "test"
    digest = hashlib.sha256(table.values.data)
    for part in (table.genes, table.classes, groups, is_test):
        digest.update(repr(np.asarray(part).tolist()).encode())
    return Data(table, classes.tolist(), Samples(y, groups, is_test), digest.hexdigest())


def _plan_cell(spec: Spec, cell: GridCell, data: Data, candidates: Candidates) -> PlannedCell:
    settings, outputs = cell.settings, spec.outputs
    estimator = settings.estimator
    if hasattr(estimator, "final_fit"):
        if outputs.panel and not estimator.final_fit:
            raise InputError(
                "panel: it comes from the final fit, so estimator.final_fit must be true."
            )
        estimator = estimator.model_copy(update={"final_fit": False})
    estimate_only = settings.model_copy(update={"estimator": estimator})
    shuffles = [
        _work(estimate_only.model_copy(update={"shuffle": settings.shuffle + n}), data, candidates)
        for n in range(1, outputs.permutations + 1)
    ]
    yardstick = None
    if outputs.panel and estimator.method != "none":
        all_genes = {"ranking": Ranking(), "search": NoSearch(), "n_genes": None}
        svm = estimate_only.model_copy(update=all_genes | {"classifier": Svm(balanced=True)})
        yardstick = _work(svm, data, candidates)
    return PlannedCell(
        cell, data, _work(settings, data, candidates, outputs.panel), shuffles, yardstick
    )


def _work(settings: Cell, data: Data, candidates: Candidates, in_detail: bool = False) -> Work:
    def key(*parts: object) -> str:
        return hashlib.sha256(repr((algorithm_version(), data.digest, parts)).encode()).hexdigest()[
            :16
        ]

    after_ranking = {"dataset", "trials", "circular", "preprocess", "search", "classifier"}
    pool_key = key(settings.model_dump_json(exclude=after_ranking), candidates.steps)
    work_key = key(pool_key, settings.search, settings.classifier, in_detail)
    samples = data.samples
    if settings.shuffle:
        samples = shuffled(samples, settings.seed, settings.shuffle)
    return Work(work_key, pool_key, data.digest, settings, samples, candidates, in_detail)
