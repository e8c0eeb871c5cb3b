"""How well classes are told apart."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from genesel.core.balance import class_weights
from genesel.core.numbering import renumbered
from genesel.core.outcome import Classes
from genesel.core.probabilities import expit, logit
from genesel.evaluation import probabilities
from genesel.evaluation.estimates import Estimate, mean_of, unknown, within_cohorts
from genesel.evaluation.held_out import HeldOut, Question
from genesel.evaluation.intervals import UNKNOWN, Interval, interval
from genesel.evaluation.shares import effective_samples, share
from genesel.kernels.arrays import Floats, Ints, Mask

# An AUC near 1 has hardly any variance, but is known no better than a share of so many trials.
_AUC_TRIALS_PER_SAMPLE = 1.5
_MOST_UNEVENNESS = 3  # one tiny class must not make all the others' accuracy look unknown
_ROC_STEPS = np.linspace(0, 1, 401)


class Roc(NamedTuple):
    false_positive_rate: Floats
    true_positive_rate: Floats


def accuracy(held: HeldOut) -> Estimate:
    """A model is only as settled as its rare classes make it."""
    sizes = np.bincount(held.codes, held.weights)[_present(held)]
    unevenness = min(sizes.mean() * (1 / sizes).mean(), _MOST_UNEVENNESS)
    return share(held, held.predicted == held.codes, held.even_weights)._replace(rise=unevenness)


def recall(held: HeldOut, label: int) -> Estimate:
    """The mean over the cohorts that have the class."""
    return share(held, held.predicted == label, held.estimate(_by_class) * (held.codes == label))


def balanced_accuracy(held: HeldOut) -> Estimate:
    """The mean recall. A cohort's own mix of classes, or its lack of one, cannot raise it."""
    weights, right = held.estimate(_by_class), held.predicted == held.codes
    recalls = np.bincount(held.codes, weights * right)
    influence = weights * (right - recalls[held.codes]) / weights.sum()
    return share(held, right, weights)._replace(influence=influence)


@within_cohorts
def auc(held: HeldOut) -> Estimate:
    """The mean of each class against the rest. One that training lacked counts as chance."""
    present, mirrored = _present(held), held.scores.shape[1] == 2
    own = [label for label in present if label not in held.foreign_classes] or present
    return mean_of(class_auc(held, label) for label in own[-1 if mirrored else 0 :])


@within_cohorts
def class_auc(held: HeldOut, label: int) -> Estimate:
    """With DeLong's influence: each row's share of the other side that it is ordered well with."""
    case = held.codes == label
    if case.all() or not case.any():
        return unknown(held)
    shares, ordered = _placements(held, label, np.zeros(len(held), np.int64))
    value = min(float((shares * case) @ ordered), 1)
    trials = _AUC_TRIALS_PER_SAMPLE * effective_samples(held, shares)
    return Estimate(value, shares * (ordered - value), trials=trials)


def values_by_part(held: HeldOut, parts: Ints) -> dict[str, Floats]:
    """The compared metrics of each part by itself. A grid's many trials take one pass so."""

    def mean(values: np.ndarray, weights: Floats) -> Floats:
        totals = np.bincount(parts, weights)
        return np.bincount(parts, weights * values) / np.where(totals > 0, totals, np.nan)

    each, mirrored = [], held.scores.shape[1] == 2
    for label in range(mirrored, held.scores.shape[1]):
        shares, ordered = _placements(held, label, parts)
        has_both = np.bincount(parts, shares) > 1.5
        own = mean(ordered, shares * (held.codes == label))
        each.append(np.where(has_both, own, np.nan))
    counts, right = np.isfinite(each).sum(axis=0), held.predicted == held.codes
    return {
        "auc": np.nansum(each, axis=0) / np.where(counts, counts, np.nan),
        "balanced_accuracy": mean(right, _evened(held.weights, parts, held.codes)),
        "accuracy": mean(right, held.weights),
    }


def _placements(held: HeldOut, label: int, parts: Ints) -> tuple[Floats, Floats]:
    """Within its part, each row's share of its side, and of the other that it is well placed to."""
    case = held.codes == label
    shares = _evened(held.weights, parts, case)
    ranks = renumbered(held.scores[:, label])
    keys, step = np.unique(parts * len(held) + ranks, return_inverse=True)
    first = np.searchsorted(keys, keys - keys % len(held))

    def below(side: Mask) -> Floats:
        at = np.bincount(step, shares * side)
        before = at.cumsum() - at
        return (before - before[first] + at / 2)[step]

    return shares, np.where(case, below(~case), 1 - below(case))


def _evened(weights: Floats, parts: Ints, kinds: np.ndarray) -> Floats:
    """To sum to 1 for each kind in each part."""
    return class_weights(parts * (int(kinds.max()) + 1) + kinds, weights)


COMPARED = {"auc": auc, "balanced_accuracy": balanced_accuracy, "accuracy": accuracy}
CHANCE = 0.5


