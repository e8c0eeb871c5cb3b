"""Recursive feature elimination with linear support vector machines (Guyon et al. 2002)."""

import numpy as np
from sklearn.svm import SVC

from genesel.kernels.arrays import Floats, Ints
from genesel.methods.searches.peers import choose_with, largest
from genesel.methods.searches.problem import Found, Problem
from genesel.settings.searches import SvmRfe

_KEPT_SHARE = 0.8  # in a round
_SINGLY_FROM = 50  # genes


def search(problem: Problem, settings: SvmRfe) -> Found:
    return choose_with(svm_rfe, problem, settings)


def svm_rfe(X: Floats, y: Ints, size: int) -> Ints:
    kept = np.arange(X.shape[1])
    while len(kept) > size:
        n_kept = min(len(kept) - 1, max(_SINGLY_FROM, size, int(_KEPT_SHARE * len(kept))))
        kept = kept[largest((_weights(X[:, kept], y) ** 2).sum(axis=0), n_kept)]
    return kept


def _weights(X: Floats, y: Ints) -> Floats:
    """Of each class against the rest. They share the samples' products, which RFE's do not."""
    products = X @ X.T
    svm = SVC(kernel="precomputed", class_weight="balanced")
    multipliers = np.zeros((y.max() + 1, len(X)))
    for label, row in enumerate(multipliers):
        svm.fit(products, y == label)
        row[svm.support_] = svm.dual_coef_[0]
    return multipliers @ X
