"""The settings of each preprocessing step."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from genesel.settings.base import Settings


class StepSettings(Settings):
    takes_raw_values: ClassVar[bool] = False  # else counts are normalised for depth before it


class LogCpm(StepSettings):
    """log2(1 + counts per million). It reads a sample's whole row, so it comes first."""

    step: Literal["log_cpm"] = "log_cpm"


class Clip(StepSettings):
    """Moves values into a range."""

    takes_raw_values = True
    step: Literal["clip"] = "clip"
    low: float | None = None
    """The floor."""
    high: float | None = None
    """The ceiling."""

    @model_validator(mode="after")
    def _is_a_range(self) -> Self:
        if self.low is None and self.high is None:
            raise ValueError("clip needs low, high or both")
        if self.low is not None and self.high is not None and self.low >= self.high:
            raise ValueError("clip's low must be below its high")
        return self


class Log2(StepSettings):
    """log2(value + offset)."""

    takes_raw_values = True
    step: Literal["log2"] = "log2"
    offset: float = 0.0
    """Added first; 1 suits a table with zeros."""


class Standardize(StepSettings):
    """Gives each gene mean 0 and SD 1 on the training rows."""

    step: Literal["standardize"] = "standardize"


class Impute(StepSettings):
    """Fills gaps from the training rows. Gaps that a chain leaves get, as a rule, the median."""

    step: Literal["impute"] = "impute"
    by: Literal["median", "mean"] = "median"
    """The gene's statistic that fills a gap."""


Step = Annotated[LogCpm | Clip | Log2 | Standardize | Impute, Field(discriminator="step")]