def figures(held: HeldOut, question: Question) -> dict[str, Interval]:
    found = {name: interval(held.estimate(m), held) for name, m in reversed(COMPARED.items())}
    if (positive := question.positive) is not None:
        found["sensitivity"] = interval(recall(held, positive), held)
        found["specificity"] = interval(recall(held, 1 - positive), held)
        found["ppv"], found["npv"] = _predictive_values(
            held, question, found["sensitivity"], found["specificity"]
        )
    return found | probabilities.figures(held, question)


def majority_figures(held: HeldOut) -> dict[str, Interval]:
    """The accuracies of always naming the largest class."""
    guess = replace(held, predicted=np.full(len(held), np.bincount(held.codes).argmax()))
    return {m.__name__: interval(m(guess), guess) for m in (accuracy, balanced_accuracy)}


def effects(X: Floats, outcome: Classes, question: Question) -> Floats:
    """Hedges' g: the positive class's lead over the other, in their pooled standard deviation.

    With more classes, that of the class that stands out most, over the rest.
    """
    labels = range(len(outcome.names)) if question.positive is None else [question.positive]
    each = np.array([_hedges_g(X, outcome.codes == label) for label in labels])
    return each[np.nan_to_num(abs(each), nan=-1).argmax(axis=0), np.arange(X.shape[1])]


def confusion(held: HeldOut) -> Floats:
    """Samples of each true class (rows) by predicted class, as the mean over the repeats.

    A last column counts those that got no answer.
    """
    n_classes = held.scores.shape[1]
    counts = np.zeros((n_classes, n_classes + 1))
    np.add.at(counts, (held.codes, held.predicted), held.weights)
    return counts


def roc(held: HeldOut, label: int) -> Roc:
    """One class against the rest, at even steps of false positives; with cohorts, their mean."""
    parts = [own for _, own in held.by_cohort.values() if 0 < (own.codes == label).mean() < 1]
    curves = [_sensitivities(own, label) for own in parts or [held]]
    return Roc(np.append(0, _ROC_STEPS), np.append(0, np.mean(curves, axis=0)))


def _sensitivities(held: HeldOut, label: int) -> Floats:
    case = held.codes == label
    if case.all() or not case.any():
        return np.full(len(_ROC_STEPS), np.nan)
    step = renumbered(-held.scores[:, label])
    passed = (np.bincount(step, held.weights * side).cumsum() for side in (~case, case))
    false, true = (np.append(0, counts / counts[-1]) for counts in passed)
    return np.interp(_ROC_STEPS, false, true)


def _hedges_g(X: Floats, case: Mask) -> Floats:
    if case.all() or not case.any() or (freedom := len(X) - 2) < 2:
        return np.full(X.shape[1], np.nan)
    sides = X[case], X[~case]
    spread = np.sqrt(sum(len(side) * side.var(axis=0) for side in sides) / freedom)
    gap = sides[0].mean(axis=0) - sides[1].mean(axis=0)
    return gap / np.where(spread > 1e-12, spread, np.nan) * (1 - 3 / (4 * freedom - 1))


def _by_class(held: HeldOut) -> Floats:
    """Weights that sum to 1 in each class, and count its cohorts alike."""
    weights = held.weights
    if held.cohorts is not None:
        weights = _evened(weights, held.cohorts, held.codes)
    return class_weights(held.codes, weights)


def _present(held: HeldOut) -> list[int]:
    return np.flatnonzero(np.bincount(held.codes)).tolist()


def _predictive_values(
    held: HeldOut, question: Question, sensitivity: Interval, specificity: Interval
) -> tuple[Interval, Interval]:
    assert question.positive is not None
    if question.prevalence is None and not held.by_cohort:
        ppv, npv = (
            interval(share(held, held.codes == k, held.weights * (held.predicted == k)), held)
            for k in (question.positive, 1 - question.positive)
        )
        return ppv, npv
    prevalence = probabilities.prevalence(held, question)
    return (
        _by_bayes(sensitivity, specificity, prevalence),
        _by_bayes(specificity, sensitivity, 1 - prevalence),
    )


def _by_bayes(own: Interval, other: Interval, prevalence: float) -> Interval:
    """How often a call is right, from the recall of its class and of the other.

    The limits join those of the two recalls on the scale of logs (Zou and Donner's MOVER).
    """
    if np.isnan(own.estimate + other.estimate) or (own.estimate, other.estimate) == (0, 1):
        return UNKNOWN
    with np.errstate(divide="ignore", invalid="ignore"):
        true, false = np.log(own), np.log1p(-np.array(other))
        ratio, corners = true[0] - false[0], true[1:] - false[1:]
        joined = ratio + np.array([-1, 1]) * np.hypot(true[1:] - true[0], false[1:] - false[0])
    limits = np.where(np.isfinite(joined), joined, corners)
    return Interval(*expit(logit(prevalence) + np.append(ratio, limits)).tolist())
