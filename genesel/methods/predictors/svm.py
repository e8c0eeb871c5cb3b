"""One-against-one linear support vector machines, as Weka's SMO."""

from dataclasses import dataclass

import numpy as np
from sklearn.svm import SVC

from genesel.core.training import Training
from genesel.kernels.arrays import Floats, Ints
from genesel.methods.predictors.contract import Fitted
from genesel.methods.predictors.scaling import ScaledLinear, centred_by_range
from genesel.methods.predictors.scikit import OneClass, among_all_classes, copies_needed, unchecked
from genesel.settings.classifiers import Svm

ROWS_PER_GENE = 5  # beyond this, libsvm's few inner products cost less than the table of all


@dataclass(frozen=True)
class PairwiseVote:
    margins: ScaledLinear  # one a pair of present classes; positive for the first of the two
    present: Ints
    n_classes: int

    def scores(self, X: Floats) -> Floats:
        """Each class's share of the votes."""
        winners = np.where(self.margins(X) >= 0, *np.triu_indices(len(self.present), 1))
        votes = np.zeros((len(X), len(self.present)))
        np.add.at(votes, (np.arange(len(X))[:, None], winners), 1)
        return among_all_classes(votes, self.present, self.n_classes)


def fit(data: Training, settings: Svm, seed: int) -> Fitted:
    present, y, counts = np.unique(data.y, return_inverse=True, return_counts=True)
    if len(present) == 1:
        return OneClass(present[0], data.n_classes)
    # Centring moves no boundary, and spares the precision of libsvm's float32 cache.
    scaling = centred_by_range(data.X)
    copies = copies_needed(y)
    if len(y) > ROWS_PER_GENE * data.X.shape[1]:
        kernel, inputs, tiling = "linear", scaling(data.X), (copies, 1)
    else:
        kernel, inputs, tiling = "precomputed", scaling.gram(data.X), (copies, copies)
    if copies > 1:
        inputs, y = np.tile(inputs, tiling), np.tile(y, copies)
    weights = dict(enumerate(counts.mean() / counts)) if settings.balanced else None
    machine = SVC(C=settings.c / copies, kernel=kernel, class_weight=weights, random_state=0)
    with unchecked():
        machine.fit(inputs, y)

    shares = _row_shares(machine, y).reshape(-1, copies, len(data.y)).sum(axis=1)
    sign = -1 if len(present) == 2 else 1  # scikit-learn turns a lone pair round
    margins = ScaledLinear(
        scaling, scaling.combine(sign * shares, data.X), sign * machine.intercept_
    )
    return PairwiseVote(margins, present, data.n_classes)


def _row_shares(machine: SVC, y: Ints) -> Floats:
    """libsvm's packed dual coefficients, as pairs by rows."""
    packed = np.zeros((len(machine.dual_coef_), len(y)))
    packed[:, machine.support_] = machine.dual_coef_
    first, second = np.triu_indices(len(machine.classes_), 1)
    return packed[second - 1] * (y == first[:, None]) + packed[first] * (y == second[:, None])
