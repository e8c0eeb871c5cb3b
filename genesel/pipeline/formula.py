"""A model as a table of points, from which a sample's result can be worked out by hand.

The points are read off the model itself, an input at a time, so they hold all of its stages.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from genesel.core.covariates import Covariate
from genesel.kernels.arrays import Floats, Ints
from genesel.methods.predictors.contract import Additive
from genesel.methods.predictors.linear import LinearModel
from genesel.methods.preprocessing.steps import Filling, Standardizing, Step
from genesel.pipeline.model import Model

START, PER_UNIT, MISSING = "start", "per unit", "missing"
_BESIDE = 1e-4  # of a gene's range: where the points jump, this far to each side is listed too


class Line(NamedTuple):
    term: str
    value: float | str
    points: Floats  # for each of the formula's scores


class Formula(NamedTuple):
    lines: list[Line]
    scores: Ints  # the classes that have points; with a positive one, that alone
    steps: tuple[Step, ...]  # that a sample's values go through first
    reading: str


def formula(
    model: Model,
    genes: Sequence[str],
    covariates: Sequence[Covariate],
    n_classes: int,
    positive: int | None,
) -> Formula | None:
    """None if the model is no sum."""
    whole = model.predictor
    if isinstance(whole, LinearModel):  # whose limits would bend the lines
        model = replace(model, predictor=whole.total)
    if not isinstance(predictor := model.predictor, Additive):
        return None
    reading = (whole if isinstance(whole, LinearModel) else predictor).reading()
    bends = predictor.bends()
    means = np.empty(0) if model.covariates is None else model.covariates.mean
    usual = np.array([[*(np.median(each.values) for each in bends), *means]])

    def scores(rows: Floats) -> Floats:
        own, others = np.hsplit(rows, [len(genes)])
        return model.decision(model.raw_scores(own, others if others.size else None))[0]

    shown = np.flatnonzero(scores(usual)[0]) if n_classes else np.zeros(1, np.int64)

    def totals(rows: Floats) -> Floats:
        sums = predictor.sums(scores(rows)[:, shown])
        if positive is not None and len(shown) == 2:
            return sums[:, [positive]] - sums[:, [1 - positive]]
        return sums - sums.mean(axis=1, keepdims=True) if n_classes else sums

    def points(column: int, values: Floats) -> Floats:
        rows = usual.repeat(len(values), axis=0)
        rows[:, column] = values
        return totals(rows) - totals(usual)

    steps, undoing = _first_steps(model)
    lines: list[Line] = []
    for column, (gene, (values, offset)) in enumerate(zip(genes, bends, strict=True)):
        values = _with_jumps(values)
        listed = values * undoing.sd[column] + undoing.mean[column]
        if offset is not None:
            gene, listed = f"log2({gene} + {offset:.8g})", np.log2(values + offset)
        lines += map(Line, [gene] * len(values), listed.tolist(), points(column, values))
    if model.covariates is not None:
        lines += _covariate_lines(covariates, model.covariates, len(genes), points)
    start = totals(usual)[0] - sum(line.points for line in lines if line.value == MISSING)
    scored = shown if positive is None else np.array([positive])
    return Formula([Line(START, "", start), *lines], scored, steps, reading)


def _covariate_lines(
    covariates: Sequence[Covariate],
    scaling: Standardizing,
    first_column: int,
    points: Callable[[int, Floats], Floats],
) -> Iterator[Line]:
    steps = scaling.sd / 100
    slopes = np.array(
        [
            points(first_column + term, scaling.mean[[term]] + step)[0] / step
            for term, step in enumerate(steps)
        ]
    )
    end = 0
    for covariate in covariates:
        own = slice(end, end := end + len(covariate.terms))
        listed = [np.zeros(slopes.shape[1]), *slopes[own]] if covariate.levels else slopes[own]
        for value, each in zip(covariate.levels or [PER_UNIT], listed, strict=True):
            yield Line(covariate.name, value, each)
        yield Line(covariate.name, MISSING, scaling.mean[own] @ slopes[own])


def _with_jumps(bends: Floats) -> Floats:
    values, times = np.unique(bends, return_counts=True)
    beside = _BESIDE * (np.ptp(values) or 1)
    return np.unique([*values, *(values[times > 1] - beside), *(values[times > 1] + beside)])


def _first_steps(model: Model) -> tuple[tuple[Step, ...], Standardizing]:
    """The steps that the table cannot stand for, and the last one if it can."""
    steps = tuple(step for step in model.chain.steps if not isinstance(step, Filling))
    if steps and isinstance(last := steps[-1], Standardizing):
        return steps[:-1], last
    return steps, Standardizing(np.zeros(len(model.panel)), np.ones(len(model.panel)))
