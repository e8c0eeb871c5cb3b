"""From a predictor's scores to what is reported, as learned from scores that it did not fit."""

from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Protocol

import numpy as np

from genesel.core.balance import class_weights, likeness_in_groups, sample_shares
from genesel.core.outcome import Classes
from genesel.core.positive import positive_class
from genesel.core.probabilities import softmax
from genesel.core.training import Training
from genesel.kernels.arrays import Floats, Ints, Mask
from genesel.pipeline.pool import Pool
from genesel.settings.cell import Method

SHARPNESS = (0.02, 100.0)  # the range of the factor on the log probabilities


class Decision(Protocol):
    def __call__(self, scores: Floats) -> tuple[Floats, np.ndarray]:
        """The scores to report, and each sample's prediction."""


@dataclass(frozen=True, eq=False)
class ClassDecision:
    classes: Ints  # the study's number for each of the predictor's classes
    n_classes: int  # of the study
    sharpness: float = 1.0  # the factor on the log probabilities
    positive: int | None = None  # of the predictor's two classes, if either of the next is set
    prevalence: float | None = None  # the positive class's share, in place of a half
    threshold: float | None = None  # its reported probability, from which it is predicted

    def __call__(self, scores: Floats) -> tuple[Floats, np.ndarray]:
        best = scores.argmax(axis=1)
        if self.sharpness != 1 or self.prevalence:
            scores = softmax(self.sharpness * _logs(scores) + np.log(self._priors()))
        if self.threshold is not None and self.positive is not None:
            found = scores[:, self.positive] >= self.threshold
            best = np.where(found, self.positive, 1 - self.positive)
        reported = np.zeros((len(scores), self.n_classes))
        reported[:, self.classes] = scores
        return reported, self.classes[best]

    def at_prevalence(self, positive: int, prevalence: float) -> "ClassDecision":
        """With probabilities for another prevalence. Each sample keeps its class."""
        before, threshold = self.prevalence or 0.5, self.threshold
        if threshold is not None:
            moved = threshold * prevalence / before
            threshold = moved / (moved + (1 - threshold) * (1 - prevalence) / (1 - before))
        return replace(self, positive=positive, prevalence=prevalence, threshold=threshold)

    def _priors(self) -> Floats:
        if self.prevalence is None:
            return np.ones(1)
        return np.where(np.arange(2) == self.positive, self.prevalence, 1 - self.prevalence)


def fit_decision(pool: Pool, method: Method, unseen: Floats | None) -> Decision:
    """`unseen` has each training row's scores from a fit without it; NaN where there is none."""
    outcome = pool.design.outcome
    assert isinstance(outcome, Classes)
    classes, n_classes = np.flatnonzero(outcome.sizes), len(outcome.names)
    sharpness, positive, prevalence, threshold = 1.0, None, None, None
    known = np.zeros(len(outcome), bool) if unseen is None else ~np.isnan(unseen[:, 0])
    y = pool.data.y[known]
    if unseen is not None and known.any() and method.classifier.calibrated:
        sharpness = _sharpness(unseen, pool.data, known)
    if len(classes) == n_classes == 2 and (method.prevalence or method.sets_threshold):
        positive = positive_class(outcome.names, method.positive)
        prevalence = method.prevalence and method.prevalence / 100
    decision = ClassDecision(classes, n_classes, sharpness, positive, prevalence)
    if unseen is not None and positive is not None and method.sets_threshold and len(set(y)) == 2:
        threshold = _threshold(decision(unseen[known])[0][:, positive], y == positive, method)
    return ClassDecision(classes, n_classes, sharpness, positive, prevalence, threshold)


def _sharpness(probabilities: Floats, seen: Training, known: Mask) -> float:
    """The factor with the least loss, by bisection. As in Platt's way, no label is quite sure."""
    y, logs = seen.y[known], _logs(probabilities[known]).clip(-50)
    worth = sample_shares(y, seen.groups[known], likeness_in_groups(seen.X, seen.y, seen.groups))
    weights = class_weights(y, worth) / len(np.unique(y))
    logs -= logs.mean(axis=1, keepdims=True)
    leads = logs[np.arange(len(y)), y]
    lead = weights @ leads
    aimed = lead * (1 - 1 / (worth.sum() + 2))
    low, high = SHARPNESS
    for _ in range(11):
        factor = np.sqrt(low * high)
        expected = weights @ (softmax(factor * logs) * logs).sum(axis=1)
        low, high = (factor, high) if expected < aimed else (low, factor)
    # Noise has a lead half of the time. As in James and Stein's way, chance's part is taken off.
    variance = np.square(weights * (leads - lead)) @ (1 / worth)
    return float(max(low * (1 - variance / (lead**2 + 1e-300)), SHARPNESS[0]))


def _threshold(probabilities: Floats, is_positive: np.ndarray, method: Method) -> float:
    odds = _logs(probabilities) - _logs(1 - probabilities)
    if method.sensitivity:
        cut = _bound(odds[is_positive], method.sensitivity / 100)
    else:
        cut = -_bound(-odds[~is_positive], (method.specificity or 50) / 100)
    return float(1 / (1 + np.exp(-np.clip(cut, -700, 36))))


def _bound(scores: Floats, share: float) -> float:
    """A score that a new sample exceeds with this chance, by its place among the ordered ones."""
    ordered, place = np.sort(scores), (len(scores) + 1) * (1 - share)
    if place >= 1:
        return float(np.interp(place, np.arange(1, len(scores) + 1), ordered)) - 1e-9
    # Too few to reach so far into the tail: go on from the lowest as a normal one would.
    tail = NormalDist().inv_cdf
    beyond = tail(1 / (len(scores) + 1)) - tail(max(1 - share, 1e-4))
    return float(ordered[0] - beyond * scores.std()) - 1e-9


def _logs(probabilities: Floats) -> Floats:
    return np.log(np.maximum(probabilities, 1e-300))
