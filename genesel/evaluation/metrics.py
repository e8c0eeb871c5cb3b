"""The rows of metrics.csv, for any kind of outcome."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib import import_module
from itertools import pairwise
from typing import NamedTuple, Protocol, cast

import numpy as np

from genesel.core.numbering import renumbered
from genesel.core.outcome import Classes, Outcome
from genesel.core.study import made_unique
from genesel.evaluation import classes
from genesel.evaluation.estimates import Metric
from genesel.evaluation.held_out import HeldOut, Question
from genesel.evaluation.intervals import UNKNOWN, Interval, difference
from genesel.kernels.arrays import Floats, Ints

PANEL, COVARIATES, ALL = "panel", "covariates", "all"
WITHIN = "within_cohorts"  # the panel's method, in splits that mix the cohorts
PERCENTAGES = {"accuracy", "balanced_accuracy", "sensitivity", "specificity", "ppv", "npv"}


class Measures(Protocol):
    """What the module of each kind of outcome has: evaluation/classes.py and its like."""

    COMPARED: dict[str, Metric]  # models are compared on these; the first is summary.csv's
    CHANCE: float  # the first one's value for a model that knows nothing

    def figures(self, held: HeldOut, question: Question) -> dict[str, Interval]:
        """By metric. Percentages are shares here."""

    def effects(self, X: Floats, outcome: Outcome, question: Question) -> Floats:
        """Each column's own effect size, signed; NaN where these samples cannot give it."""


class Row(NamedTuple):
    model: str
    cohort: str
    metric: str
    estimate: float
    low: float
    high: float


def measures(outcome: Outcome) -> Measures:
    return cast(Measures, import_module(f"genesel.evaluation.{outcome.kind}"))


def main_metric(outcome: Outcome) -> str:
    return next(iter(measures(outcome).COMPARED))


def values_by_trial(held: HeldOut, trials: Ints) -> dict[str, Floats]:
    """The compared metrics on the scales of metrics.csv. `trials` ascends from 0 without a gap."""
    if trials[-1] and isinstance(held.outcome, Classes) and held.cohorts is None:
        apart = renumbered(trials * (held.samples.max() + 1) + held.samples)
        values = classes.values_by_part(replace(held, samples=apart), trials)
    else:
        bounds = pairwise(np.searchsorted(trials, range(trials[-1] + 2)))
        each = [held[start:end] for start, end in bounds] if trials[-1] else [held]
        values = {
            name: np.array([own.estimate(metric).value for own in each])
            for name, metric in measures(held.outcome).COMPARED.items()
        }
    return {name: unit(name) * own for name, own in values.items()}


def unit(metric: str) -> int:
    return 100 if metric in PERCENTAGES else 1


def metric_rows(
    models: Mapping[str, HeldOut], question: Question, cohorts: Sequence[str] = ()
) -> list[Row]:
    """Every model's figures and the panel's lead over it; but for yardsticks, also by cohort.

    The lead over the covariates is the panel's `auc_gain` or the like; that over a yardstick is
    the yardstick's `auc_lead`.
    """
    rows = list(_rows(models, question, ALL))
    for cohort in models[PANEL].by_cohort:
        own = {m: models[m].by_cohort[cohort][1] for m in (PANEL, COVARIATES) if m in models}
        if not np.ptp(own[PANEL].splits):  # one model was tested on it
            own = {name: replace(held, locked=True) for name, held in own.items()}
        rows += _rows(own, question, made_unique([ALL, cohorts[cohort]])[1])
    return rows


@dataclass(frozen=True, eq=False)
class Assessment:
    """Models' predictions of the same samples, and their figures."""

    models: Mapping[str, HeldOut]
    question: Question
    cohort_names: Sequence[str] = ()
    # By model and metric, where the estimator's figure is not that of the pooled predictions.
    estimates: Mapping[tuple[str, str], float] = field(default_factory=dict)

    @property
    def held(self) -> HeldOut:
        return self.models[PANEL]

    @cached_property
    def rows(self) -> list[Row]:
        rows = metric_rows(self.models, self.question, self.cohort_names)
        for place, (model, cohort, metric, _, low, high) in enumerate(rows):
            if cohort == ALL and (own := self.estimates.get((model, metric))) is not None:
                rows[place] = Row(model, cohort, metric, own, min(low, own), max(high, own))
        return rows

    @cached_property
    def cohorts(self) -> list[str]:
        """Those that have figures of their own."""
        return list(dict.fromkeys(row.cohort for row in self.rows))[1:]

    def figure(self, metric: str, model: str = PANEL, cohort: str = ALL) -> Interval:
        return self._figures.get((model, cohort, metric), UNKNOWN)

    def lead(self, metric: str, rival: str) -> Interval:
        return self.figure(*_lead(metric, rival))

    @cached_property
    def _figures(self) -> dict[tuple[str, ...], Interval]:
        return {row[:3]: Interval(*row[3:]) for row in self.rows}


def _rows(models: Mapping[str, HeldOut], question: Question, cohort: str) -> Iterator[Row]:
    panel = models[PANEL]
    kind = measures(panel.outcome)
    for model, held in models.items():
        for name, figure in kind.figures(held, question).items():
            yield Row(model, cohort, name, *_scaled(name, figure))
        for name, metric in kind.COMPARED.items() if model != PANEL else ():
            lead, owner = _lead(name, model)
            chance = kind.CHANCE if name == main_metric(panel.outcome) else -np.inf
            yield Row(owner, cohort, lead, *_scaled(name, difference(metric, panel, held, chance)))


def _lead(metric: str, rival: str) -> tuple[str, str]:
    return (f"{metric}_gain", PANEL) if rival == COVARIATES else (f"{metric}_lead", rival)


def _scaled(metric: str, figure: Interval) -> Interval:
    return Interval(*(unit(metric) * part for part in figure))
