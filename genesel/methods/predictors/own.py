"""A scikit-learn estimator that a user has registered."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from genesel.core.errors import InputError
from genesel.core.outcome import Classes
from genesel.core.probabilities import softmax
from genesel.core.training import Training
from genesel.kernels.arrays import Floats, Ints
from genesel.methods.own.calling import fitted_estimator, own_code
from genesel.methods.predictors.contract import Fitted
from genesel.methods.predictors.scikit import OneClass, among_all_classes
from genesel.settings.classifiers import OwnClassifier


@dataclass(frozen=True)
class FittedEstimator:
    name: str
    estimator: Any
    seed: int
    present: Ints | None  # the classes that training saw; None for other outcomes
    n_classes: int

    def scores(self, X: Floats) -> Floats:
        with own_code(self.name, self.seed):
            if self.present is None:
                scores = np.asarray(self.estimator.predict(X.copy()), np.float64).reshape(len(X), 1)
            else:
                shares = _shares(self.estimator, X.copy(), len(self.present))
                scores = among_all_classes(shares, self.present, self.n_classes)
        if not np.isfinite(scores).all():
            raise InputError(f"{self.name} predicted values that are missing or infinite.")
        return scores


def fit(data: Training, settings: OwnClassifier, seed: int) -> Fitted:
    present = np.unique(data.y) if isinstance(data.outcome, Classes) else None
    if present is not None and len(present) == 1:
        return OneClass(present[0], data.n_classes)
    with own_code(settings.name, seed):
        estimator = fitted_estimator(settings, data.X, data.outcome, seed)
    return FittedEstimator(settings.name, estimator, seed, present, data.n_classes)


def _shares(classifier: Any, X: Floats, n_classes: int) -> Floats:
    """Its probabilities, or else the most that it tells of how sure it is."""
    if hasattr(classifier, "predict_proba"):
        return np.asarray(classifier.predict_proba(X), np.float64)
    votes = np.eye(n_classes)[np.ravel(classifier.predict(X))]
    if not hasattr(classifier, "decision_function"):
        return votes
    margins = classifier.decision_function(X)
    margins = np.c_[np.zeros(len(X)), margins] if margins.ndim == 1 else margins
    if margins.shape != votes.shape:  # one for each pair of classes
        return votes
    agrees = margins.argmax(axis=1) == votes.argmax(axis=1)
    return np.where(agrees[:, None], softmax(margins, axis=1), votes)
