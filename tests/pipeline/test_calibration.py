"""Probabilities and thresholds hold on samples that the model has not seen."""

import numpy as np
import pytest

from genesel import GeneSelector, InputError
from genesel.core.positive import positive_class


def study(seed, n, shift, n_genes=300):
    y = np.arange(n) % 2
    X = np.random.default_rng(seed).normal(size=(n, n_genes))
    X[:, :10] += shift * y[:, None]
    return X, y


@pytest.mark.parametrize("n_genes", [None, 20])
def test_noise_gives_no_confidence(n_genes):
    fresh = study(99, 300, 0)[0]
    models = [GeneSelector(n_genes).fit(*study(seed, 40, 0)) for seed in range(10)]
    assert np.mean([model.predict_proba(fresh).max(axis=1) for model in models]) <= 0.6


@pytest.mark.parametrize("shift", [0, 0.6])
@pytest.mark.parametrize(("wanted", "label"), [("sensitivity", 1), ("specificity", 0)])
def test_a_threshold_holds_on_fresh_samples(wanted, label, shift):
    X, y = study(99, 600, shift)
    models = [GeneSelector(8, **{wanted: 95}).fit(*study(seed, 80, shift)) for seed in range(15)]
    reached = np.mean([model.predict(X[y == label]) == label for model in models])
    assert 0.92 <= reached <= 0.985


def test_a_prevalence_moves_the_odds_and_not_the_answers():
    X, y = study(0, 60, 1)
    even, rare = GeneSelector(5).fit(X, y), GeneSelector(5, prevalence=10).fit(X, y)
    odds = [np.divide(*model.predict_proba(X).T[::-1]) for model in (even, rare)]
    np.testing.assert_allclose(odds[1], odds[0] / 9)
    assert (even.predict(X) == rare.predict(X)).all()


@pytest.mark.parametrize(
    ("case", "other"),
    [
        ("case", "control"),
        ("AML", "Normal"),
        ("BCR/ABL", "NEG"),
        ("ER+", "ER-"),
        ("active TB", "no active TB"),
        ("R", "NR"),
        ("Responder", "nonResponder"),
        ("1", "0"),
        ("AD", "healthy_donor"),
    ],
)
def test_the_case_is_the_positive_class(case, other):
    assert positive_class([case, other], None) == 0 and positive_class([other, case], None) == 1
    assert positive_class([case, other], other.upper()) == 1


def test_what_needs_two_classes_is_refused_for_three():
    with pytest.raises(InputError, match="sensitivity needs two classes"):
        GeneSelector(sensitivity=90).fit(study(0, 30, 0)[0], np.arange(30) % 3)
