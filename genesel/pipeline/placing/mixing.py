"""A new cohort's offsets, estimated together with its mix of classes.

A cohort of nearly all patients and a cohort with shifted markers have the same means. What tells
them apart is how far genes usually shift, and how the samples lie about their mean.
"""

from typing import NamedTuple

import numpy as np

from genesel.core.matrix import evenly
from genesel.core.probabilities import softmax
from genesel.kernels.arrays import Floats

_HEED = 0.15  # the weight of the samples' shape: classes are not quite normal, nor quite as before
_UNSTEADY = 0.5  # the variance of a marker's effect between cohorts, as a share of its square
_IN_STEP = 0.05  # the share of the markers' offsets that mimics a change of mix
_LEAN = 1.2  # towards the majority, since an error about it costs more samples
_MOST_ROWS = 300


class Markers(NamedTuple):
    """In units of their SD within classes."""

    means: Floats  # classes by genes
    drift: Floats  # the variance of each one's offset in this cohort
    steadiness: float  # a gene's spread is drawn towards the expected one as by so many samples


def class_mix(X: Floats, markers: Markers, correlations: Floats) -> tuple[Floats, float]:
    """Each class's share of these rows, and the largest standard error among the shares."""
    unit = np.sqrt(1 + _UNSTEADY * markers.means.var(axis=0))
    X = X[evenly(len(X), _MOST_ROWS)] / unit
    markers = markers._replace(means=markers.means / unit, drift=markers.drift / unit**2)
    mixes = _possible_mixes(len(markers.means))
    evidence, seen = _weighed(X, markers, correlations, mixes)
    # With many classes no drawn mix comes near, so the best one is improved upon.
    for _ in range(8 if len(markers.means) > 3 else 0):
        better = seen[[evidence.argmax()]]
        its_evidence, its_seen = _weighed(X, markers, correlations, better)
        if its_evidence[0] < evidence.max() + 1:
            break
        mixes, seen = np.vstack([mixes, better]), np.vstack([seen, its_seen])
        evidence = np.append(evidence, its_evidence)
    chances = softmax(evidence)
    mix = chances @ mixes
    leaning = mix**_LEAN
    return leaning / leaning.sum(), float(np.sqrt(chances @ np.square(mixes - mix)).max())


def without_offsets(X: Floats, markers: Markers, mix: Floats) -> Floats:
    """Each column moved and stretched to what this mix should give. Gaps stay."""
    present = ~np.isnan(X)
    n = np.maximum(present.sum(axis=0), 1)
    mean = np.nansum(X, axis=0) / n
    gains = _gains(np.nansum(np.square(X - mean), axis=0), n, markers, mix[None])[0]
    believed = markers.drift / (markers.drift + 1 / n)
    return (X - mean) * gains + mean - (mean - mix @ markers.means) * believed


def _possible_mixes(n_classes: int) -> Floats:
    """Most are even, some lopsided, and a few of one class."""
    random, count = np.random.default_rng(0), min(30 * (n_classes - 1), 100)
    drawn = [random.dirichlet(np.full(n_classes, even), count) for even in (1.0, 3.0)]
    # Turned round, so that no class is favoured by the draw.
    turned = [np.roll(np.vstack(drawn), turn, axis=1) for turn in range(min(n_classes, 3))]
    return np.vstack([*turned, np.eye(n_classes), np.eye(n_classes)])


def _gains(squares: Floats, n: Floats | int, markers: Markers, mixes: Floats) -> Floats:
    """Mixes by genes: the factor that gives each gene the spread which the mix should have."""
    expected = 1 + mixes @ np.square(markers.means) - np.square(mixes @ markers.means)
    seen = np.maximum(squares / np.maximum(n - 1, 1), 0.01)
    return (expected / seen) ** ((n - 1) / (n - 1 + markers.steadiness) / 2)


def _weighed(
    X: Floats, markers: Markers, correlations: Floats, mixes: Floats
) -> tuple[Floats, Floats]:
    """For each mix, its log evidence, and the mix that the rows then seem to have."""
    means, drift, _ = markers
    n, mean, centres = len(X), X.mean(axis=0), mixes @ means
    X = X - mean
    gains = _gains(np.square(X).sum(axis=0), n, markers, mixes)
    precision = np.linalg.inv(correlations).astype(np.float64)
    axes = precision @ means.T
    logits = X @ (gains[:, :, None] * axes)
    logits += (centres @ axes - (means * axes.T).sum(axis=1) / 2 + np.log(mixes + 1e-9))[:, None]
    top = logits.max(axis=2, keepdims=True)
    odds = np.exp(logits - top)
    totals = odds.sum(axis=2, keepdims=True)
    shape = (np.log(totals) + top).sum(axis=(1, 2)) + n * np.log(gains).sum(axis=1)
    shape -= _squared(gains, precision * (X.T @ X)) / 2
    shape -= n * _squared(centres, precision) / 2
    along: Floats = means / (np.linalg.norm(means, axis=0) + 1e-9) * np.sqrt(drift)
    shifts = np.sum([np.diag(drift), _IN_STEP * along.T @ along, correlations / n], axis=0)
    evidence = _HEED * shape - _squared(mean - centres, np.linalg.inv(shifts)) / 2
    return evidence, (odds / totals).mean(axis=1)


def _squared(rows: Floats, matrix: Floats) -> Floats:
    return (rows @ matrix * rows).sum(axis=1)
