"""What held-out predictions say about the model that is fitted on all samples."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv

from genesel.kernels.arrays import Floats, Ints

# benchmarks/interval_coverage.py measures the coverage that these constants give.
# Cross-validation's errors are correlated, and the final model has its own luck with the genes, so
# a sample counts as less than one binomial trial.
TRIALS_PER_SAMPLE = 0.5
# The final model learns from more samples than a fold's does. The upper limit allows for its errors
# falling in proportion, as from four fifths of the samples to all.
ERRORS_KEPT = 0.8
# With few groups a class they fall faster: at this many, to half of that.
SMALL_CLASS = 6
# What has learned nothing gains nothing from more samples. At this skill it gains in full.
FULL_SKILL = 0.5
# One tiny class must not make the accuracy of all the others look unknown.
LEAST_EVENNESS = 1 / 3


@dataclass(frozen=True)
class HeldOut:
    """Pooled predictions, a row each. A sample has a row for every time that it was held out."""

    y: Ints
    probabilities: Floats  # rows by classes
    samples: Ints
    groups: Ints

    @property
    def predicted(self) -> Ints:
        return self.probabilities.argmax(axis=1)

    @property
    def n_classes(self) -> int:
        return self.probabilities.shape[1]

    @property
    def weights(self) -> Floats:
        """Each row's share of its sample."""
        return 1 / np.bincount(self.samples)[self.samples]


class Interval(NamedTuple):
    """A share, from 0 to 1, with its 95% limits. All are NaN where no sample was held out."""

    estimate: float
    low: float
    high: float


class Roc(NamedTuple):
    false_positive_rate: Floats
    true_positive_rate: Floats
    auc: float


def accuracy(held: HeldOut) -> Interval:
    """A model is only as settled as its rare classes make it, so unequal ones count for less."""
    evenness = _effective_groups(held, _balanced(held)) / _effective_groups(held, held.weights)
    return _share_correct(held, held.weights, min(max(evenness, LEAST_EVENNESS), 1))


def balanced_accuracy(held: HeldOut) -> Interval:
    """The mean recall of the classes that were held out."""
    return _share_correct(held, _balanced(held))


def recalls(held: HeldOut) -> list[Interval]:
    return [_share_correct(held, held.weights * (held.y == k)) for k in range(held.n_classes)]


def confusion(held: HeldOut) -> Floats:
    """Samples of each true class (rows) by predicted class, as the mean over the repeats."""
    counts = np.zeros((held.n_classes, held.n_classes))
    np.add.at(counts, (held.y, held.predicted), held.weights)
    return counts


def roc(held: HeldOut, label: int) -> Roc:
    """One class against the rest. With either side missing: no points, and an AUC of NaN."""
    positive = held.y == label
    if positive.all() or not positive.any():
        return Roc(np.empty(0), np.empty(0), np.nan)
    _, step = np.unique(-held.probabilities[:, label], return_inverse=True)
    passed = (np.bincount(step, held.weights * side).cumsum() for side in (~positive, positive))
    false, true = (np.append(0, counts / counts[-1]) for counts in passed)
    return Roc(false, true, float(np.trapezoid(true, false)))


def _balanced(held: HeldOut) -> Floats:
    return held.weights / np.bincount(held.y, held.weights)[held.y]


def _effective_groups(held: HeldOut, weights: Floats) -> float:
    """Kish's effective number of independent groups."""
    of_group = np.bincount(held.groups, weights)
    return of_group.sum() ** 2 / np.square(of_group).sum()


def _share_correct(held: HeldOut, weights: Floats, evenness: float = 1) -> Interval:
    """Clopper and Pearson's interval."""
    if not weights.any():
        return Interval(np.nan, np.nan, np.nan)
    share = float(np.average(held.predicted == held.y, weights=weights))
    trials = TRIALS_PER_SAMPLE * evenness * _effective_groups(held, weights)
    right, wrong = share * trials, (1 - share) * trials
    low = betaincinv(right, wrong + 1, 0.025) if right > 0 else 0
    high = betaincinv(right + 1, wrong, 0.975) if wrong > 0 else 1
    groups_per_class = len(np.unique(held.groups)) / len(np.unique(held.y))
    errors_kept = ERRORS_KEPT / (1 + (SMALL_CLASS / groups_per_class) ** 2)
    allowance = (1 - errors_kept) * (1 - high) * min(1, _skill(held) / FULL_SKILL)
    return Interval(share, float(low), float(high + allowance))


def _skill(held: HeldOut) -> float:
    """How far the balanced accuracy has come from chance to perfect."""
    sizes = np.bincount(held.y)
    hits = np.bincount(held.y, held.predicted == held.y)
    recalls = hits[sizes > 0] / sizes[sizes > 0]
    return max(0.0, recalls.sum() - 1) / max(len(recalls) - 1, 1)
