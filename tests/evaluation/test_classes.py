import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit
from sklearn import metrics

from genesel.evaluation import classes
from genesel.evaluation.held_out import Question
from genesel.evaluation.intervals import interval
from genesel.evaluation.metrics import metric_rows, unit, values_by_trial
from tests.evaluation.predictions import held_out

TWO = Question(positive=1)


def three_classes(n=60, repeats=3, seed=0):
    rng = np.random.default_rng(seed)
    samples = np.tile(np.arange(n), repeats)
    y = rng.choice(3, n, p=[0.6, 0.3, 0.1])[samples]
    votes = rng.integers(1, 5, (len(y), 3)) + np.eye(3)[y]
    return held_out(y, votes / votes.sum(axis=1, keepdims=True), samples)


def width(metric, held):
    _, low, high = interval(metric(held), held)
    return high - low


def test_estimates_equal_scikit_learns():
    held = three_classes()
    pair = held.codes, held.predicted
    ours = {name: figure.estimate for name, figure in classes.figures(held, Question()).items()}
    assert_allclose(ours["accuracy"], metrics.accuracy_score(*pair))
    assert_allclose(ours["balanced_accuracy"], metrics.balanced_accuracy_score(*pair))
    assert_allclose(ours["auc"], metrics.roc_auc_score(held.codes, held.scores, multi_class="ovr"))
    assert_allclose(ours["brier"], np.square(held.scores - np.eye(3)[held.codes]).sum(1).mean())
    assert_allclose(classes.confusion(held)[:, :3], metrics.confusion_matrix(*pair) / 3)
    area = metrics.roc_auc_score(held.codes == 1, held.scores[:, 1])
    assert_allclose(metrics.auc(*classes.roc(held, 1)), area, atol=0.002)


@pytest.mark.parametrize("metric", classes.COMPARED.values())
def test_only_more_groups_narrow_an_interval(metric):
    once = three_classes(repeats=1)
    repeated = once[np.tile(once.samples, 4)]
    replicated = replace(repeated, samples=np.arange(len(repeated)))
    independent = replace(replicated, groups=replicated.samples)
    assert_allclose(width(metric, repeated), width(metric, once))
    assert_allclose(width(metric, replicated), width(metric, once), rtol=0.1)
    assert width(metric, independent) < 0.7 * width(metric, once)


