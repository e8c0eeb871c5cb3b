"""A Dask cluster as joblib's workers."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import joblib
import numpy as np

from genesel.core.errors import InputError

_CONNECT_SECONDS = 5
_BATCHES_IN_FLIGHT = 512  # also feeds workers that a queue starts late

log = logging.getLogger(__name__)


@contextmanager
def on_cluster(address: str, values: dict[str, Any]) -> Iterator[Any]:
    """joblib's runner for the cluster, and a handle to each data set there."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "--scheduler needs Dask: install genesel with the extra [cluster]."
        ) from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from None
    with client:
        if not client.nthreads():
            log.info("Waiting for a worker to join %s.", address)
            client.wait_for_workers(1)
        # Unlike scattered data, a task's input stays with the scheduler and outlives any worker.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            handles = {
                key: client.submit(np.asarray, table, key=f"data-{key}")
                for key, table in values.items()
            }
        with joblib.parallel_config("dask", client=client):
            # Left to count the workers, joblib would take a lone one as a reason to work here.
            joblib.parallel.get_active_backend()[0].effective_n_jobs = lambda n_jobs: n_jobs
            parallel = joblib.Parallel(
                2, batch_size=1, pre_dispatch=_BATCHES_IN_FLIGHT, return_as="generator_unordered"
            )
            yield parallel, handles
