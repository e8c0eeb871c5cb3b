import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import metrics

from genesel.evaluation import performance
from genesel.evaluation.performance import HeldOut


def predictions(n=60, repeats=3, seed=0):
    rng = np.random.default_rng(seed)
    samples = np.tile(np.arange(n), repeats)
    y = rng.choice(3, n, p=[0.6, 0.3, 0.1])[samples]
    votes = rng.integers(1, 5, (len(y), 3)) + np.eye(3)[y]
    return HeldOut(y, votes / votes.sum(axis=1, keepdims=True), samples, samples)


def rows_of(held, rows):
    return HeldOut(held.y[rows], held.probabilities[rows], held.samples[rows], held.groups[rows])


def width(interval):
    return interval.high - interval.low


def test_estimates_equal_scikit_learns():
    held = predictions()
    pair = held.y, held.predicted
    assert_allclose(performance.accuracy(held).estimate, metrics.accuracy_score(*pair))
    balanced = metrics.balanced_accuracy_score(*pair)
    assert_allclose(performance.balanced_accuracy(held).estimate, balanced)
    recalls = [recall.estimate for recall in performance.recalls(held)]
    assert_allclose(recalls, metrics.recall_score(*pair, average=None))
    assert_allclose(performance.confusion(held), metrics.confusion_matrix(*pair) / 3)


@pytest.mark.parametrize("label", range(3))
def test_roc_equals_scikit_learns_with_tied_scores(label):
    held = predictions()
    pair = held.y == label, held.probabilities[:, label]
    curve = performance.roc(held, label)
    assert_allclose(curve[:2], metrics.roc_curve(*pair, drop_intermediate=False)[:2])
    assert_allclose(curve.auc, metrics.roc_auc_score(*pair))


@pytest.mark.parametrize("measure", [performance.accuracy, performance.balanced_accuracy])
def test_only_more_groups_narrow_an_interval(measure):
    once = predictions(repeats=1)
    repeated = rows_of(once, np.tile(once.samples, 4))
    apart = np.arange(len(repeated.y))
    replicated = HeldOut(repeated.y, repeated.probabilities, apart, repeated.groups)
    independent = HeldOut(repeated.y, repeated.probabilities, apart, apart)
    assert_allclose(measure(repeated), measure(once))
    assert_allclose(measure(replicated), measure(once))
    assert width(measure(independent)) < 0.7 * width(measure(once))


def test_a_small_class_widens_both_intervals():
    samples = np.arange(100)
    wrong = samples % 5 == 0
    even, uneven = (
        HeldOut(y, np.eye(2)[y ^ wrong], samples, samples)
        for y in ((samples < size).astype(int) for size in (50, 10))
    )
    for measure in (performance.accuracy, performance.balanced_accuracy):
        assert_allclose([measure(even).estimate, measure(uneven).estimate], 0.8)
        assert width(measure(uneven)) > 1.4 * width(measure(even))


def test_perfect_and_hopeless_predictions_leave_room_for_doubt():
    samples = np.arange(40)
    y = samples % 2
    limit = 0.025 ** (1 / (40 * performance.TRIALS_PER_SAMPLE))
    assert_allclose(performance.accuracy(HeldOut(y, np.eye(2)[y], samples, samples)), [1, limit, 1])
    hopeless = HeldOut(y, np.eye(2)[1 - y], samples, samples)
    estimate, low, high = performance.accuracy(hopeless)
    assert estimate == low == 0
    assert_allclose(high, 1 - limit)  # what has learned nothing gets no allowance


def test_a_class_that_was_never_held_out_has_no_figures():
    held = predictions(repeats=1)
    held = rows_of(held, held.y != 1)
    first, absent, last = performance.recalls(held)
    assert np.isnan([*absent, performance.roc(held, 1).auc]).all()
    mean_recall = (first.estimate + last.estimate) / 2
    assert_allclose(performance.balanced_accuracy(held).estimate, mean_recall)
    assert performance.confusion(held).sum() == len(held.y)


def test_slow_libraries_stay_unimported():
    code = "import sys, genesel.evaluation.performance; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"sklearn", "scipy.stats"} & set(loaded)
