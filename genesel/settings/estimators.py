"""The settings of each way to estimate accuracy."""

from typing import Annotated, Literal

from pydantic import Field

from genesel.settings.base import Settings


class CrossValidation(Settings):
    final_fit: bool = True
    """Also search all samples, which gives the trial's panel and its apparent accuracy."""


class KFold(CrossValidation):
    """Stratified k-fold cross-validation."""

    method: Literal["kfold"] = "kfold"
    folds: int = Field(5, ge=2, le=1000)
    """Folds."""
    repeats: int = Field(1, ge=1, le=1000)
    """Times that a trial deals the folds anew."""


class Loocv(CrossValidation):
    """Leaves out each sample, or each group, in turn."""

    method: Literal["loocv"] = "loocv"


class Holdout(Settings):
    """The data set's own split or, if it has none, a stratified random one for each trial."""

    method: Literal["holdout"] = "holdout"
    test_fraction: float = Field(0.33, ge=0.01, le=0.9)
    """Share of the samples that a random split holds out."""


class Bootstrap(Settings):
    resamples: int = Field(200, ge=1, le=10_000)
    """Resamples of the samples, or of whole groups."""


class Bootstrap632(Bootstrap):
    """Efron's .632 bootstrap. It is optimistic after a search."""

    method: Literal["bootstrap632"] = "bootstrap632"


class Bootstrap632Plus(Bootstrap):
    """Efron and Tibshirani's .632+, which corrects for overfitting."""

    method: Literal["bootstrap632plus"] = "bootstrap632plus"


class NoEstimate(Settings):
    """No held-out accuracy: only the search on all samples."""

    method: Literal["none"] = "none"


Estimator = Annotated[
    KFold | Holdout | Loocv | Bootstrap632 | Bootstrap632Plus | NoEstimate,
    Field(discriminator="method"),
]
