"""What all settings share."""

from typing import Annotated, ClassVar

from pydantic import BaseModel, ConfigDict, Field

Probability = Annotated[float, Field(ge=0, le=1)]
Positive = Annotated[float, Field(gt=0)]
Count = Annotated[int, Field(ge=1, le=1_000_000)]

ANY_OUTCOME = frozenset({"classes", "survival", "values"})


class Settings(BaseModel):
    """A field's docstring is its line in the spec's reference."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        strict=True,
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        defer_build=True,
    )


class MethodSettings(Settings):
    """A search or a classifier. Its class variables declare what it can do."""

    outcomes: ClassVar[frozenset[str]] = frozenset({"classes"})  # the kinds that it takes
    built_in: ClassVar[bool] = True  # else a user registered it
