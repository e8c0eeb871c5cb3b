"""Locks on a file system without flock."""

import errno
import threading
import time

import pytest
from filelock import Timeout

from genesel.kernels import locks
from genesel.kernels.locks import locked


@pytest.fixture(autouse=True, params=[errno.ENOSYS, errno.ENOLCK])
def no_flock(request, monkeypatch):
    def flock(*_):
        raise OSError(request.param, "no locks here")

    monkeypatch.setattr("fcntl.flock", flock)


def test_a_living_holder_keeps_the_lock(tmp_path):
    with locked(tmp_path / "lock", wait=False), pytest.raises(Timeout):
        locked(tmp_path / "lock", wait=False).__enter__()
    assert not list(tmp_path.iterdir())


def test_a_dead_holder_loses_it(tmp_path, monkeypatch):
    monkeypatch.setattr(locks, "BEAT_SECONDS", 0.01)
    (tmp_path / "lock.beat").write_text("the last beat")
    with locked(tmp_path / "lock", wait=False):
        assert (tmp_path / "lock.beat").read_text() != "the last beat"


def test_waiters_take_turns(tmp_path):
    steps = []

    def work():
        with locked(tmp_path / "lock", wait=True):
            steps.append("in")
            time.sleep(0.01)
            steps.append("out")

    threads = [threading.Thread(target=work) for _ in range(3)]
    for act in (threading.Thread.start, threading.Thread.join):
        list(map(act, threads))
    assert steps == ["in", "out"] * 3
