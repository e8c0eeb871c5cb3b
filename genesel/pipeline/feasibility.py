"""What a method cannot do with a study, found before any work."""

import numpy as np

from genesel.core.design import Design
from genesel.core.errors import InputError
from genesel.core.outcome import Classes, Survival
from genesel.core.positive import positive_class
from genesel.methods import registry
from genesel.settings.cell import Method

_FOR_TWO_CLASSES = ("positive", "sensitivity", "specificity", "prevalence")


def refuse_unfeasible(method: Method, design: Design) -> None:
    outcome = design.outcome
    classes = outcome.names if isinstance(outcome, Classes) else ()
    has_covariates = design.covariates is not None
    registry.refuse_impossible(method, outcome.kind, len(classes), len(design), has_covariates)
    for key in _FOR_TWO_CLASSES:
        if getattr(method, key) is not None and len(classes) != 2:
            raise InputError(f"{key} needs two classes, and the data have {outcome.describe()}.")
    positive_class(classes, method.positive)
    if (method.min_expression or method.max_expression) and not design.cells:
        raise InputError("limits on expression are for types of single cells (cells: true).")
    if method.horizon and not isinstance(outcome, Survival):
        raise InputError("horizon is a time, and needs a survival outcome.")
    if method.horizon and isinstance(outcome, Survival):
        first, last = outcome.time[outcome.event].min(initial=np.inf), outcome.time.max()
        if not first <= method.horizon < last:
            raise InputError(
                f"horizon: {method.horizon:g} must lie between the first event, at {first:g}, and"
                f" the end of follow-up, at {last:g}. It is in the unit of the times."
            )
