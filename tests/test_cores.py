"""A long task on the cores that are idle."""

import threading

import numpy as np
import pytest

from genesel.core import cores
from genesel.kernels.subsets import pack
from genesel.methods.predictors import c45
from genesel.methods.predictors.c45 import grower
from genesel.settings.classifiers import C45
from tests.made_up import training


def test_every_item_is_done_once_by_the_idle_cores_and_this_one():
    done, threads, together = np.zeros(120), {}, threading.Barrier(3, timeout=60)

    def work(items, thread):
        if thread not in threads:
            threads[thread] = set(items % 6)
            together.wait()
        done[items] += 1

    with cores.allowed(4), cores.occupied(), cores.occupied():
        cores.share(work, 20, 6)
    assert threads == {0: {0, 1}, 1: {2, 3}, 2: {4, 5}} and (done == 1).all()


def test_a_column_that_two_threads_share_comes_last():
    firsts, together = {}, threading.Barrier(2, timeout=60)

    def work(items, thread):
        if thread not in firsts:
            firsts[thread] = set(items % 5)
            together.wait()

    with cores.allowed(1):
        cores.share(work, 20, 5)
    assert firsts == {0: {0, 1}, 1: {3, 4}}


def test_a_tasks_time_counts_its_threads(monkeypatch):
    monkeypatch.setattr("time.thread_time", lambda: 5.0)
    started = cores.cpu_seconds()
    with cores.allowed(2):
        cores.share(lambda items, thread: None, 10, 1)
    assert cores.cpu_seconds() - started == pytest.approx(10)


def test_an_error_reaches_the_caller_and_frees_the_cores():
    with cores.allowed(2), pytest.raises(ZeroDivisionError):
        cores.share(lambda items, thread: 1 / (7 not in items), 10, 1)
    calls = []
    cores.share(lambda items, thread: calls.append((len(items), thread)), 5, 2)
    assert calls == [(10, 0)]


def test_trees_score_the_same_on_several_cores(monkeypatch):
    monkeypatch.setattr(grower, "_WORTH_SHARING", 0)
    rng = np.random.default_rng(0)
    data = training(rng.normal(size=(80, 300)), np.arange(80) % 3)
    subsets = np.array([pack(np.flatnonzero(rng.random(300) < 0.5), 300) for _ in range(60)])
    alone = c45.fitness(data, C45(), 0).score(subsets)
    with cores.allowed(3):
        assert (c45.fitness(data, C45(), 0).score(subsets) == alone).all()
