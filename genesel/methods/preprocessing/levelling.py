"""Any increasing scale, brought to one: a sample's anchor genes are matched to fixed levels.

It is quantile normalisation against a frozen reference, so it needs no other sample.
"""

from __future__ import annotations

from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, ClassVar

import numpy as np

from genesel.core.matrix import dense, evenly
from genesel.kernels.arrays import Floats, Ints
from genesel.kernels.jit import kernel
from genesel.methods.preprocessing.steps import Filling, Step, medians

ANCHORS = 400
FEWEST_ANCHORS = 30
# Where the blocks of sorted anchors end. Within a platform the tails can be followed closely.
FINE = (1 - np.cos(np.linspace(0, np.pi, 19)[1:])) / 2
COARSE = np.linspace(0, 1, 9)[1:]
_SKEW = 4  # an upper tail so many times as long as the lower one calls for logs
_OFTEN = 0.1  # the share of samples in which an anchor may be missing or undetected
_LOWEST = -1.7  # among the lowest anchors, values tell of depth and background


@dataclass(frozen=True, eq=False)
class WithinSample(Step):
    """Each value's place among its own sample's anchors, as a normal score."""

    normalises: ClassVar[bool] = True
    genes: Ints  # the anchors
    levels: Floats
    usual: Floats | None  # their values, if all cohorts are on one scale: for a row without them

    @classmethod
    def of(cls, table: Any, is_one_scale: bool, allowed: Ints) -> WithinSample:
        X = dense(table[evenly(table.shape[0], 300)])
        genes = allowed[anchors_among(dense(X, allowed))]
        anchors = X[:, genes]
        places = anchors.argsort(axis=1).argsort(axis=1).mean(axis=0).argsort().argsort()
        shares = 0.02 + 0.96 * (places + 0.5) / max(len(genes), 1)
        levels = np.round([NormalDist().inv_cdf(share) for share in shares], 3)
        usual = levels_of(Filling(medians(anchors))(anchors)) if is_one_scale else None
        return cls(genes, levels, usual)

    def __call__(self, X: Floats, table: Any) -> Floats:
        anchors = dense(table, self.genes)
        if self.usual is not None:
            too_few = np.isfinite(anchors).sum(axis=1, keepdims=True) < FEWEST_ANCHORS
            anchors = np.where(too_few, self.usual, anchors)
        scores = levelled(X, anchors, self.levels, COARSE)
        return np.maximum(scores, _LOWEST, out=scores)

    def describe(self) -> str:
        return f"ranked within each sample, against {len(self.genes)} anchor genes"


@dataclass(frozen=True, eq=False)
class LogsWhereLinear(Step):
    """For cohorts of which some are logs and some are not, with too few genes to rank."""

    normalises: ClassVar[bool] = True
    genes: Ints
    ceiling: float  # of a sample of logs

    def __call__(self, X: Floats, table: Any) -> Floats:
        is_linear = np.fmax.reduce(dense(table, self.genes), axis=1) > self.ceiling
        return np.where(is_linear[:, None], np.log2(X.clip(0) + 1), X)

    def describe(self) -> str:
        return "taken as log2(1 + value) in the samples that were not logs"


def anchors_among(X: Floats, most: int = ANCHORS) -> Ints:
    """Columns from all over the table that are nearly always measured and detected."""
    floors = np.fmin.reduce(X, axis=1, keepdims=True)
    lost = 1 - np.mean(floors < X, axis=0)
    lost[np.fmax.reduce(X, axis=0) == np.fmin.reduce(X, axis=0)] = 1
    enough = np.sort(lost)[: min(most, len(lost)) // 2].max(initial=0)
    usable = np.flatnonzero((lost <= max(_OFTEN, enough)) & (lost < 1))
    return usable[evenly(len(usable), most)]


def levels_of(anchors: Floats) -> Floats:
    """The median sorted sample, dealt out to the anchors in their usual order. It takes no gaps."""
    return np.median(np.sort(anchors, axis=1), axis=0)[anchors.mean(axis=0).argsort().argsort()]


def levelled(X: Floats, anchors: Floats, levels: Floats, ends: Floats = FINE) -> Floats:
    """Each row through the increasing curve that takes its anchors to their levels.

    A row with too few anchors, or all of one value, becomes NaN.
    """
    gaps = np.isnan(anchors)
    ordered, counts = np.sort(anchors, axis=1), anchors.shape[1] - gaps.sum(axis=1)  # gaps go last
    heights = (
        np.sort(np.where(gaps, np.nan, levels), axis=1) if gaps.any() else np.sort(levels)[None]
    )
    out, floors, knees = np.array(X, order="C"), ordered[:, :1].copy(), _knees(ordered, counts)
    skewed = np.flatnonzero(knees)
    for values in (out, ordered):
        above = (values[skewed] - floors[skewed]) / knees[skewed, None]
        values[skewed] = np.log(np.maximum(above + 1, 0.1))
    _follow_each(out, np.ascontiguousarray(ordered), np.ascontiguousarray(heights), counts, ends)
    return out


def _knees(ordered: Floats, counts: Ints) -> Floats:
    """For each row, where a logarithm should set in, or 0 if it needs none."""
    rows, last = np.arange(len(ordered)), np.maximum(counts - 1, 0)
    low, middle, high = ordered[rows, [counts // 50, last // 2, last - counts // 50]]
    lowest = np.count_nonzero(ordered == ordered[:, :1], axis=1)
    knees = ordered[rows, np.minimum(lowest + (counts - lowest) // 20, last)] - ordered[:, 0]
    return np.where(high - middle > _SKEW * (middle - low), knees, 0)


@kernel
def _follow_each(X: Floats, ordered: Floats, levels: Floats, counts: Ints, ends: Floats) -> None:
    """In place. The levels are one row for all, or a row for each."""
    values = np.empty(X.shape[1])
    for row in range(len(X)):
        count = counts[row]
        is_fit = count >= FEWEST_ANCHORS and ordered[row, 0] < ordered[row, count - 1]
        for i in range(len(values)):
            values[i], X[row, i] = X[row, i], np.nan
        if is_fit:
            _follow(X[row], values, ordered[row, :count], levels[row % len(levels)], ends)


@kernel
def _follow(out: Floats, values: Floats, ordered: Floats, levels: Floats, ends: Floats) -> None:
    """Straight between the means of the blocks, and at the overall slope beyond them.

    Tied knots give the middle of their heights.
    """
    knots, heights = np.zeros(len(ends)), np.zeros(len(ends))
    stop = 0
    for knot in range(len(ends)):
        start, stop = stop, knot + 1 + int((len(ordered) - len(ends)) * ends[knot])
        for i in range(start, stop):
            knots[knot] += ordered[i] - ordered[start]
            heights[knot] += levels[i] / (stop - start)
        knots[knot] = ordered[start] + knots[knot] / (stop - start)
    first, last = knots[0], knots[-1]
    slope = (heights[-1] - heights[0]) / (last - first)
    for i in range(len(values)):
        out[i] = heights[0] + slope * (values[i] - min(max(values[i], first), last))
    for knot in range(len(ends) - 1):
        width, rise = knots[knot + 1] - knots[knot], heights[knot + 1] - heights[knot]
        middle, steepness = knots[knot] + width / 2, 1 / max(width, 1e-300)
        for i in range(len(values)):
            out[i] += rise * min(max((values[i] - middle) * steepness + 0.5, 0.0), 1.0)
