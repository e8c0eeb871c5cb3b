"""The default method is about as confident as it is right."""

import numpy as np
import pytest
from sklearn.model_selection import cross_val_predict

from genesel import GeneSelector
from genesel.core.resources import DATA
from tests.predictors.test_logistic import table

pytestmark = pytest.mark.filterwarnings("ignore:Do not trust the answer")


def overconfidence(probabilities, truth):
    gaps = probabilities.max(axis=1) - (probabilities.argmax(axis=1) == truth)
    return np.mean([gaps[truth == label].mean() for label in set(truth)])


@pytest.mark.parametrize(("n", "rare", "n_genes"), [(40, 20, None), (100, 5, None), (100, 50, 20)])
def test_noise_earns_no_confidence(n, rare, n_genes):
    confidences = []
    for seed in range(5):
        X = np.random.default_rng(seed).normal(size=(n + 100, 500))
        selector = GeneSelector(n_genes).fit(X[:n], np.arange(n) < rare)
        confidences.append(selector.predict_proba(X[n:]).max(axis=1).mean())
    assert np.mean(confidences) < 0.6


@pytest.mark.parametrize("scale", [np.asarray, np.exp])
@pytest.mark.parametrize(("n", "n_classes"), [(100, 2), (1000, 2), (600, 20)])
def test_planted_markers(n, n_classes, scale):
    (X, y), (fresh, truth) = table(0, n, 20, n_classes, 2.5), table(1, 3000, 20, n_classes, 2.5)
    probabilities = GeneSelector(n_classes).fit(scale(X), y).predict_proba(scale(fresh))
    accuracy = np.mean(probabilities.argmax(axis=1) == truth)
    assert accuracy > np.mean(fresh[:, :n_classes].argmax(axis=1) == truth) - 0.1
    assert abs(overconfidence(probabilities, truth)) < 0.08


@pytest.mark.parametrize("name", ["srbct", "gcm"])
def test_real_studies(name):
    with np.load(DATA / f"{name}.npz") as file:
        X, y = file["values"], np.unique(file["classes"], return_inverse=True)[1]
    probabilities = cross_val_predict(GeneSelector(10), X, y, method="predict_proba")
    assert abs(overconfidence(probabilities, y)) < 0.08


@pytest.mark.parametrize("offset", [0, 0.7])
@pytest.mark.parametrize("seed", range(3))
def test_three_large_groups(seed, offset):
    (X, y), (fresh, truth) = table(seed, 300, 200, 2), table(9, 600, 200, 2)
    groups = np.arange(300) // 100
    offsets = offset * np.random.default_rng(seed + 10).normal(size=(603, 200))
    X, fresh = X + offsets[groups], fresh + offsets[3:]
    probabilities = GeneSelector().fit(X, y, groups=groups).predict_proba(fresh)
    assert probabilities.max(axis=1).mean() > 0.65
    assert abs(overconfidence(probabilities, truth)) < 0.12
