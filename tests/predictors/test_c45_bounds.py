"""The tables against the twin gene by gene, and the shortcuts against the tables."""

import numpy as np
import pytest

from genesel.core.training import Training
from genesel.kernels.jit import compact_kernel
from genesel.kernels.subsets import members, pack
from genesel.methods.predictors.c45 import digests
from genesel.methods.predictors.c45.chooser import new_chooser
from genesel.methods.predictors.c45.network import make_schedule
from genesel.methods.predictors.c45.presorted import GAP, presort
from genesel.methods.predictors.c45.sketches import sketch
from genesel.methods.predictors.c45.splits import choose, fill, new_best_cuts
from tests.predictors import naive_c45

N_GENES = 64


@compact_kernel
def fill_and_sketch(chooser, classes, rows, table, bounds):
    schedule = make_schedule(chooser.network, classes, rows)
    fill(table, chooser.keys, chooser.common.genes, chooser.network, schedule, chooser.fixed)
    return sketch(
        bounds, chooser.common, N_GENES, chooser.sketcher, chooser.network, schedule, chooser.fixed
    )


@compact_kernel
def consult_and_choose(store, table, genes, error, bounds, subset):
    digests.set_levels(store, 0, bounds, error)
    digests.set_shortlist(store, 0, table, genes, 0.0)
    return digests.consult(store, 0, subset)[0], choose(table, subset)


@pytest.mark.parametrize("n_rows", [12, 255, 700])
@pytest.mark.parametrize("n_classes", [2, 7, 40])
def test_tables_equal_the_twin_and_sketches_bound_them(n_rows, n_classes):
    rng = np.random.default_rng(n_rows + n_classes)
    y = np.sort(rng.integers(n_classes, size=n_rows))
    X = rng.normal(size=(n_rows, N_GENES)) + y[:, None] * rng.exponential(size=N_GENES) ** 3
    X = (X * rng.choice([1, 1000], N_GENES)).round()
    samples = presort(Training.of_classes(X, y, np.arange(n_rows), n_classes))
    chooser = new_chooser(samples, 0)
    table, bounds = new_best_cuts(N_GENES), chooser.bounds
    for size in n_rows, *rng.integers(4, n_rows, 100):
        rows = rng.permutation(n_rows)[:size]
        error = fill_and_sketch(chooser, samples.classes, pack(rows, n_rows), table, bounds)
        assert (table.ratio <= bounds.ratio).all()
        assert (table.gain <= bounds.gain).all()
        assert (table.gain >= bounds.gain - error).all()
        gene = rng.integers(N_GENES)
        if size < 150 or size == n_rows:
            gain, ratio, _ = naive_c45.best_cut(X[rows, gene], y[rows], n_classes) or (0, 0, 0)
            assert (table.gain[gene], table.ratio[gene]) == pytest.approx((gain, ratio), abs=1e-10)


@pytest.mark.parametrize("n_rows", [30, 255, 256, 900])
def test_grades_tell_which_values_are_apart_unless_the_gene_is_chained(n_rows):
    rng = np.random.default_rng(n_rows)
    X = rng.normal(size=(n_rows, N_GENES)) * np.geomspace(0.03, 300, N_GENES) * n_rows * GAP
    X[rng.integers(n_rows, size=9)] = X[0]
    samples = presort(Training.of_classes(X, np.zeros(n_rows, int), np.arange(n_rows), 1))
    wrong = [
        (values > values[:, None] + GAP) != (grades >= grades[:, None] + samples.spacing)
        for values, grades in zip(X.T, samples.grades.T.astype(int), strict=True)
    ]
    chained = members(samples.chained)
    assert set(np.any(wrong, axis=(1, 2)).nonzero()[0]) <= set(chained)
    assert 0 < len(chained) < N_GENES


@pytest.mark.parametrize("error", [0.0, 0.004])
def test_a_digest_is_right_or_unsure_where_ratios_and_gains_lie_close(error):
    rng = np.random.default_rng(0)
    store, table, sure = digests.new_digests(1, N_GENES), new_best_cuts(N_GENES), 0
    for _ in range(3000):
        kept = rng.random(N_GENES) < rng.random()
        table.gain[:] = kept * rng.uniform(1e-6, 0.03, N_GENES)
        table.ratio[:] = kept * (0.5 + rng.integers(30, size=N_GENES) * rng.choice([7e-7, 1e-3]))
        bounds = table.gain + error * rng.choice([0, 1], N_GENES, p=rng.dirichlet([0.3, 0.3]))
        subset = pack((rng.random(N_GENES) < 0.4).nonzero()[0], N_GENES)
        quick, slow = consult_and_choose(store, table, np.arange(N_GENES), error, bounds, subset)
        assert quick in (slow, digests.UNSURE)
        sure += quick == slow
    assert 1000 < sure < 3000
