"""Running the tasks that are missing, on this machine's cores or on a cluster."""

import math
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import joblib
from threadpoolctl import threadpool_limits

from genesel.core import cores
from genesel.experiment.cluster import Workers, on_cluster
from genesel.experiment.journal import Journal, Record
from genesel.experiment.plan import Plan
from genesel.experiment.tasks import Task, Work, run_tasks
from genesel.experiment.versions import algorithm_version

Progress = Callable[[int, int], AbstractContextManager[Any]]  # from done and total; has `update`

_BATCH_SECONDS = 0.1  # tiny tasks travel together, and a kill loses about this much
_MOST_THREAD_TASKS = 5000  # so many are tiny ones, a fifth of which is Python
_MOST_THREADS = 4  # for tiny tasks; more would only wait for the GIL


def missing_tasks(plan: Plan, journal: Journal) -> list[Task]:
    """In an order that puts the tasks of one split and ranking side by side."""
    families: dict[str, list[Work]] = {}
    for work in plan.works:
        families.setdefault(work.pool_key, []).append(work)
    tasks = []
    for family in families.values():
        for split in sorted({split for work in family for split in work.splits}):
            for trial in range(max(work.settings.trials for work in family)):
                tasks += [
                    Task(work, trial, split)
                    for work in family
                    if trial < work.settings.trials
                    and split in work.splits
                    and (work.key, trial, split) not in journal.records
                ]
    return tasks


def execute(
    plan: Plan, journal: Journal, jobs: int | None, scheduler: str | None, progress: Progress
) -> dict[str, Record]:
    """Record each task as it ends. Returns the first failure of each work that had one."""
    tasks = missing_tasks(plan, journal)
    failures: dict[str, Record] = {}
    if not tasks:
        return failures
    values = {data.digest: data.study.values for data in plan.data}
    if scheduler:
        workers = on_cluster(scheduler, values)
    else:
        jobs = min(jobs or joblib.cpu_count(), joblib.cpu_count())
        workers = _on_this_machine(jobs, _need_processes(tasks, jobs), values)
    batcher = _Batcher(failures)
    with workers as results, progress(plan.n_tasks - len(tasks), plan.n_tasks) as bar:
        for records in results(batcher.batches(tasks)):
            journal.append([record for record in records if "error" not in record])
            for record in records:
                if "error" in record:
                    failures.setdefault(record["key"], record)
            batcher.learn(records)
            bar.update(len(records))
    return failures


def _need_processes(tasks: list[Task], jobs: int) -> bool:
    """Threads start at once and share the data, but they queue for the GIL to run Python."""
    return (len(tasks) > _MOST_THREAD_TASKS and jobs > _MOST_THREADS) or any(
        (settings.search.scores_subsets and not settings.classifier.has_own_fitness)
        or not (settings.search.built_in and settings.classifier.built_in)
        for settings in (work.settings for work in {task.work for task in tasks})
    )


@contextmanager
def _on_this_machine(jobs: int, processes: bool, values: dict[str, Any]) -> Iterator[Workers]:
    backend: dict[str, Any] = {"backend": "threading"}
    if processes and jobs > 1:
        backend = {"backend": "loky", "inner_max_num_threads": 1}
    # One job is two threads with one batch in flight: the main thread stays free to hear Ctrl-C.
    in_flight = 2 * jobs if jobs > 1 else 1
    with threadpool_limits(1), joblib.parallel_config(**backend), cores.allowed(jobs):
        parallel = joblib.Parallel(
            max(jobs, 2), batch_size=1, pre_dispatch=in_flight, return_as="generator_unordered"
        )
        yield lambda batches: parallel(
            joblib.delayed(_run_batch)(algorithm_version(), values[batch[0].work.data_key], batch)
            for batch in batches
        )


def _run_batch(version: str, values: Any, batch: list[Task]) -> list[Record]:
    with cores.occupied():
        return run_tasks(version, values, batch)


class _Batcher:
    """Packs tasks by how long their like have taken. An unknown kind of task goes alone."""

    def __init__(self, failures: dict[str, Record]):
        self._failures = failures
        self._seconds: dict[object, float] = {}
        self._kinds: dict[str, object] = {}

    def batches(self, tasks: list[Task]) -> Iterator[list[Task]]:
        batch: list[Task] = []
        load = 0.0
        for task in tasks:
            if task.work.key in self._failures:
                continue
            seconds = self._expected(task.work)
            if batch and not _fits(task, batch[-1], load + seconds):
                yield batch
                batch, load = [], 0.0
            batch.append(task)
            load += seconds
        if batch:
            yield batch

    def _expected(self, work: Work) -> float:
        if work.key in self._seconds:
            return self._seconds[work.key]
        kind = work.data_key, work.settings.search.algorithm, work.settings.classifier.name
        self._kinds[work.key] = kind
        return 3 * self._seconds.get(kind, math.inf)  # a neighbour in the grid may be larger

    def learn(self, records: list[Record]) -> None:
        seconds = sum(record["seconds"] for record in records) / len(records)
        for key in {record["key"] for record in records}:
            self._seconds[key] = self._seconds[self._kinds[key]] = seconds


def _fits(task: Task, previous: Task, seconds: float) -> bool:
    """One split's tasks are parted less readily, as the next worker would rank its genes again."""
    if task.work.data_key != previous.work.data_key:
        return False
    same_split = task.work.pool_key == previous.work.pool_key and task[1:] == previous[1:]
    if same_split and task.work.design.across_cohorts and not task.work.settings.search.chooses:
        return True  # a yardstick costs less than joining the cohorts again
    return seconds <= _BATCH_SECONDS * (2 if same_split else 1)
