"""Running batches of tasks on a Dask cluster."""

import logging
import pickle
import queue
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import contextmanager
from itertools import islice
from typing import Any

import cloudpickle

from genesel.core.errors import InputError
from genesel.experiment.journal import Record
from genesel.experiment.tasks import Task, run_tasks
from genesel.experiment.versions import algorithm_version

Workers = Callable[[Iterator[list[Task]]], Iterator[list[Record]]]  # as each batch ends

_CONNECT_SECONDS = 5
_QUIET_SECONDS = 2  # without a result, before asking whether the cluster is still there
_BATCHES_IN_FLIGHT = 512  # also feeds workers that a queue starts late
_DASK_LOGS = "distributed", "tornado"

log = logging.getLogger(__name__)


@contextmanager
def on_cluster(address: str, values: dict[str, Any]) -> Iterator[Workers]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError(
            "--scheduler needs Dask: install genesel with the extra [cluster]."
        ) from None

    def results(batches: Iterator[list[Task]]) -> Iterator[list[Record]]:
        try:
            yield from _results(client, values, batches)
        except KilledWorker as error:
            raise BrokenExecutor(
                f"{error.allowed_failures + 1} Dask workers died under one task, the last at"
                f" {error.last_worker.address}. They may need more memory or time: see their logs."
            ) from None
        except ImportError as error:
            raise InputError(
                f"A Dask worker cannot run the tasks: {error}. Install the same genesel and"
                " libraries on every worker."
            ) from None
        except Exception as error:
            if client.status == "running" and not isinstance(error, CancelledError | OSError):
                raise
            raise BrokenExecutor(f"The Dask scheduler at {address} is lost.") from None

    with _without_dask_noise():
        try:
            client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"No Dask scheduler answers at {address}: {error}") from None
        with client:
            yield results


def _results(
    client: Any, values: dict[str, Any], batches: Iterator[list[Task]]
) -> Iterator[list[Record]]:
    # Dask gets bytes, and this function by value. So the scheduler needs no genesel, and a worker
    # without it gives an error like any other.
    def call(pickled: bytes, data: Any) -> Any:
        function, version, tasks = pickle.loads(pickled)
        return function(version, data, tasks)

    # Unlike scattered data, a task's input stays with the scheduler and outlives any worker.
    data = {
        key: client.submit(pickle.loads, cloudpickle.dumps(table), key=f"data-{key}")
        for key, table in values.items()
    }
    ended: queue.SimpleQueue[Any] = queue.SimpleQueue()
    running: set[Any] = set()
    while True:
        for batch in islice(batches, _BATCHES_IN_FLIGHT - len(running)):
            pickled = cloudpickle.dumps((run_tasks, algorithm_version(), batch))
            future = client.submit(call, pickled, data[batch[0].work.data_key], pure=False)
            future.add_done_callback(ended.put)
            running.add(future)
        if not running:
            return
        future = _next_to_end(client, ended)
        running.remove(future)
        yield future.result()


def _next_to_end(client: Any, ended: queue.SimpleQueue[Any]) -> Any:
    said = False
    while True:
        try:
            return ended.get(timeout=_QUIET_SECONDS)
        except queue.Empty:
            if client.status != "running":
                raise CancelledError from None
            if not said and not client.nthreads():
                log.info("Waiting for a worker to join %s.", client.scheduler.address)
                said = True


@contextmanager
def _without_dask_noise() -> Iterator[None]:
    """Whichever part of Dask was talking to a lost scheduler logs a traceback."""
    levels = {
        logger: logger.level
        for name, logger in list(logging.root.manager.loggerDict.items())
        if isinstance(logger, logging.Logger) and name.partition(".")[0] in _DASK_LOGS
    }
    for logger in levels:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)
