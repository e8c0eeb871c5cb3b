"""What a locked model made of an independent table."""

from dataclasses import dataclass

from genesel.core.study import Study
from genesel.evaluation.held_out import HeldOut, Question
from genesel.kernels.arrays import Mask
from genesel.pipeline.model import Predictions
from genesel.pipeline.model_file import NamedModel


@dataclass(frozen=True, eq=False)
class Validation:
    model: NamedModel
    study: Study
    predictions: Predictions  # for every sample
    trained_on: Mask  # these samples are not independent, and are in no figure
    held: HeldOut  # the others whose outcome is known, flagged ones too
    question: Question
    cohorts: list[str]
