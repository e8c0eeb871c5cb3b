"""The selectors in common use, against their plain definitions."""

import numpy as np
import pytest
from sklearn.feature_selection import RFE, f_classif
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from genesel.methods import registry
from genesel.methods.searches.problem import Problem
from genesel.settings.searches import Forest, GroupLasso, Mrmr, SvmRfe
from tests.made_up import training

PEERS = [GroupLasso(), Mrmr(), SvmRfe(), Forest(trees=40)]


def table(n_classes, shift, n_genes=40):
    y = np.arange(45) % n_classes
    X = np.random.default_rng(0).normal(size=(45, n_genes)) + shift * np.eye(n_classes, n_genes)[y]
    return X, y


def chosen(settings, X, y, n_genes, forced=()):
    ranked = np.array([*forced, *(gene for gene in range(X.shape[1]) if gene not in forced)])
    problem = Problem(training(X, y), ranked, len(forced), n_genes, None, 0)
    return registry.search(problem, settings).genes.tolist()


@pytest.mark.parametrize("settings", PEERS, ids=lambda settings: settings.algorithm)
def test_markers_are_found_on_any_scale_beside_forced_and_constant_genes(settings):
    X, y = table(3, shift=5, n_genes=80)
    X[:, 5], X[:, 1] = 3.0, X[:, 1] / 1000
    assert chosen(settings, X, y, 4, forced=[9]) == [0, 1, 2, 9]
    assert len(chosen(settings, X, y, None)) == 20
    assert len(chosen(settings, X, 0 * y, 2)) == 2


def test_svm_rfe_is_scikit_learns():
    X, y = table(2, shift=1)
    theirs = RFE(SVC(kernel="linear", class_weight="balanced"), n_features_to_select=5)
    assert chosen(SvmRfe(), X, y, 5) == theirs.fit(scale(X), y).get_support(True).tolist()


def test_mrmr_is_its_definition():
    X, y = table(3, shift=1)
    relevance, likeness = f_classif(X, y)[0], np.abs(np.corrcoef(X.T)).clip(0.001)
    taken = [relevance.argmax()]
    while len(taken) < 6:
        others = set(range(X.shape[1])) - set(taken)
        taken.append(max(others, key=lambda gene: relevance[gene] / likeness[gene, taken].mean()))
    assert chosen(Mrmr(), X, y, 6) == sorted(taken)
