"""Whether predicted probabilities can be taken at their word, and what acting on them gains.

With two classes they are those of the positive one; with more, those of the likeliest class.
"""

from typing import NamedTuple

import numpy as np

from genesel.core.balance import class_weights
from genesel.core.probabilities import expit, logit
from genesel.evaluation.estimates import UNBOUNDED, Estimate, unknown, weighted_mean
from genesel.evaluation.held_out import HeldOut, Question
from genesel.evaluation.intervals import Interval, interval
from genesel.evaluation.shares import share
from genesel.kernels.arrays import Floats, Mask

_SUREST = 1e-9  # a probability of 0 or 1 has no logit
_MOST_BINS, _SAMPLES_PER_BIN = 10, 12
_NEWTON_STEPS = 40


class Bin(NamedTuple):
    predicted: float
    observed: Interval


class NetBenefit(NamedTuple):
    """True positives less weighted false positives, per person, at each threshold."""

    model: Floats
    treat_all: Floats


def figures(held: HeldOut, question: Question) -> dict[str, Interval]:
    weights = _population(held, question)
    probability, happened = _forecasts(held, question)
    log_odds = logit(probability.clip(_SUREST, 1 - _SUREST))
    ones = np.ones_like(log_odds)
    estimates = {
        "brier": brier(held, weights),
        "calibration_intercept": _coefficient(held, ones[None], log_odds, happened, weights),
        "calibration_slope": _coefficient(held, np.array([ones, log_odds]), 0, happened, weights),
    }
    return {name: interval(estimate, held) for name, estimate in estimates.items()}


def prevalence(held: HeldOut, question: Question) -> float:
    """The stated one, or the study's."""
    own = np.average(held.codes == question.positive, weights=held.weights)
    return float(own) if question.prevalence is None else question.prevalence


def brier(held: HeldOut, weights: Floats) -> Estimate:
    """From 0 to 1 for two classes, and from 0 to 2 for more, as is usual."""
    true = held.scores[np.arange(len(held)), held.codes]
    errors = np.maximum(np.einsum("ij,ij->i", held.scores, held.scores) - 2 * true + 1, 0)
    worst = 1 if held.scores.shape[1] == 2 else 2
    return weighted_mean(errors * worst / 2, weights, (0, worst))._replace(rise=0)


def calibration_curve(held: HeldOut, question: Question) -> list[Bin]:
    """In bins of equally many predictions."""
    weights = _population(held, question)
    probability, happened = _forecasts(held, question)
    n_bins = int(np.clip(held.weights.sum() // _SAMPLES_PER_BIN, 3, _MOST_BINS))
    place = np.searchsorted(np.quantile(probability, np.arange(1, n_bins) / n_bins), probability)
    return [
        Bin(
            weighted_mean(probability, own).value,
            interval(share(held, happened, own)._replace(rise=0), held),
        )
        for own in (weights * (place == number) for number in np.unique(place))
    ]


def net_benefit(held: HeldOut, question: Question, thresholds: Floats) -> NetBenefit:
    """Vickers and Elkin's, of treating those whose probability reaches the threshold."""
    weights = _population(held, question)
    probability, case = _forecasts(held, question)
    reached = np.searchsorted(thresholds, probability, side="right")
    true, false = (
        np.bincount(reached, weights * side, len(thresholds) + 1)[::-1].cumsum()[::-1]
        for side in (case, ~case)
    )
    harm = thresholds / (1 - thresholds)
    return NetBenefit(true[1:] - harm * false[1:], true[0] - harm * false[0])


def _forecasts(held: HeldOut, question: Question) -> tuple[Floats, Mask]:
    if question.positive is None:
        return held.scores.max(axis=1), held.scores.argmax(axis=1) == held.codes
    return held.scores[:, question.positive], held.codes == question.positive


def _population(held: HeldOut, question: Question) -> Floats:
    """Weights that sum to 1, count cohorts alike, and give any stated prevalence."""
    weights = held.even_weights
    if question.prevalence is not None and question.positive is not None:
        wanted = np.where(
            held.codes == question.positive, question.prevalence, 1 - question.prevalence
        )
        weights = wanted * class_weights(held.codes, weights)
    return weights / weights.sum()


def _coefficient(
    held: HeldOut, terms: Floats, offset: Floats | float, happened: Mask, weights: Floats
) -> Estimate:
    """The last term's in a logistic regression. Unknown if the outcomes can be separated."""

    def loss(coefficients: Floats) -> float:
        scores = offset + coefficients @ terms
        return float(weights @ np.logaddexp(0, np.where(happened, -scores, scores)))

    cases, others = terms[-1][happened], terms[-1][~happened]
    if not (len(cases) and len(others)) or (
        len(terms) > 1 and (cases.min() >= others.max() or others.min() >= cases.max())
    ):
        return unknown(held)
    coefficients = np.zeros(len(terms))
    least = loss(coefficients)
    for _ in range(_NEWTON_STEPS):
        fitted = expit(offset + coefficients @ terms)
        inverse = np.linalg.pinv((terms * weights * fitted * (1 - fitted)) @ terms.T)
        influence = inverse @ (terms * weights * (happened - fitted))
        step = influence.sum(axis=1)
        if abs(step).max() < 1e-7:
            return Estimate(float(coefficients[-1]), influence[-1], UNBOUNDED)
        while (tried := loss(coefficients + step)) > least + 1e-12:
            step /= 2
        coefficients, least = coefficients + step, tried
    return unknown(held)
