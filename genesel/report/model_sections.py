"""The model in print: its threshold, and the table of points."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from genesel.core.covariates import covariates_of
from genesel.core.positive import positive_class
from genesel.experiment.panel import MOST_DESCRIBED, Panel
from genesel.pipeline.calibration import ClassDecision, Decision
from genesel.pipeline.forecasts import RiskForecast
from genesel.pipeline.formula import MISSING, PER_UNIT, Formula, formula
from genesel.report.page import Section
from genesel.report.spelling import series

_MOST_SHOWN_CLASSES, _MOST_SHOWN_LINES = 6, 250


def decision_rule(decision: Decision, classes: Sequence[str], settings: Mapping[str, Any]) -> str:
    """How a score becomes a class or a risk group."""
    if isinstance(decision, RiskForecast):
        return (
            f"A risk above {decision.cut:.5g} is high, and survival to time {decision.horizon:g}"
            f" is {decision.baseline:.5g} to the power of exp(risk)."
        )
    if not isinstance(decision, ClassDecision):
        return ""
    text = "The probabilities are the classifier's own, uncalibrated."
    if decision.sharpness != 1:
        text = "The probabilities take all classes as equally common."
    if (positive := positive_class(classes, settings.get("positive"))) is None:
        return f"{text} The likeliest class is predicted."
    if decision.prevalence:
        text = f"The probabilities are for a prevalence of {100 * decision.prevalence:.4g}%."
    threshold = (decision.prevalence or 0.5) if decision.threshold is None else decision.threshold
    text += f" A sample is called {classes[positive]} from a probability of {threshold:.4g}"
    if decision.threshold is None:
        return f"{text}."
    aim = "sensitivity" if settings.get("sensitivity") else "specificity"
    return (
        f"{text}, the threshold for a {aim} of {settings[aim]:g}%. It was set on"
        " cross-validated scores of the training samples."
    )


def panel_rule(panel: Panel) -> str:
    return decision_rule(panel.model.decision, panel.data.classes, dict(panel.settings))


def score_table(panel: Panel) -> tuple[dict[str, pd.DataFrame], list[Section]]:
    study, classes = panel.data.study, panel.data.classes
    if len(panel.columns) > MOST_DESCRIBED:
        return {}, []
    genes, covariates = study.genes[panel.columns].tolist(), covariates_of(study.covariates)
    found = formula(panel.model, genes, covariates, len(classes), panel.question.positive)
    if not found:
        return {}, []
    names = [f"points_{classes[k]}" for k in found.scores] if len(found.scores) > 1 else ["points"]
    rows = [(term, value, *points.round(8)) for term, value, points in found.lines]
    table = pd.DataFrame(rows, columns=["term", "value", *names])
    text = f"{_instructions(found, bool(covariates))} {found.reading} {panel_rule(panel)}"
    text += " A sample of another source needs genesel predict, which brings it to this scale."
    shown = None
    if len(names) <= _MOST_SHOWN_CLASSES and len(table) <= _MOST_SHOWN_LINES:
        shown = _folded(table) if classes else _weights(table)
    if panel.has_offsets:
        text += " This holds in an average cohort: `predict` first takes out a cohort's offsets."
    return {"score": table}, [Section("A sample's score by hand", text, shown)]


def _instructions(found: Formula, has_covariates: bool) -> str:
    values = "as in the training table"
    if found.steps:
        values = series([step.describe() for step in found.steps])
    text = (
        f"Take the sample's values {values}. Add to the start each gene's points (score.csv):"
        " between two listed values in proportion, and beyond them those of the nearest."
    )
    if has_covariates:
        text += (
            f" Add each covariate's points: those of its level, or its value times '{PER_UNIT}',"
            f" or those of '{MISSING}'."
        )
    return text


def _weights(table: pd.DataFrame) -> pd.DataFrame:
    """Where each gene has one straight line, its slope is the regression's coefficient."""
    rows = []
    for term, lines in table.groupby("term", sort=False):
        values, points = lines["value"].tolist(), lines["points"].tolist()
        if isinstance(values[0], str):
            rows += [(term, value, "", own, "") for value, own in zip(values, points, strict=True)]
        else:
            weight = (points[-1] - points[0]) / (values[-1] - values[0])
            rows.append((term, values[0], values[-1], points[0], weight))
    columns = ["term", "lowest value", "highest value", "points at the lowest", "weight per unit"]
    return pd.DataFrame(rows, columns=columns).map(
        lambda cell: cell if isinstance(cell, str) else f"{cell:z.5g}"
    )


def _folded(table: pd.DataFrame) -> pd.DataFrame:
    """A term's values side by side, above their points."""
    rows = []
    for term, lines in table.groupby("term", sort=False):
        values = [value if isinstance(value, str) else f"{value:.6g}" for value in lines["value"]]
        own = [["value", *values]] if any(values) else []
        own += [[name, *lines[name].map("{:z.3f}".format)] for name in table.columns[2:]]
        rows += [["" if place else term, *cells] for place, cells in enumerate(own)]
    folded = pd.DataFrame(rows).fillna("")
    return folded.set_axis([""] * folded.shape[1], axis=1)
