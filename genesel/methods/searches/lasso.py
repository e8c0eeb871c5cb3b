"""A class-weighted group lasso on the class indicators."""

import numpy as np
from sklearn.linear_model import lasso_path
from sklearn.utils.class_weight import compute_sample_weight

from genesel.kernels.arrays import Floats, Ints
from genesel.methods.searches.peers import choose_with, largest
from genesel.methods.searches.problem import Found, Problem
from genesel.settings.searches import GroupLasso

_STEP = 0.93  # from one penalty to the next
_LEAST_PENALTY = 1e-4


def search(problem: Problem, settings: GroupLasso) -> Found:
    return choose_with(group_lasso, problem, settings)


def group_lasso(X: Floats, y: Ints, size: int) -> Ints:
    """The largest coefficients at the first penalty that lets enough genes in."""
    weights = compute_sample_weight("balanced", y)
    X, Y = (
        np.asfortranarray((A - np.average(A, 0, weights)) * np.sqrt(weights)[:, None])
        for A in (X, np.eye(y.max() + 1)[y])
    )
    penalty = np.linalg.norm(X.T @ Y, axis=1).max() / len(X)
    coefficients = np.zeros((Y.shape[1], X.shape[1]))
    while coefficients.any(axis=0).sum() < size and penalty > _LEAST_PENALTY:
        penalty *= _STEP
        coefficients = lasso_path(X, Y, alphas=[penalty], coef_init=coefficients)[1][..., 0]
    return largest((coefficients**2).sum(axis=0), size)
