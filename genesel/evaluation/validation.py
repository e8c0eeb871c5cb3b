"""What a locked model made of an independent table."""

from dataclasses import dataclass
from functools import cached_property

from genesel.core.study import Study
from genesel.evaluation.held_out import HeldOut, Question
from genesel.kernels.arrays import Mask
from genesel.pipeline.model import Predictions
from genesel.pipeline.model_file import NamedModel


@dataclass(frozen=True, eq=False)
class Validation:
    model: NamedModel
    study: Study
    predictions: Predictions
    trained_on: Mask  # these samples are not independent, and are in no figure
    every: HeldOut  # a row for each sample
    question: Question
    cohorts: list[str]

    @cached_property
    def held(self) -> HeldOut:
        """The independent samples whose outcome is known, flagged ones too."""
        return self.every[self.every.outcome.known & ~self.trained_on]
