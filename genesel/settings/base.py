"""What all settings share."""

from typing import Annotated, Any, ClassVar, Literal, get_args, get_origin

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
        defer_build=True,
    )


class MethodSettings(Settings):
    """A search or a classifier. Its class variables declare what it can do."""

    outcomes: ClassVar[frozenset[str]] = frozenset({"classes"})  # the kinds that it takes
    in_words: ClassVar[str] = ""  # what a paper's Methods call it
    built_in: ClassVar[bool] = True  # else a user registered it


def models_in(annotation: Any) -> list[type[Settings]]:
    """The settings that a field may hold, but for those of users' own methods."""
    if get_origin(annotation) is None and isinstance(annotation, type):
        is_own = issubclass(annotation, MethodSettings) and not annotation.built_in
        return [annotation] if issubclass(annotation, Settings) and not is_own else []
    return [model for part in get_args(annotation) for model in models_in(part)]


def method_name(model: type[Settings]) -> str | None:
    """The name that picks this model among its section's, such as `knn`."""
    for field in model.model_fields.values():
        if get_origin(field.annotation) is Literal and len(get_args(field.annotation)) == 1:
            return field.default
    return None
