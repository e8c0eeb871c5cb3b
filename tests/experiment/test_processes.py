"""The same bytes from real processes: any number of jobs, a kill, and a cluster."""

import logging
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

from genesel.experiment.cluster import on_cluster
from tests.made_up import csv_bytes, planted, saved

SPEC = "dataset: t.csv\nsearch: {algorithm: genetic, population: [20, 30]}\ntrials: 15\nfigures: []"
PLUGIN = """
import os
from random import sample
from sklearn.ensemble import ExtraTreesClassifier
from genesel import register
import beside

class Trees(ExtraTreesClassifier):
    pass

register("trees", Trees(3))
register("lottery", lambda problem: sample(problem.genes.tolist(), beside.size()))
register("fatal", lambda problem: os._exit(1))
"""
OWN = ["--plugin", "own.py", "--set=search=lottery", "--set=classifier=trees", "--set=trials=2"]


@pytest.fixture(scope="module")
def place(tmp_path_factory):
    folder = tmp_path_factory.mktemp("processes")
    saved(planted(n=80, n_genes=200, shift=1), folder / "t.csv")
    (folder / "s.yaml").write_text(SPEC)
    (folder / "own.py").write_text(PLUGIN)
    (folder / "beside.py").write_text("def size(): return 4")
    return folder


def start(place, *arguments, **options):
    command = [sys.executable, "-m", "genesel", "run", "s.yaml", *arguments]
    return subprocess.Popen(
        command, cwd=place, text=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, **options
    )


def finish(process, code=0):
    said = process.communicate(timeout=240)[1]
    assert process.returncode == code, said
    return said


def wait_for_work(process, folder):
    journal = folder / "journal.jsonl"
    while not (journal.exists() and journal.read_bytes().count(b"\n") > 10):
        assert process.poll() is None
        time.sleep(0.005)


@pytest.fixture(scope="module")
def expected(place):
    assert "\r" not in finish(start(place, "--out", "one", "--jobs", "1"))  # no bar in a pipe
    return csv_bytes(place / "one")


def test_two_threads(place, expected):
    finish(start(place, "--out", "two", "--jobs", "2"))
    assert csv_bytes(place / "two") == expected


@pytest.fixture(scope="module")
def expected_of_own(place):
    finish(start(place, *OWN, "--out", "own1", "--jobs", "1"))
    return csv_bytes(place / "own1")


def test_two_processes_with_methods_of_ones_own(place, expected_of_own):
    finish(start(place, *OWN, "--out", "own2", "--jobs", "2"))
    assert csv_bytes(place / "own2") == expected_of_own


@pytest.mark.parametrize(("stop", "code"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_stopped_run_resumes(place, expected, stop, code):
    out = place / stop.name
    process = start(
        place, "--out", out, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    wait_for_work(process, out)
    process.send_signal(stop)
    assert ("same command" in finish(process, code)) == (stop == signal.SIGINT)
    assert not list(out.glob("*.csv"))
    assert "Resuming" in finish(start(place, "--out", out))
    assert csv_bytes(out) == expected


def test_no_writable_cache(place):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(place / "t.csv" / "cache")}
    command = [sys.executable, "-m", "genesel", "rank", "srbct", "--top", "1"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    assert "NUMBA_CACHE_DIR" in done.stderr and done.stdout.startswith("gene,score,rank\n")


def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


@contextmanager
def dask(folder, *arguments):
    command = [
        sys.executable,
        "-m",
        "dask",
        *arguments,
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
    ]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def scheduler(folder, address):
    """One that answers already: on a busy machine it starts more slowly than a run gives up."""
    from distributed import Client

    with dask(folder, "scheduler", "--host", address) as process:
        Client(address, timeout=120, set_as_default=False).close()
        yield process


def test_a_cluster_that_loses_a_worker_and_then_its_scheduler(
    place, expected, expected_of_own, tmp_path
):
    pytest.importorskip("distributed")
    address, out = free_address(), place / "cluster"
    worker = "worker", address, "--host", "127.0.0.1", "--nthreads", "1", "--no-nanny"
    with scheduler(tmp_path, address) as head, dask(tmp_path, *worker) as first:
        process = start(place, "--out", out, "--scheduler", address)
        wait_for_work(process, out)
        first.kill()  # the only one that holds the data
        assert not (out / "summary.csv").exists()
        with dask(tmp_path, *worker):
            finish(process)
            assert csv_bytes(out) == expected
            finish(start(place, *OWN, "--out", "own3", "--scheduler", address))
            assert csv_bytes(place / "own3") == expected_of_own
            process = start(place, "--out", "lost", "--set=trials=500", "--scheduler", address)
            wait_for_work(process, place / "lost")
            head.kill()
            said = finish(process, code=1)
    assert f"{address} is lost" in said and "same command" in said and "Traceback" not in said


def test_no_part_of_dask_logs_during_a_run(tmp_path):
    """Which part meets a lost scheduler first is a race, so the test above seldom sees them all."""
    pytest.importorskip("distributed")
    names = "distributed.batched", "distributed.client", "distributed.core", "tornado.application"
    logs, address = [logging.getLogger(name) for name in names], free_address()
    with scheduler(tmp_path, address), on_cluster(address, {}):
        assert not any(log.isEnabledFor(logging.CRITICAL) for log in logs)
    assert all(log.isEnabledFor(logging.ERROR) for log in logs)


def test_workers_that_die_or_lack_genesel(place, tmp_path, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", "0")
    address = free_address()
    worker = "worker", address, "--host", "127.0.0.1", "--nthreads", "1", "--no-nanny"
    without = "--preload", "import sys; sys.modules['genesel'] = None"
    with scheduler(tmp_path, address):
        with dask(tmp_path, *worker):
            fatal = "--plugin", "own.py", "--set=search=fatal", "--out", "fatal"
            assert "died" in finish(start(place, *fatal, "--scheduler", address), code=1)
        with dask(tmp_path, *worker, *without):
            said = finish(start(place, "--out", "lacking", "--scheduler", address), code=2)
    assert "Install the same genesel" in said and "Traceback" not in said


def test_an_address_that_does_not_answer(place):
    pytest.importorskip("distributed")
    address = free_address()
    assert address in finish(start(place, "--out", "nowhere", "--scheduler", address), code=2)
