"""The unit of work: one search on one split, and its predictions for the held-out samples."""

import threading
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from genesel.core.cores import cpu_seconds
from genesel.core.design import Design
from genesel.core.errors import InputError
from genesel.core.matrix import Matrix, has_gaps
from genesel.evaluation.splits import FINAL, make_split, split_numbers, varies_by_trial
from genesel.experiment.journal import Record
from genesel.experiment.versions import algorithm_version
from genesel.methods.preprocessing.chain import Candidates
from genesel.pipeline.fitting import EVERYTHING, Fit, Needs, fit, search_seed
from genesel.pipeline.forecasts import weighs_covariates
from genesel.pipeline.model_file import model_state
from genesel.pipeline.pool import Pool, make_pool, pool_size
from genesel.pipeline.sample_kinds import sample_kind
from genesel.settings.cell import Cell

TRIALS_WITH_HISTORY = 10
_MOST_LISTED = 100


@dataclass(frozen=True, eq=False)
class Work:
    """All that a cell's tasks need, but for the expression values."""

    key: str  # of the data, the settings and the code
    pool_key: str  # works with the same one have the same splits and rankings
    data_key: str
    settings: Cell
    design: Design
    candidates: Candidates
    in_detail: bool  # calibrate, and also record smaller panels and the model

    @cached_property
    def splits(self) -> range:
        return split_numbers(self.settings.estimator, self.design)

    @property
    def n_tasks(self) -> int:
        return self.settings.trials * len(self.splits)


class Task(NamedTuple):
    work: Work
    trial: int
    split: int


class _Stage(NamedTuple):
    key: tuple
    pool: Pool
    test_rows: list[int]
    test: tuple[Any, Any]  # their values and covariates
    needs: Needs


_latest = threading.local()  # tasks that share a split and a ranking come one after another


def run_tasks(version: str, values: Matrix, tasks: list[Task]) -> list[Record]:
    """A record for each task. One that fails gives its `error`, and spares the others."""
    records = []
    for task in tasks:
        record: Record = {"key": task.work.key, "trial": task.trial, "split": task.split}
        started = cpu_seconds()
        try:
            if version != algorithm_version():
                raise InputError("A worker has other versions of genesel, NumPy or scikit-learn.")
            record |= _run(task, _stage(task, values))
        except InputError as error:
            record |= {"error": str(error), "bad_input": True}
        except Exception as error:
            record |= {"error": f"{type(error).__name__}: {error}", "bad_input": False}
        record["seconds"] = round(cpu_seconds() - started, 6)
        records.append(record)
    return records


def _stage(task: Task, values: Matrix) -> _Stage:
    work, trial, number = task
    settings, design = work.settings, work.design
    varies = varies_by_trial(settings.estimator, design, number)
    key = (work.pool_key, number, trial if varies else 0)
    if getattr(_latest, "stage", None) is None or _latest.stage.key != key:
        _latest.stage = None  # free it before making the next
        train, test = make_split(settings.estimator, design, settings.seed, trial, number)
        table = np.asarray(values) if isinstance(values, np.memmap) else values
        pool, rows = make_pool(table[train], design[train], work.candidates, settings), table[test]
        places = design.cohorts is not None and sample_kind(design).places_cohorts
        needs = Needs(gaps=has_gaps(rows), placement=places)
        _latest.stage = _Stage(key, pool, test.tolist(), (rows, design[test].covariates), needs)
    return _latest.stage


def _run(task: Task, stage: _Stage) -> Record:
    work, settings = task.work, task.work.settings
    needs = stage.needs._replace(calibration=work.in_detail or weighs_covariates(stage.pool.data))
    keeps_model = work.in_detail and (task.trial, task.split) == (0, FINAL)
    seed = search_seed(settings.seed, task.trial, task.split)
    fitted = fit(stage.pool, settings, seed, EVERYTHING if keeps_model else needs)
    panel = fitted.model.panel
    # Every gene of a large table, in every record, would swell the journal.
    is_listed = work.in_detail or len(panel) < len(stage.pool.chain.genes) or pool_size(settings)
    record: Record = {
        "genes": panel.tolist() if is_listed or len(panel) <= _MOST_LISTED else [],
        "n_genes": len(panel),
        "subset_size": len(fitted.found.genes),
        "evaluations": int(fitted.found.evaluations),
        "rows": stage.test_rows,
        "scores": [],
        "predicted": [],
    }
    if stage.test_rows:
        # Samples of the training source are taken as they are.
        model = fitted.model if needs.placement else replace(fitted.model, placement=None)
        scores, predicted, *_ = model.predict(*stage.test)
        record["scores"] = scores.round(12 if work.in_detail else 6).tolist()
        record["predicted"] = predicted.tolist()
    if stage.test_rows and work.in_detail:
        sizes = _curve_sizes(fitted)
        answers = fitted.by_size(sizes, stage.needs, *stage.test)
        record["by_size"] = {
            str(size): answer.predicted.tolist()
            for size, answer in zip(sizes, answers, strict=True)
        }
    return record | _about_the_panel(task, fitted) if task.split == FINAL else record


def _about_the_panel(task: Task, fitted: Fit) -> Record:
    settings, pool, history = task.work.settings, fitted.pool, fitted.found.history
    record: Record = {"apparent": fitted.apparent_accuracy(), "pool_size": len(pool.chain.genes)}
    if history is not None:
        record["generations"] = len(history) - 1
        if task.trial < TRIALS_WITH_HISTORY:
            record["history"] = (history / len(pool.design)).round(5).tolist()
    if task.trial == 0:
        if pool_size(settings):
            record["pool"] = pool.chain.genes[pool.ranked].tolist()
        if task.work.in_detail or settings.classifier.draws_tree:
            record["model"] = model_state(fitted)
    return record


def _curve_sizes(fitted: Fit) -> list[int]:
    steps = sample_kind(fitted.pool.design).curve_sizes
    length = len(fitted.path)
    sizes = {*steps, min(length, steps[-1])}
    return [size for size in sorted(sizes) if fitted.pool.n_forced <= size <= length]