def test_a_test_cohort_gets_the_exact_interval():
    y = np.arange(34) % 2
    held = held_out(y, y ^ (np.arange(34) < 2), locked=True)
    assert_allclose(interval(classes.accuracy(held), held), [32 / 34, 0.8032, 0.9928], atol=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_few_large_groups_that_are_all_classified_well_say_much(seed):
    rng = np.random.default_rng(seed)
    y, groups = np.arange(300) % 2, np.arange(300) // 100
    held = held_out(y, expit(6 * y - 3 + rng.normal(size=300)), groups=groups)
    assert interval(classes.balanced_accuracy(held), held).low > 0.85
    one_fails = replace(held, predicted=np.where(groups == 0, 0, held.predicted))
    assert interval(classes.balanced_accuracy(one_fails), one_fails).low < 0.5


def test_pairs_of_replicates_count_as_their_patients():
    rng = np.random.default_rng(0)
    y, groups = np.arange(20) % 2, np.arange(20) // 2
    once = held_out(y, expit(12 * y - 6 + rng.normal(size=20)), groups=groups)
    replicated = replace(once[np.tile(once.samples, 5)], samples=np.arange(100))
    assert_allclose(width(classes.accuracy, replicated), width(classes.accuracy, once), rtol=0.05)


def test_cohorts_with_their_own_mixes_and_levels_give_chance():
    cohorts = np.arange(400) // 100
    y = np.arange(400) % 100 < np.array([0, 20, 80, 100])[cohorts]
    held = held_out(y, np.array([0.1, 0.3, 0.7, 0.9])[cohorts], cohorts=cohorts)
    assert classes.auc(held).value == pytest.approx(0.5)
    always = replace(held, predicted=np.ones(400, np.int64))
    assert classes.balanced_accuracy(always).value == pytest.approx(0.5)


def test_the_headline_is_the_cohorts_mean_and_allows_for_their_number():
    rng = np.random.default_rng(0)
    cohorts = np.repeat(range(4), [40, 400, 1000, 2000])
    y = np.arange(len(cohorts)) % 2
    scores = expit((y - 0.5) * np.array([0.3, 1, 2, 3])[cohorts] + rng.normal(size=len(y)))
    rows = metric_rows({"panel": held_out(y, scores, cohorts=cohorts)}, TWO, "abcd")
    for metric in ("accuracy", "balanced_accuracy", "auc", "sensitivity", "brier"):
        whole, *each = (row for row in rows if row.metric == metric)
        assert [row.cohort for row in (whole, *each)] == ["all", *"abcd"]
        assert_allclose(whole.estimate, np.mean([row.estimate for row in each]))
        assert whole.high - whole.low > 2 * np.std([row.estimate for row in each])


def test_predictive_values_follow_a_stated_prevalence():
    y = np.arange(200) % 2
    held = held_out(y, y ^ (np.arange(200) < 20), locked=True)
    found = classes.figures(held, Question(positive=1, prevalence=0.01))
    assert_allclose(found["ppv"].estimate, 0.009 / (0.009 + 0.099))
    assert_allclose(found["npv"].estimate, 0.891 / (0.891 + 0.001))
    assert 0.04 < found["ppv"].low < found["ppv"].estimate < found["ppv"].high < 0.17
    perfect = classes.figures(held_out(y, y, locked=True), Question(1, 0.01))["ppv"]
    assert perfect.estimate == 1 and perfect.low < 0.25


def test_a_sample_without_an_answer_counts_as_wrong():
    held = replace(held_out([0, 0, 1, 1], [0, 0, 1, 1]), predicted=np.array([0, -1, 1, 1]))
    assert classes.accuracy(held).value == 0.75
    assert classes.confusion(held).tolist() == [[1, 0, 1], [0, 2, 0]]


@pytest.mark.parametrize("seed", range(40))
def test_every_interval_holds_its_estimate_and_stays_in_bounds(seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(1, 25)
    y = rng.integers(2, size=n)
    scores = [y, 1 - y, np.full(n, 0.5), rng.random(n)][seed % 4]
    clusters = rng.integers(3, size=n)
    design = [{}, {"groups": clusters}, {"cohorts": clusters}][seed % 3]
    held = held_out(y, scores, locked=seed % 5 == 0, **design)
    question = Question(1, 0.1 if seed % 7 < 3 else None)
    for row in metric_rows({"panel": held, "lasso": held}, question, "abc"):
        if not np.isnan(row.estimate):
            assert row.low - 1e-9 <= row.estimate <= row.high + 1e-9
            if "calibration" not in row.metric and "lead" not in row.metric:
                assert row.low >= 0 and row.high <= (1 if row.metric in ("auc", "brier") else 100)


def test_slow_libraries_stay_unimported():
    code = "import sys, genesel.evaluation.classes; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"sklearn", "scipy.stats", "pandas"} & set(loaded)


@pytest.mark.parametrize("n_cohorts", [2, 3, 8])
def test_intervals_hold_the_mean_of_all_cohorts_like_these(n_cohorts):
    rng, cohorts = np.random.default_rng(0), np.arange(n_cohorts).repeat(60)
    y, truth = np.arange(len(cohorts)) % 2, expit(rng.normal(1.4, 0.6, 10_000)).mean()
    limits = []
    for _ in range(150):
        wrong = rng.random(len(y)) > expit(rng.normal(1.4, 0.6, n_cohorts))[cohorts]
        held = held_out(y, y ^ wrong, cohorts=cohorts)
        limits.append(interval(classes.balanced_accuracy(held), held))
    _, low, high = np.transpose(limits)
    assert np.mean((low < truth) & (truth < high)) > 0.9 and np.mean(high - low) < 0.4


@pytest.mark.parametrize("n_classes", [2, 4])
def test_all_trials_at_once_equal_each_by_itself(n_classes):
    rng, trials = np.random.default_rng(0), np.arange(240) // 6
    samples, votes = rng.integers(12, size=240), rng.integers(1, 4, (240, n_classes))
    held = held_out(samples % n_classes, votes / votes.sum(axis=1, keepdims=True), samples)
    for name, values in values_by_trial(held, trials).items():
        each = [classes.COMPARED[name](held[trials == trial]).value for trial in range(40)]
        assert_allclose(values / unit(name), each, atol=1e-12)


def test_the_auc_is_the_mean_of_the_cohorts_even_if_one_has_a_class_to_itself():
    cohorts, y = np.arange(90) // 30, np.arange(90) % 2
    y[:10] = 2  # never learned while its cohort is held out
    scores = np.eye(3)[y] * [0.8, 0.8, 0] + [0.1, 0.1, 0]
    rows = metric_rows({"panel": held_out(y, scores, cohorts=cohorts)}, Question(), "abc")
    whole, *each = (row.estimate for row in rows if row.metric == "auc")
    assert_allclose(each, [2.5 / 3, 1, 1])
    assert_allclose(whole, np.mean(each))


def test_a_class_that_a_locked_model_was_not_meant_for_has_no_auc():
    y = np.arange(30) % 3
    held = held_out(y, np.eye(3)[y] * [0.8, 0.8, 0] + [0.1, 0.1, 0], locked=True)
    assert_allclose(classes.auc(replace(held, foreign_classes=range(2, 3))).value, 1)


def test_a_rival_below_chance_gives_no_gain_to_noise():
    rng, y = np.random.default_rng(0), np.arange(400) % 2
    noise, contrary = (held_out(y, expit(rng.normal(-shift * y))) for shift in (0, 1))
    rows = metric_rows({"panel": noise, "covariates": contrary}, TWO)
    (gain,) = (row for row in rows if row.metric == "auc_gain")
    assert gain.low < 0 <= gain.estimate < 0.05
