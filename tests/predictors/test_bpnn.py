import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.neural_network import MLPClassifier

from genesel.core.training import Training
from genesel.methods.predictors import bpnn
from genesel.settings.classifiers import Bpnn


def training(n_genes, n_classes):
    X = np.random.default_rng(0).normal(size=(30, n_genes))
    X[1] = X[0]
    return Training.of_classes(X, np.arange(30) % n_classes, np.arange(30), n_classes)


@pytest.mark.parametrize(("n_genes", "n_classes", "units"), [(6, 2, 4), (1500, 3, 32)])
def test_the_network_on_genes_is_the_one_that_was_trained(monkeypatch, n_genes, n_classes, units):
    trained, fit = [], MLPClassifier.fit
    monkeypatch.setattr(MLPClassifier, "fit", lambda m, X, y: trained.extend([fit(m, X, y), X]))
    data = training(n_genes, n_classes)
    network = bpnn.fit(data, Bpnn(epochs=40), 0)
    model, inputs = trained
    assert (model.n_iter_, len(network.weights)) == (40, units)
    assert_allclose(network.scores(data.X), model.predict_proba(inputs), atol=1e-4)


def test_an_interrupt_gives_no_half_trained_network(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(MLPClassifier, "_backprop", interrupt)
    with pytest.warns(UserWarning, match="interrupted"), pytest.raises(KeyboardInterrupt):
        bpnn.fit(training(6, 2), Bpnn(), 0)


def test_scikit_learn_still_stops_after_the_epochs_asked_for():
    """If this fails after an upgrade, the settings in `_train` no longer stop it silently."""
    data = training(6, 2)
    assert bpnn._train(data.X, data.y, units=2, epochs=7, seed=0).n_iter_ == 7
