"""Validating a tree against a model, with messages that say where and what to write."""

from collections.abc import Iterable
from typing import Any, TypeVar

from pydantic import ValidationError

from genesel.core.errors import InputError, did_you_mean
from genesel.settings.base import Settings, method_name, models_in
from genesel.settings.own import BUILT_IN, OWN, REGISTERED
from genesel.spec.axes import BARE_KEYS
from genesel.spec.tree import Node

Model = TypeVar("Model", bound=Settings)


def checked(model: type[Model], values: Any, tree: Node, other_keys: Iterable[str] = ()) -> Model:
    """Validate `values`. They came from `tree`, which locates a mistake."""
    try:
        return model.model_validate(values)
    except ValidationError as failure:
        # A misspelt key also shows as a missing one, and explains it.
        error = min(failure.errors(), key=lambda error: error["type"] != "extra_forbidden")
        raise _explained(error, model, tree, other_keys) from None


def _explained(
    error: Any, model: type[Settings], node: Node, other_keys: Iterable[str]
) -> InputError:
    models, owners, path = [model], [model], []
    for part in error["loc"]:
        if named := [m for m in models if method_name(m) == part]:
            models = named
        elif isinstance(part, int):
            node = node.value[part] if isinstance(node.value, list) else node
        elif part not in ("[key]", BUILT_IN, OWN):
            path.append(part)
            node = node.value.get(part, node) if isinstance(node.value, dict) else node
            fields = [m.model_fields[part] for m in models if part in m.model_fields]
            if fields or error["loc"][-1] == part:
                owners = models
                models = [m for field in fields for m in models_in(field.annotation)]
    key, given, kind = ".".join(path), error["input"], error["type"]

    if kind == "extra_forbidden":
        known = [name for owner in owners for name in owner.model_fields]
        known += other_keys if len(path) == 1 else []
        method = f" for {method_name(owners[0])}" if owners and method_name(owners[0]) else ""
        return node.error(f"unknown key '{key}'{method}.{_advice(path[-1], known)}")
    if kind == "unknown_parameter":
        word, name, known = (error["ctx"][part] for part in ("key", "name", "known"))
        return node.value.get(word, node).error(
            f"unknown key '{key}.{word}' for {name}.{_advice(word, known)}"
        )
    if kind == "missing":
        return node.error(f"'{key}' is required.")
    if kind in ("union_tag_invalid", "union_tag_not_found"):
        bare = BARE_KEYS[path[-1]]
        names = [str(method_name(m)) for m in models] + list(REGISTERED.get(bare, ()))
        if bare not in given:
            return node.error(f"{key} needs '{bare}': one of {', '.join(names)}.")
        node = node.value.get(bare, node) if isinstance(node.value, dict) else node
        own = " A method of your own needs --plugin FILE." if bare in REGISTERED else ""
        return node.error(
            f"unknown {key}.{bare} '{given[bare]}'.{_advice(str(given[bare]), names)}{own}"
        )
    if kind == "literal_error":
        names = error["ctx"]["expected"].replace(" or ", ", ").replace("'", "").split(", ")
        return node.error(f"unknown {key} '{given}'.{_advice(str(given), names)}")
    if kind == "value_error":
        message = str(error["ctx"]["error"])
        about = message.partition(":")[0]
        node = node.value.get(about, node) if isinstance(node.value, dict) else node
        return node.error(f"{key}: {message}." if key else f"{message}.")
    if kind in ("model_type", "model_attributes_type", "dict_type"):
        return node.error(f"{key} should hold keys with values, not {_shown(given)}.")
    return node.error(f"{key} {error['msg'].removeprefix('Input ')}, not {_shown(given)}.")


def _advice(word: str, choices: list[str]) -> str:
    return did_you_mean(word, choices) or f" Choose from {', '.join(choices)}."


def _shown(value: Any) -> str:
    return "empty" if value is None else f"{value!r:.60}"
