"""A fitted panel, and the one way in which any sample is predicted."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from genesel.core.training import beside
from genesel.kernels.arrays import Floats, Ints, Names
from genesel.methods.predictors.contract import Fitted
from genesel.methods.preprocessing.chain import Chain
from genesel.methods.preprocessing.steps import Standardizing
from genesel.pipeline.calibration import Decision
from genesel.pipeline.placing.contract import Mode, Placed, Placer
from genesel.pipeline.pool import standardized


class Predictions(NamedTuple):
    """Every sample has an answer. A flag says that it is not to be trusted."""

    scores: Floats  # the study's classes' probabilities; risk, group and survival; or the value
    predicted: np.ndarray  # the class's number, the risk or the value
    flags: Names
    notes: tuple[str, ...]

    @property
    def trusted_scores(self) -> Floats:
        return np.where(self.flags[:, None] == "", self.scores, np.nan)

    @property
    def trusted_classes(self) -> Ints:
        """A flagged sample has -1, which is no class."""
        return np.where(self.flags == "", self.predicted, -1)


@dataclass(frozen=True, eq=False)
class Model:
    """Its parts are dataclasses of arrays, in which a field `genes` holds columns of the table."""

    chain: Chain  # from a table's rows to the panel's values
    covariates: Standardizing | None
    predictor: Fitted
    decision: Decision
    placement: Placer | None = None  # without it, samples are taken to be of the training source

    @property
    def panel(self) -> Ints:
        return self.chain.genes

    def predict(
        self, table: Any, covariates: Floats | None = None, mode: Mode = "auto"
    ) -> Predictions:
        """For rows with the training table's columns, and NaN where they lack a gene."""
        return self.answer(self.placed(table, mode), covariates)

    def placed(self, table: Any, mode: Mode = "auto") -> Placed:
        if self.placement:
            return self.placement(self.chain, table, mode)
        return Placed(self.chain(table), np.full(table.shape[0], ""), ())

    def answer(self, placed: Placed, covariates: Floats | None) -> Predictions:
        scores = self.raw_scores(placed.values, covariates)
        return Predictions(*self.decision(scores), placed.flags, placed.notes)

    def raw_scores(self, values: Floats, covariates: Floats | None) -> Floats:
        return self.predictor.scores(beside(values, standardized(self.covariates, covariates)))
