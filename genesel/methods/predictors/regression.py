"""What the models and the search for a survival time or a value share."""

import numpy as np

from genesel.core.balance import sample_shares
from genesel.core.hazards import RiskSets
from genesel.core.outcome import Survival
from genesel.core.training import Training
from genesel.kernels.arrays import Floats, Ints
from genesel.methods.predictors.straightening import Straightening, column_blocks

COVARIATE_PENALTY = 0.5  # next to none, but a rare level without events gets a finite weight
DOUBT = 1000  # the number of samples at which shrinkage is halved


def row_weights(data: Training) -> Floats:
    """The rows of a group share one sample."""
    return sample_shares(data.y, data.groups)


def covariate_columns(data: Training) -> Floats:
    return np.empty((len(data.X), 0)) if data.covariates is None else data.covariates


def centred(values: Floats, weights: Floats, cohorts: Ints | None) -> Floats:
    """Less the mean of each column in the row's cohort."""
    if cohorts is None:
        return values - weights @ values / weights.sum()
    present, own = np.unique(cohorts, return_inverse=True)
    members = (np.arange(len(present))[:, None] == own) * weights
    return values - (members @ values / np.maximum(members.sum(axis=1), 1e-300)[:, None])[own]


def scales_of(values: Floats, deviations: Floats, weights: Floats) -> Floats:
    """What gives each column's deviations a variance of 1, or 0 if they are only rounding."""
    spread = np.sqrt(weights @ np.square(deviations) / weights.sum())
    return np.divide(1, spread, np.zeros_like(spread), where=spread > 1e-10 * np.abs(values[0]))


class StandardGenes:
    """The genes, straightened, and then standardised within cohorts."""

    def __init__(self, data: Training, weights: Floats, precision: type):
        self.straightening = Straightening.of(data.X, weights)
        self.values: Floats = np.empty(data.X.shape, precision)
        self.means, self.scales = np.empty((2, data.X.shape[1]))
        for block in column_blocks(*data.X.shape):
            values = self.straightening[block](data.X[:, block])
            deviations = centred(values, weights, data.cohorts)
            self.means[block] = weights @ values / weights.sum()
            self.scales[block] = scales_of(values, deviations, weights)
            np.multiply(deviations, self.scales[block], out=self.values[:, block])

    def covariances(self, targets: np.ndarray) -> Floats:
        """With each row of targets that hold the samples' shares."""
        return (targets.astype(self.values.dtype) @ self.values).astype(float)


def unexplained(values: Floats, weights: Floats, data: Training) -> Floats:
    """What cohorts and covariates leave of each column."""
    values = centred(values, weights, data.cohorts)
    if data.covariates is None:
        return values
    known = centred(data.covariates, weights, data.cohorts)
    weighted = known.T * weights
    return values - known @ (np.linalg.pinv(weighted @ known, hermitian=True) @ weighted @ values)


def excess_events(data: Training, weights: Floats) -> Floats:
    """Martingale residuals: each row's event, less what its time, cohort and covariates expect."""
    assert isinstance(data.outcome, Survival)
    sets, known = (
        RiskSets(data.outcome, weights, data.groups, data.cohorts),
        covariate_columns(data),
    )
    risks = np.zeros(len(known))
    if known.size:
        risks = known @ sets.fit(known, np.full(known.shape[1], COVARIATE_PENALTY)).coefficients
    return (sets.events - sets.expected(risks)) / np.where(weights > 0, weights, 1)


def standardised(residuals: Floats, weights: Floats) -> Floats:
    return residuals / max(np.sqrt(weights @ residuals**2 / weights.sum()), 1e-300)


def noisiness(correlations: Floats, weights: Floats) -> float:
    """The outcome's variance over what the best gene explains, tempered by the study's size.

    Ridge penalties follow it: weak genes are best averaged, and strong ones can be weighed.
    """
    explained = float(np.clip(np.square(correlations).max(initial=0), 0.01, 1))
    return DOUBT / (DOUBT + weights.sum()) / explained
