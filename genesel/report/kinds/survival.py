"""What a page shows of predicted survival."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from genesel.evaluation import survival
from genesel.evaluation.held_out import HeldOut, Question
from genesel.evaluation.pairs import patient_shares
from genesel.pipeline.forecasts import risk_columns
from genesel.report.kinds import outcome_figures
from genesel.report.page import Section, filled_columns
from genesel.report.spelling import PROPER_NAMES, percent

LABELS = {
    "c_index": PROPER_NAMES["c_index"],
    "auc": f"{PROPER_NAMES['auc']} at the horizon",
    "brier": "Brier score at the horizon",
    "calibration_slope": "calibration slope",
    "hazard_ratio": "hazard ratio of high to low risk",
    "hazard_ratio_adjusted": "hazard ratio adjusted for the covariates",
}
HEADLINE = ("c_index", "hazard_ratio")
EFFECT = "the log of the hazard ratio for one standard deviation: above 0, more means higher risk"
METHODS = (
    "Harrell's C (Harrell et al. 1982), the log-rank test and the hazard ratios compared only"
    " patients of one cohort and test set, with Efron's rule for tied times. The AUC (Uno et al."
    " 2007) and the Brier score at the horizon were weighted by the inverse probability of"
    " censoring. The risk groups were cut at the training samples' median risk."
)


def prediction_columns(held: HeldOut) -> dict[str, np.ndarray]:
    outcome = survival.times_of(held)
    known = {"time": outcome.time, "event": outcome.event.astype(int)}
    return known | risk_columns(held.scores.round(6))


def sections(held: HeldOut, question: Question) -> Iterator[Section]:
    assert question.horizon is not None
    yield _risk_groups(held, question.horizon)
    if points := survival.calibration_curve(held, question.horizon):
        yield Section(
            "Calibration",
            f"Predicted survival at the horizon, a time of {question.horizon:g}, against the"
            " Kaplan-Meier estimate among patients with like predictions. A calibration slope"
            " under 1 means that the risks are too far apart, and one over 1 that they are too"
            " close.",
            figure=("calibration", outcome_figures.calibration(points)),
        )


def _risk_groups(held: HeldOut, horizon: float) -> Section:
    outcome, weights, high = survival.times_of(held), patient_shares(held), survival.is_high(held)
    groups = {
        name: (survival.curve(held, rows), outcome[rows], weights[rows])
        for name, rows in {"low risk": ~high, "high risk": high}.items()
        if rows.any()
    }
    table = pd.DataFrame(
        [
            (name, round(own.sum()), round(own[times.event].sum()), percent(curve.at(horizon)))
            for name, (curve, times, own) in groups.items()
        ],
        columns=["group", "patients", "events", f"survival at {horizon:g}"],
    )
    if held.locked:
        text = "The model's own cut, its training samples' median risk, parts the groups."
    else:
        text = (
            "Each patient's group comes from a model and a cut, the median training risk, that"
            " were fixed without that patient. Counts are the mean over the repeats."
        )
    if not np.isnan(p := survival.log_rank_p(held)):
        text += f" The log-rank test gives p = {p:.2g}" if p > 1e-15 else " Log-rank p < 1e-15"
        text += "." if held.locked else ", allowing for the folds' dependence on each other."
    if held.by_cohort:
        text += " The test and the hazard ratios are within cohorts; the curves pool them."
    figure = "kaplan_meier", outcome_figures.kaplan_meier(groups)
    return Section("Risk groups", text, filled_columns(table), figure)
