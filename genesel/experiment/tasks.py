"""The unit of work: one search on one split, and its predictions for the held-out samples."""

import threading
import time
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from genesel.core.errors import InputError
from genesel.evaluation.splits import FINAL, Samples, make_split, split_numbers, varies_by_trial
from genesel.experiment.versions import algorithm_version
from genesel.kernels.arrays import Floats, Ints
from genesel.methods.searches.problem import Found
from genesel.pipeline.fitting import (
    Candidates,
    Model,
    Pool,
    apparent_correct,
    fit_model,
    make_pool,
    pool_size,
    search_seed,
    select,
)
from genesel.pipeline.model_file import model_state
from genesel.settings.cell import Cell

Record = dict[str, Any]  # a task's result, as the journal holds it

TRIALS_WITH_HISTORY = 10
_CURVE_SIZES = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 75, 100)


@dataclass(frozen=True, eq=False)
class Work:
    """All that a cell's tasks need, but for the expression values."""

    key: str  # of the data, the settings and the code
    pool_key: str  # works with the same one have the same splits and rankings
    data_key: str
    settings: Cell
    samples: Samples
    candidates: Candidates
    in_detail: bool  # also record probabilities, smaller panels and the model

    @cached_property
    def splits(self) -> range:
        return split_numbers(self.settings.estimator, self.samples)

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
    test_values: Floats


_latest = threading.local()  # tasks that share a split and a ranking come one after another


def run_tasks(version: str, values: Floats, tasks: list[Task]) -> list[Record]:
    """A record for each task. One that fails gives its `error`, and spares the others."""
    records = []
    for task in tasks:
        record: Record = {"key": task.work.key, "trial": task.trial, "split": task.split}
        started = time.thread_time()
        try:
            if version != algorithm_version():
                raise InputError("A worker has other versions of genesel, NumPy or scikit-learn.")
            record |= _run(task, _stage(task, np.asarray(values)))
        except InputError as error:
            record |= {"error": str(error), "bad_input": True}
        except Exception as error:
            record |= {"error": f"{type(error).__name__}: {error}", "bad_input": False}
        record["seconds"] = round(time.thread_time() - started, 6)
        records.append(record)
    return records


def _stage(task: Task, values: Floats) -> _Stage:
    work, trial, number = task
    settings, samples = work.settings, work.samples
    key = (
        work.pool_key,
        number,
        trial if varies_by_trial(settings.estimator, samples, number) else 0,
    )
    if getattr(_latest, "stage", None) is None or _latest.stage.key != key:
        _latest.stage = None  # free it before making the next
        train, test = make_split(settings.estimator, samples, settings.seed, trial, number)
        pool = make_pool(
            values[train], samples.y[train], samples.groups[train], work.candidates, settings
        )
        _latest.stage = _Stage(key, pool, test.tolist(), values[test])
    return _latest.stage


def _run(task: Task, stage: _Stage) -> Record:
    settings, pool = task.work.settings, stage.pool
    seed = search_seed(settings.seed, task.trial, task.split)
    model, found = select(pool, settings, seed)
    chose_nothing = (
        settings.search.algorithm == "none" and len(model.genes) == stage.test_values.shape[1]
    )
    record: Record = {
        "genes": [] if chose_nothing and not task.work.in_detail else model.columns.tolist(),
        "n_genes": len(model.genes),
        "subset_size": len(found.genes),
        "evaluations": int(found.evaluations),
        "rows": stage.test_rows,
        "predicted": model.predict(stage.test_values).tolist() if stage.test_rows else [],
    }
    if task.split == FINAL:
        record |= _about_the_panel(task, model, found, seed)
    if task.work.in_detail and stage.test_rows:
        probabilities = np.zeros((len(stage.test_rows), task.work.samples.y.max() + 1))
        probabilities[:, pool.classes] = model.scores(stage.test_values)
        record["probabilities"] = probabilities.tolist()
        record["by_size"] = {
            str(len(genes)): fit_model(pool, genes, settings, seed)
            .predict(stage.test_values)
            .tolist()
            for genes in _smaller_panels(model, found)
        }
    return record


def _about_the_panel(task: Task, model: Model, found: Found, seed: int) -> Record:
    settings, pool = task.work.settings, model.pool
    record: Record = {
        "apparent": apparent_correct(pool, found, settings, seed) / len(pool.data.y),
        "pool_size": len(pool.columns),
    }
    if found.history is not None:
        record["generations"] = len(found.history) - 1
        if task.trial < TRIALS_WITH_HISTORY:
            record["history"] = (found.history / len(pool.data.y)).round(5).tolist()
    if task.trial == 0:
        if pool_size(settings):
            record["pool"] = pool.columns[pool.ranked].tolist()
        if task.work.in_detail or settings.classifier.name == "c45":
            record["model"] = model_state(model, settings.classifier, seed)
    return record


def _smaller_panels(model: Model, found: Found) -> list[Ints]:
    """The first genes that a stepwise search took; for any other, its best-ranked genes."""
    ranked = model.pool.ranked
    path = ranked[np.isin(ranked, model.genes)] if found.path is None else found.path
    sizes = {*_CURVE_SIZES, min(len(path), _CURVE_SIZES[-1])}
    return [path[:size] for size in sorted(sizes) if model.pool.n_forced <= size <= len(path)]
