"""The same bytes from real processes: any number of jobs, a kill, and a cluster."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

from tests.made_up import csv_bytes, planted, saved

SPEC = "dataset: t.csv\nsearch: {algorithm: genetic, population: [40, 60]}\ntrials: 25\nfigures: []"


@pytest.fixture(scope="module")
def place(tmp_path_factory):
    folder = tmp_path_factory.mktemp("processes")
    saved(planted(n=80, n_genes=200, shift=1), folder / "t.csv")
    (folder / "s.yaml").write_text(SPEC)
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


def test_two_processes(place):
    refitted = (
        "--set",
        "classifier=naive_bayes",
        "--set",
        "search.generations=1",
        "--set",
        "search.population=4",
        "--set",
        "trials=2",
    )
    for jobs in "12":
        finish(start(place, *refitted, "--out", f"bayes{jobs}", "--jobs", jobs))
    assert csv_bytes(place / "bayes1") == csv_bytes(place / "bayes2")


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


def test_a_cluster_that_loses_a_worker(place, expected, tmp_path):
    pytest.importorskip("distributed")
    address, out = free_address(), place / "cluster"
    worker = "worker", address, "--host", "127.0.0.1", "--nthreads", "1", "--no-nanny"
    with dask(tmp_path, "scheduler", "--host", address), dask(tmp_path, *worker) as first:
        process = start(place, "--out", out, "--scheduler", address)
        wait_for_work(process, out)
        first.kill()  # the only one that holds the data
        assert not (out / "summary.csv").exists()
        with dask(tmp_path, *worker):
            finish(process)
    assert csv_bytes(out) == expected


def test_an_address_that_does_not_answer(place):
    pytest.importorskip("distributed")
    address = free_address()
    assert address in finish(start(place, "--out", "nowhere", "--scheduler", address), code=2)
