"""A back-propagation network with one sigmoid layer."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit
from sklearn.neural_network import MLPClassifier

from genesel.core.probabilities import softmax
from genesel.core.seeds import short_seed
from genesel.core.training import Training
from genesel.kernels.arrays import Floats, Ints
from genesel.methods.predictors.contract import Fitted
from genesel.methods.predictors.scaling import ScaledLinear, centred_by_range, row_products
from genesel.methods.predictors.scikit import OneClass, among_all_classes, unchecked
from genesel.settings.classifiers import Bpnn

RATE = 0.3
MOMENTUM = 0.9
ROW_LENGTH = 5.0  # inputs have this root mean square length, so one rate suits any number of genes
JITTER = 1e-8  # lets a singular Gram matrix be factored


@dataclass(frozen=True)
class Perceptron:
    hidden: ScaledLinear
    weights: Floats  # hidden units by outputs
    offsets: Floats
    present: Ints
    n_classes: int

    def scores(self, X: Floats) -> Floats:
        scores = row_products(expit(self.hidden(X)), self.weights) + self.offsets
        if len(self.present) == 2:  # one output: the log odds of the second class
            scores = np.hstack([np.zeros_like(scores), scores])
        return among_all_classes(softmax(scores, axis=1), self.present, self.n_classes)


def fit(data: Training, settings: Bpnn, seed: int) -> Fitted:
    present = np.unique(data.y)
    if len(present) == 1:
        return OneClass(present[0], data.n_classes)
    n_rows, n_genes = data.X.shape
    scaling = centred_by_range(data.X)
    # Gradient descent only adds training rows to the weights, so with many genes it runs on the
    # rows' coordinates in their own span.
    in_span = n_genes > n_rows
    if in_span:
        inputs = np.linalg.cholesky(scaling.gram(data.X) + JITTER * np.eye(n_rows))
    else:
        inputs = scaling(data.X)
    stretch = ROW_LENGTH / np.sqrt(max(np.square(inputs).sum() / n_rows, 1 / n_rows**2))

    units = min(settings.hidden, max(2, (n_genes + len(present)) // 2))
    model = _train(stretch * inputs, data.y, units, settings.epochs, seed)
    weights = stretch * model.coefs_[0].T
    if in_span:
        weights = scaling.combine(np.linalg.solve(inputs.T, weights.T).T, data.X)
    hidden = ScaledLinear(scaling, weights, model.intercepts_[0])
    return Perceptron(hidden, model.coefs_[1], model.intercepts_[1], present, data.n_classes)


def _train(inputs: Floats, y: Ints, units: int, epochs: int, seed: int) -> MLPClassifier:
    model = MLPClassifier(
        (units,),
        activation="logistic",
        solver="sgd",
        learning_rate_init=RATE,
        momentum=MOMENTUM,
        shuffle=len(y) > 200,  # up to there, all rows are one batch
        random_state=short_seed(seed),
        # Reaching max_iter warns, so stop for "no improvement", which only the first epoch makes.
        max_iter=epochs + 1,
        tol=1e300,
        n_iter_no_change=epochs - 2,
    )
    with unchecked():
        model.fit(inputs, y)
    if model.n_iter_ < epochs:  # scikit-learn swallows Ctrl-C and returns a half-trained network
        raise KeyboardInterrupt
    return model
