"""Outer splits and error estimates. Nothing here knows what it validates."""

import hashlib
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genesel.core.folds import stratified_folds
from genesel.core.seeds import seed_for
from genesel.kernels.arrays import Floats, Ints
from genesel.settings.estimators import Bootstrap, Estimator, Holdout, KFold, LeaveOneOut

FINAL = -1  # the split that gives a trial's panel: all samples, or the training part of a holdout


class Samples(NamedTuple):
    y: Ints
    groups: Ints  # numbered from 0 in order of appearance
    is_test: NDArray[np.bool_] | None  # the data set's own split


class Split(NamedTuple):
    train: Ints
    test: Ints


def independent_units(values: Floats, names: NDArray | None) -> Ints:
    """Number the samples so that those with one group name, or identical values, share a number."""
    parent = list(range(len(values)))

    def root(row: int) -> int:
        while parent[row] != row:
            parent[row] = row = parent[parent[row]]
        return row

    first_with: dict[object, int] = {}
    for row, sample in enumerate(values):
        # Adding 0 makes -0 and 0 the same bytes.
        fingerprint = hashlib.sha256(sample + 0.0).digest()
        for mark in (fingerprint, *(() if names is None else (names[row],))):
            a, b = sorted((root(first_with.setdefault(mark, row)), root(row)))
            parent[b] = a
    return np.unique([root(row) for row in range(len(values))], return_inverse=True)[1]


def split_numbers(estimator: Estimator, samples: Samples) -> range:
    """The splits of one trial."""
    n_groups = int(samples.groups.max()) + 1
    match estimator:
        case KFold():
            count = min(estimator.folds, n_groups) * estimator.repeats
            return range(FINAL if estimator.final_fit else 0, count)
        case LeaveOneOut():
            return range(FINAL if estimator.final_fit else 0, n_groups)
        case Bootstrap():
            return range(FINAL, estimator.resamples)
    return range(FINAL, 0)


def varies_by_trial(estimator: Estimator, samples: Samples, number: int) -> bool:
    if isinstance(estimator, Holdout):
        return samples.is_test is None
    return number != FINAL and not isinstance(estimator, LeaveOneOut)


def make_split(estimator: Estimator, samples: Samples, seed: int, trial: int, number: int) -> Split:
    y, groups, is_test = samples
    rows = np.arange(len(y))
    if isinstance(estimator, Holdout):
        if is_test is None:
            is_test = _random_holdout(
                samples, estimator.test_fraction, seed_for(seed, "holdout", trial)
            )
    elif number == FINAL:
        # The bootstrap also needs the error on the training rows themselves.
        return Split(rows, rows if isinstance(estimator, Bootstrap) else rows[:0])
    elif isinstance(estimator, KFold):
        repeat, fold = divmod(number, min(estimator.folds, int(groups.max()) + 1))
        folds = stratified_folds(y, groups, estimator.folds, seed_for(seed, "kfold", trial, repeat))
        is_test = folds == fold
    elif isinstance(estimator, Bootstrap):
        n_groups = int(groups.max()) + 1
        drawn = np.random.default_rng(seed_for(seed, "bootstrap", trial, number)).integers(
            n_groups, size=n_groups
        )
        copies = np.bincount(drawn, minlength=n_groups)[groups]
        return Split(rows.repeat(copies), rows[copies == 0])
    else:
        is_test = groups == number
    return Split(rows[~is_test], rows[is_test])


def _random_holdout(samples: Samples, fraction: float, seed: int) -> NDArray[np.bool_]:
    """Line the groups up by class, in random order, and take them at even steps."""
    rng = np.random.default_rng(seed)
    first_rows = np.unique(samples.groups, return_index=True)[1]
    class_start = np.unique(samples.y, return_index=True)[1][samples.y[first_rows]]
    n_groups = len(first_rows)
    order = np.lexsort((rng.permutation(n_groups), class_start))
    n_test = min(max(round(fraction * n_groups), 1), n_groups - 1)
    taken = order[((np.arange(n_test) + rng.random()) * n_groups / n_test).astype(np.int64)]
    return np.isin(samples.groups, taken)


def shuffled(samples: Samples, seed: int, number: int) -> Samples:
    """Labels exchanged between whole groups; a group of several classes is shuffled within."""
    rng = np.random.default_rng(seed_for(seed, "shuffle", number))
    y, groups = samples.y.copy(), samples.groups
    first_rows = np.unique(groups, return_index=True)[1]
    label = y[first_rows]
    mixed = np.bincount(groups, y != label[groups]) > 0
    side = np.zeros(len(label), bool) if samples.is_test is None else samples.is_test[first_rows]
    for exchanged in (~mixed & side, ~mixed & ~side):
        label[exchanged] = rng.permutation(label[exchanged])
    y = np.where(mixed[groups], y, label[groups])
    for group in np.flatnonzero(mixed):
        y[groups == group] = rng.permutation(y[groups == group])
    return samples._replace(y=y)


def accuracies(y: Ints, predicted: Ints, trial: Ints, n_trials: int) -> tuple[Floats, Floats]:
    """Each trial's accuracy and balanced accuracy, from the pooled held-out predictions."""
    n_classes = int(y.max()) + 1
    cell, shape = trial * n_classes + y, (n_trials, n_classes)
    tested = np.bincount(cell, minlength=n_trials * n_classes).reshape(shape)
    hits = np.bincount(cell, y == predicted, minlength=n_trials * n_classes).reshape(shape)
    recalls = hits / np.maximum(tested, 1)
    return hits.sum(1) / tested.sum(1), recalls.sum(1) / np.count_nonzero(tested, axis=1)


def bootstrap_accuracies(
    y: Ints, refitted: Ints, rows: Ints, predicted: Ints, plus: bool
) -> tuple[float, float]:
    """The .632 or .632+ accuracy (Efron & Tibshirani 1997), plain and with classes weighted alike.

    `refitted` is what the model of all samples predicts for them; `predicted` is out of bag.
    """
    times_out = np.bincount(rows, minlength=len(y))
    out = times_out > 0
    if not out.any():
        return np.nan, np.nan
    row_errors = np.bincount(rows, predicted != y[rows], minlength=len(y))[out] / times_out[out]
    estimates = []
    for weights in (np.ones(len(y)), 1 / np.bincount(y)[y]):
        weights /= weights.sum()
        training = weights @ (refitted != y)
        out_of_bag = np.average(row_errors, weights=weights[out])
        error = 0.368 * training + 0.632 * out_of_bag
        shares = [np.bincount(labels, weights, y.max() + 1) for labels in (y, refitted)]
        no_information = shares[0] @ (1 - shares[1])
        if plus and out_of_bag > training and no_information > training:
            excess = min(out_of_bag, no_information) - training
            overfit = excess / (no_information - training)
            error += excess * 0.368 * 0.632 * overfit / (1 - 0.368 * overfit)
        estimates.append(float(1 - error))
    return estimates[0], estimates[1]
