"""A score that is a weighted sum of straightened genes and of covariates."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from genesel.core.training import Training
from genesel.kernels.arrays import Floats
from genesel.methods.predictors.contract import Bends
from genesel.methods.predictors.regression import (
    COVARIATE_PENALTY,
    StandardGenes,
    centred,
    covariate_columns,
    noisiness,
    standardised,
)
from genesel.methods.predictors.straightening import Straightening, column_blocks

SHRINKAGE = 0.4  # the ridge, as a share of a gene's own information, for each unit of noisiness
MOST_IN_A_PANEL = 100  # more genes than this share the prior weight of so many
_ROWS = 256  # for the width of a block, which must not depend on the samples

Solver = Callable[[Floats, Floats], Floats]  # from centred columns and their penalties


@dataclass(frozen=True)
class WeightedSum:
    straightening: Straightening
    weights: Floats  # of the genes, and then of the covariates
    intercept: float

    def scores(self, X: Floats) -> Floats:
        """By `einsum`, whose rounding, unlike BLAS's, does not depend on the other samples."""
        X, n_genes = np.ascontiguousarray(X), len(self.straightening.low)
        total = self.intercept + np.einsum("ij,j->i", X[:, n_genes:], self.weights[n_genes:])
        for block in column_blocks(_ROWS, n_genes):
            genes = self.straightening[block](X[:, :n_genes][:, block])
            total += np.einsum("ij,j->i", genes, self.weights[:n_genes][block])
        return total[:, None]

    def bends(self) -> list[Bends]:
        own = self.straightening
        each = zip(own.low, own.high, own.logged, own.offsets, strict=True)
        return [Bends(np.array(ends), offset if logged else None) for *ends, logged, offset in each]

    def sums(self, scores: Floats) -> Floats:
        return scores

    def reading(self) -> str:
        return "The total is the risk: the natural log of the hazard, relative to the average."


class Ridge:
    """The training rows as columns for a ridge regression, within cohorts."""

    def __init__(self, data: Training, weights: Floats):
        self.weights, self.is_wide = weights, data.X.shape[1] > max(len(data.X), MOST_IN_A_PANEL)
        self.genes = StandardGenes(data, weights, np.float32 if self.is_wide else np.float64)
        self.columns = self.genes.values
        if self.is_wide:  # the solution lies in the span of the rows
            products = (self.columns @ self.columns.T).astype(float)
            rounding = 1e-4 * products.diagonal().max() + 1e-9
            self.columns = np.linalg.cholesky(products + rounding * np.eye(len(products)))
        self.covariates = covariate_columns(data)
        self.known = centred(self.covariates, weights, data.cohorts)

    def fitted(self, solve: Solver, residuals: Floats, information: float) -> WeightedSum:
        """A sum with mean 0. `residuals` are what the covariates leave of the outcome.

        `information` is what the samples tell of one gene's coefficient.
        """
        genes, shares = self.genes, self.weights / self.weights.sum()
        correlations = genes.covariances(shares * standardised(residuals, shares))
        penalty = SHRINKAGE * noisiness(correlations, self.weights) * max(information, 1)
        penalty *= max(1, len(correlations) / MOST_IN_A_PANEL)
        counts = self.columns.shape[1], self.known.shape[1]
        penalties = np.repeat([penalty, COVARIATE_PENALTY], counts)
        own, others = np.split(solve(np.hstack([self.columns, self.known]), penalties), counts[:1])
        if self.is_wide:
            own = genes.covariances(np.linalg.solve(self.columns.T, own))
        own = own * genes.scales
        mean = own @ genes.means + shares @ self.covariates @ others
        return WeightedSum(genes.straightening, np.append(own, others), -float(mean))
