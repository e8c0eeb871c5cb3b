"""What a page shows of predicted values."""

from collections.abc import Iterator

import numpy as np

from genesel.evaluation.held_out import HeldOut, Question
from genesel.evaluation.values import observed
from genesel.report.kinds import outcome_figures
from genesel.report.page import Section

LABELS = {
    "r": "correlation r",
    "spearman": "Spearman's correlation",
    "r_squared": "R squared",
    "rmse": "RMSE",
}
HEADLINE = ("r", "r_squared", "rmse")
EFFECT = "Pearson's correlation with the outcome"
METHODS = "Correlations of predicted and observed values were taken within cohorts and test sets."


def prediction_columns(held: HeldOut) -> dict[str, np.ndarray]:
    return {"observed": observed(held), "predicted": held.scores[:, 0]}


def sections(held: HeldOut, question: Question) -> Iterator[Section]:
    # A mean of several models' predictions would look better than any one model is.
    once = held[np.unique(held.samples, return_index=True)[1]]
    picture = outcome_figures.predicted_and_observed(once.scores[:, 0], observed(once))
    text = "A point for each sample" + ("." if held.locked else ", when it was first held out.")
    yield Section(
        "Predicted and observed",
        f"{text} The line marks a perfect prediction. A few extreme values can rule r, R squared"
        " and RMSE, but not Spearman's correlation.",
        figure=("predicted_observed", picture),
    )
