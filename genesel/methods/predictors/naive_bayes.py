"""Gaussian naive Bayes, with Weka's priors and its floor under each spread."""

from dataclasses import dataclass

import numpy as np
from sklearn.naive_bayes import GaussianNB

from genesel.core.probabilities import softmax
from genesel.core.training import Training
from genesel.kernels.arrays import Floats
from genesel.methods.predictors.contract import Fitted
from genesel.methods.predictors.scaling import Scaling, by_range
from genesel.methods.predictors.scikit import among_all_classes, unchecked
from genesel.settings.classifiers import NaiveBayes


@dataclass(frozen=True)
class Normals:
    scaling: Scaling
    model: GaussianNB
    n_classes: int

    def scores(self, X: Floats) -> Floats:
        with unchecked():
            scores = self.model.predict_joint_log_proba(self.scaling(X))
        return among_all_classes(softmax(scores, axis=1), self.model.classes_, self.n_classes)


def fit(data: Training, settings: NaiveBayes, seed: int) -> Fitted:
    scaling = by_range(data.X)
    _, counts = np.unique(data.y, return_counts=True)
    model = GaussianNB(priors=(counts + 1) / (counts + 1).sum(), var_smoothing=0)
    scaled = scaling(data.X)
    with unchecked():
        model.fit(scaled, data.y)
    # Without a floor, one gene that is constant within a class would decide alone. Weka's is a
    # sixth of the mean gap between the gene's distinct values.
    scaled.sort(axis=0)
    gaps = (scaled[1:] > scaled[:-1]).sum(axis=0).clip(min=1)
    model.var_ = np.maximum(model.var_, 1 / (6 * gaps) ** 2)
    return Normals(scaling, model, data.n_classes)
