"""Outer splits and shuffles. Nothing here knows what it validates."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from genesel.core.balance import class_weights
from genesel.core.design import Design
from genesel.core.folds import stratified_folds
from genesel.core.seeds import seed_for
from genesel.kernels.arrays import Ints, Mask
from genesel.settings.estimators import Bootstrap, Estimator, Holdout, KFold, Loocv

FINAL = -1  # the split that gives a trial's panel: all samples, or the training part of a holdout


class Split(NamedTuple):
    train: Ints
    test: Ints


def fitted_to(estimator: Estimator, design: Design) -> Estimator:
    """Where there are splits enough for it, each cohort is left out once."""
    if isinstance(estimator, KFold) and design.cells:  # so many rows leave a repeat nothing to add
        estimator = estimator.model_copy(update={"repeats": 1})
    if isinstance(estimator, KFold) and design.across_cohorts:
        n_cohorts = design.blocks.max() + 1
        if n_cohorts <= estimator.folds * estimator.repeats:
            return Loocv(final_fit=estimator.final_fit)
    return estimator


def split_numbers(estimator: Estimator, design: Design) -> range:
    """The splits of one trial."""
    n_blocks = int(design.blocks.max()) + 1
    match estimator:
        case KFold():
            count = min(estimator.folds, n_blocks) * estimator.repeats
            return range(FINAL if estimator.final_fit else 0, count)
        case Loocv():
            return range(FINAL if estimator.final_fit else 0, n_blocks)
        case Bootstrap():
            return range(FINAL, estimator.resamples)
    return range(FINAL, 0)


def varies_by_trial(estimator: Estimator, design: Design, number: int) -> bool:
    if isinstance(estimator, Holdout):
        return design.is_test is None
    return number != FINAL and not isinstance(estimator, Loocv)


def make_split(estimator: Estimator, design: Design, seed: int, trial: int, number: int) -> Split:
    blocks, rows = design.blocks, np.arange(len(design))
    n_blocks, copies = int(blocks.max()) + 1, np.ones(len(design), np.int64)
    if isinstance(estimator, Holdout):
        is_test = design.is_test
        if is_test is None:
            seed = seed_for(seed, "holdout", trial)
            is_test = _random_holdout(design, estimator.test_fraction, seed)
    elif number == FINAL:
        # The bootstrap also needs the error on the training rows themselves.
        return Split(rows, rows if isinstance(estimator, Bootstrap) else rows[:0])
    elif isinstance(estimator, KFold):
        repeat, fold = divmod(number, min(estimator.folds, n_blocks))
        seed = seed_for(seed, "kfold", trial, repeat)
        is_test = stratified_folds(design.outcome.strata, blocks, estimator.folds, seed) == fold
    elif isinstance(estimator, Bootstrap):
        rng = np.random.default_rng(seed_for(seed, "bootstrap", trial, number))
        copies = np.bincount(rng.integers(n_blocks, size=n_blocks), minlength=n_blocks)[blocks]
        is_test = copies == 0
    else:
        is_test = blocks == number
    # A patient may have samples in a cohort that is tested, and in one that is not.
    copies[np.bincount(design.groups, is_test)[design.groups] > 0] = 0
    return Split(rows.repeat(copies), rows[is_test])


def _random_holdout(design: Design, fraction: float, seed: int) -> Mask:
    """Line the blocks up by stratum, in random order, and take them at even steps."""
    rng = np.random.default_rng(seed)
    first_rows = np.unique(design.blocks, return_index=True)[1]
    _, starts, strata = np.unique(design.outcome.strata, return_index=True, return_inverse=True)
    n_blocks = len(first_rows)
    order = np.lexsort((rng.permutation(n_blocks), starts[strata[first_rows]]))
    n_test = min(max(round(fraction * n_blocks), 1), n_blocks - 1)
    taken = order[((np.arange(n_test) + rng.random()) * n_blocks / n_test).astype(np.int64)]
    return np.isin(design.blocks, taken)


def shuffled(design: Design, seed: int, number: int) -> Design:
    """Outcomes exchanged between whole groups of one cohort, or within a group that has several.

    Covariates go with their outcome, so that only the genes lose their link to it.
    """
    rng = np.random.default_rng(seed_for(seed, "shuffle", number))
    groups, outcomes = design.groups, design.outcome.as_array()
    givers = np.unique(groups, return_index=True)[1]  # the row that gives each group its outcome
    mixed = np.bincount(groups, outcomes != outcomes[givers][groups]) > 0
    parts = (
        np.zeros(len(givers), np.int64) if design.cohorts is None else 2 * design.cohorts[givers]
    )
    parts += 0 if design.is_test is None else ~design.is_test[givers]
    for part in np.unique(parts):
        exchanged = ~mixed & (parts == part)
        givers[exchanged] = rng.permutation(givers[exchanged])
    rows = np.where(mixed[groups], np.arange(len(groups)), givers[groups])
    for group in np.flatnonzero(mixed):
        rows[groups == group] = rng.permutation(rows[groups == group])
    moved = design[rows]
    return replace(design, outcome=moved.outcome, covariates=moved.covariates)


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
    for weights in (np.ones(len(y)), class_weights(y)):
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
