import numpy as np
import pytest

from genesel.core.design import Design
from genesel.core.folds import _deal, stratified_folds
from genesel.core.outcome import Classes
from genesel.evaluation.splits import (
    FINAL,
    bootstrap_accuracies,
    make_split,
    shuffled,
    split_numbers,
)
from genesel.settings.estimators import Bootstrap632, Holdout, KFold, Loocv

GROUPS = np.repeat(np.arange(20), [1, 2, 3, 2] * 5)
SAMPLES = Design(Classes.of(GROUPS % 3), GROUPS)


@pytest.mark.parametrize(
    "estimator", [KFold(repeats=2), Loocv(), Holdout(), Bootstrap632(resamples=9)], ids=repr
)
def test_a_group_stays_on_one_side(estimator):
    numbers = [n for n in split_numbers(estimator, SAMPLES) if n != FINAL] or [FINAL]
    splits = [make_split(estimator, SAMPLES, 0, 0, number) for number in numbers]
    for train, test in splits:
        assert len(test) and not set(GROUPS[train]) & set(GROUPS[test])
        assert len({*train, *test}) == len(GROUPS)
    if estimator.method in ("kfold", "loocv"):
        assert len(set(np.bincount(np.concatenate([test for _, test in splits])))) == 1


def test_folds_are_stratified_whatever_the_classes_are_called():
    y = np.random.default_rng(0).permutation(np.repeat([0, 1, 2], [23, 11, 2]))
    folds = stratified_folds(y, np.arange(36), 5, 7)
    for label in range(3):
        assert np.ptp(np.bincount(folds[y == label], minlength=5)) == 1
    assert np.ptp(np.bincount(folds)) == 1
    np.testing.assert_array_equal(folds, stratified_folds(2 - y, np.arange(36), 5, 7))


def test_dealing_equals_its_twin():
    rng = np.random.default_rng(0)
    counts, order = rng.integers(0, 3, (40, 4)), rng.permutation(40)
    held, expected = np.zeros((5, 4), int), np.empty(40, int)
    for group in order:
        expected[group] = min(range(5), key=lambda f: (held[f] @ counts[group], held[f].sum()))
        held[expected[group]] += counts[group]
    groups, classes = counts.nonzero()
    listed = np.searchsorted(groups, np.arange(41)), classes.copy(), counts[groups, classes]
    np.testing.assert_array_equal(_deal(np.zeros((5, 4), int), *listed, order), expected)


def test_a_shuffle_moves_whole_groups_and_mixes_within_pairs():
    y = shuffled(SAMPLES, 0, 1).outcome.codes
    assert (
        all(len(set(y[group == GROUPS])) == 1 for group in range(20))
        and (y != SAMPLES.outcome.codes).any()
    )
    pairs = Design(Classes.of(np.arange(40) % 2), np.arange(40) // 2)
    y = shuffled(pairs, 0, 1).outcome.codes
    assert (y.reshape(-1, 2).sum(axis=1) == 1).all() and (y != pairs.outcome.codes).any()


@pytest.mark.parametrize(
    ("n_wrong_refitted", "n_wrong_out", "plain", "plus"),
    [
        (0, 5, 1 - 0.632 * 0.5, 0.5),  # pure overfitting: .632+ is the out-of-bag figure
        (0, 2, 1 - 0.632 * 0.2, 1 - 0.2 * 0.632 / (1 - 0.368 * 0.4)),
        (4, 1, 1 - 0.368 * 0.4 - 0.0632, 1 - 0.368 * 0.4 - 0.0632),  # training error is the larger
        (0, 10, 0.368, 0.368 - 0.5 * 0.368),
        (10, 0, 0.632, 0.632),
    ],
)
def test_the_632_estimates(n_wrong_refitted, n_wrong_out, plain, plus):
    rows = np.arange(10)
    y = rows % 2
    given = y, y ^ (rows < n_wrong_refitted), rows, y ^ (rows < n_wrong_out)
    assert bootstrap_accuracies(*given, plus=False)[0] == pytest.approx(plain)
    assert bootstrap_accuracies(*given, plus=True)[0] == pytest.approx(plus)
