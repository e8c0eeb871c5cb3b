"""A score that is a weighted sum of straightened genes and of covariates."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from genesel.core.training import Training
from genesel.kernels.arrays import Floats
from genesel.methods.predictors.regression import (
    COVARIATE_PENALTY,
    centred,
    covariates_of,
    noisiness,
    scales_of,
    standardised,
)
from genesel.methods.predictors.straightening import Straightening

SHRINKAGE = 0.4  # the ridge, as a share of a gene's own information, for each unit of noisiness

Solver = Callable[[Floats, Floats], Floats]  # from centred columns and their penalties


@dataclass(frozen=True)
class WeightedSum:
    straightening: Straightening
    weights: Floats  # of the genes, and then of the covariates
    intercept: float

    def scores(self, X: Floats) -> Floats:
        n_genes = len(self.straightening.low)
        terms = np.hstack([self.straightening(X[:, :n_genes]), X[:, n_genes:]]) * self.weights
        return np.ascontiguousarray(terms).sum(axis=1, keepdims=True) + self.intercept


class Design:
    """The training rows as columns for a ridge regression, within cohorts."""

    def __init__(self, data: Training, weights: Floats):
        self.weights, self.straightening = weights, Straightening.of(data.X, weights)
        genes, covariates = self.straightening(data.X), covariates_of(data)
        self.means = np.append(weights @ genes, weights @ covariates) / weights.sum()
        deviations = centred(genes, weights, data.cohorts)
        self.scales = scales_of(genes, deviations, weights)
        self.genes = deviations * self.scales
        self.covariates = centred(covariates, weights, data.cohorts)

    def fitted(self, solve: Solver, residuals: Floats, information: float) -> WeightedSum:
        """A sum with mean 0. `residuals` are what the covariates leave of the outcome.

        `information` is what the samples tell of one gene's coefficient.
        """
        weights, genes = self.weights, self.genes
        n_rows, n_genes = genes.shape
        correlations = (weights * standardised(residuals, weights)) @ genes / weights.sum()
        penalty = SHRINKAGE * noisiness(correlations, weights) * max(information, 1)
        if wide := n_genes > n_rows:  # the solution lies in the span of the rows
            penalty *= max(1, n_genes / 100)
            squares, axes = np.linalg.eigh(genes @ genes.T)
            kept = squares > 1e-10 * squares[-1]
            axes, lengths = axes[:, kept], np.sqrt(squares[kept])
            genes = axes * lengths
        counts = genes.shape[1], self.covariates.shape[1]
        penalties = np.repeat([penalty, COVARIATE_PENALTY], counts)
        own, others = np.split(solve(np.hstack([genes, self.covariates]), penalties), counts[:1])
        if wide:
            own = axes @ (own / lengths) @ self.genes
        coefficients = np.append(own * self.scales, others)
        return WeightedSum(self.straightening, coefficients, -float(coefficients @ self.means))
