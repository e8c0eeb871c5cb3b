"""The rows of metrics.csv, for any kind of outcome."""

from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from typing import NamedTuple, Protocol, cast

from genesel.core.outcome import Outcome
from genesel.evaluation.estimates import Metric
from genesel.evaluation.held_out import HeldOut, Question
from genesel.evaluation.intervals import Interval, difference

PANEL, COVARIATES, ALL = "panel", "covariates", "all"
PERCENTAGES = {"accuracy", "balanced_accuracy", "sensitivity", "specificity", "ppv", "npv"}


class Measures(Protocol):
    """What the module of each kind of outcome has: evaluation/classes.py and its like."""

    # Models are compared on these. The first is summary.csv's, and gives the gain.
    COMPARED: dict[str, Metric]

    def figures(self, held: HeldOut, question: Question) -> dict[str, Interval]:
        """By metric. Percentages are shares here."""


class Row(NamedTuple):
    model: str
    cohort: str
    metric: str
    estimate: float
    low: float
    high: float


def measures(outcome: Outcome) -> Measures:
    return cast(Measures, import_module(f"genesel.evaluation.{outcome.kind}"))


def metric_rows(
    models: Mapping[str, HeldOut], question: Question, cohorts: Sequence[str] = ()
) -> list[Row]:
    """Every model's figures, the panel's lead over each, and the panel's figures by cohort.

    All models have the same rows. The lead over the covariates is the panel's `auc_gain` or the
    like; that over a yardstick is the yardstick's `auc_lead`, and so on.
    """
    rows = list(_rows(models, question, ALL))
    for cohort in models[PANEL].by_cohort:
        own = {name: held.by_cohort[cohort][1] for name, held in models.items()}
        rows += _rows(own, question, cohorts[cohort])
    return rows


def _rows(models: Mapping[str, HeldOut], question: Question, cohort: str) -> Iterator[Row]:
    panel = models[PANEL]
    kind = measures(panel.outcome)
    for model, held in models.items():
        for metric, figure in kind.figures(held, question).items():
            yield Row(model, cohort, metric, *_scaled(metric, figure))
        for metric, estimate in kind.COMPARED.items() if model != PANEL else ():
            pair = panel.estimate(estimate), held.estimate(estimate)
            lead = _scaled(metric, difference(*pair, panel))
            if model == COVARIATES:
                yield Row(PANEL, cohort, f"{metric}_gain", *lead)
            else:
                yield Row(model, cohort, f"{metric}_lead", *lead)


def _scaled(metric: str, figure: Interval) -> Interval:
    return Interval(*(100 * part for part in figure)) if metric in PERCENTAGES else figure
