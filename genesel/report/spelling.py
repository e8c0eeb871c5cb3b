"""Figures and their intervals, as sentences and tables spell them."""

import numpy as np

from genesel.evaluation.intervals import Interval
from genesel.evaluation.metrics import PERCENTAGES

PROPER_NAMES = {"auc": "AUC", "c_index": "Harrell's C"}  # of metrics


def spelled(metric: str, figure: Interval, limits: str = "", sign: str = "") -> str:
    """Such as 93.1% (85.0 to 97.7). `limits` names the interval; a sign of + marks a difference."""
    if np.isnan(figure.estimate):
        return ""
    digits, unit = (1, "" if sign else "%") if metric in PERCENTAGES else (3, "")
    digits = 2 if metric.startswith(("calibration", "hazard_ratio")) else digits
    form = ".4g" if metric == "rmse" else f".{digits}f"  # the outcome's unit may be any
    estimate, low, high = (f"{part:{sign}z{form}}" for part in figure)
    return estimate + unit + ("" if np.isnan(figure.low) else f" ({limits}{low} to {high})")


def percent(share: Interval) -> str:
    return spelled("accuracy", Interval(*(100 * part for part in share)))


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def series(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
