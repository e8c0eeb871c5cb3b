"""The spec's JSON Schema and its reference page, from the models that validate it."""

import ast
import inspect
import json
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from genesel.settings.base import Settings, method_name, models_in
from genesel.settings.cell import Cell
from genesel.settings.outputs import Outputs
from genesel.spec.axes import BARE_KEYS

_VARIANTS = "Named combinations: each name holds the keys that it changes."


def json_schema() -> str:
    cell, outputs = _schema(Cell), _schema(Outputs)
    for model in (cell, *cell["$defs"].values()):
        model["properties"] = {
            key: _as_written(key, field) for key, field in model["properties"].items()
        }
    variants = {
        "description": _VARIANTS,
        "type": "object",
        "additionalProperties": {"type": "object"},
    }
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A genesel spec",
        "type": "object",
        "properties": cell["properties"] | {"variants": variants} | outputs["properties"],
        "patternProperties": {r"^\w+\.": {}},
        "additionalProperties": False,
        "$defs": cell["$defs"] | outputs["$defs"],
    }
    return json.dumps(schema, indent=1, ensure_ascii=False) + "\n"


def _schema(root: type[Settings]) -> dict[str, Any]:
    schema = root.model_json_schema()
    for model in _all_models(root):
        fields = schema["$defs"].get(model.__name__, schema)["properties"]
        for key, meaning in _meanings(model).items():
            fields[key] = dict(sorted((fields[key] | {"description": meaning}).items()))
    return schema


def _meanings(model: type[Settings]) -> dict[str, str]:
    """The fields' docstrings. pydantic would read them at the start of every command."""
    meanings = {}
    for owner in (each for each in reversed(model.__mro__) if issubclass(each, Settings)):
        for pair in pairwise(ast.iter_child_nodes(ast.parse(inspect.getsource(owner)).body[0])):
            match pair:
                case ast.AnnAssign(ast.Name(key)), ast.Expr(ast.Constant(str(text))):
                    meanings[key] = inspect.cleandoc(text)
    return {key: meanings[key] for key in model.model_fields if key in meanings}


def _as_written(key: str, field: dict[str, Any]) -> dict[str, Any]:
    """A field's schema, widened by what a spec may write for it: a bare name, and a grid's list."""
    notes = {name: field.pop(name) for name in ("description", "default") if name in field}
    # A section need not name its method, so it may fit several of them.
    value = json.loads(json.dumps(field).replace('"oneOf"', '"anyOf"'))
    forms = [value]
    if key in BARE_KEYS:
        annotation = next(
            m.model_fields[key].annotation for m in _all_models(Cell) if key in m.model_fields
        )
        tags = [m.model_fields[BARE_KEYS[key]].annotation for m in models_in(annotation)]
        names = [name for tag in tags for name in get_args(tag)]
        bare = {"enum": names + ["none"] * (key == "preprocess")} if names else {"type": "string"}
        forms.append(bare)
        # With several methods on an axis, the other keys may be those of any of them.
        several = {BARE_KEYS[key]: {"type": "array", "items": bare}}
        forms.append({"type": "object", "properties": several, "required": list(several)})
        if key == "preprocess":
            forms.append({"type": "array", "items": {"anyOf": [bare, {"type": "object"}]}})
    return notes | {"anyOf": [*forms, {"type": "array", "items": {"anyOf": forms}}]}


def _all_models(model: type[Settings]) -> Iterator[type[Settings]]:
    yield model
    for field in model.model_fields.values():
        for inner in models_in(field.annotation):
            yield from _all_models(inner)


def markdown() -> str:
    parts = [
        "# The spec's keys",
        "Made by `genesel schema --markdown`. [The spec](spec.md) tells how they combine.",
    ]
    described: set[type[Settings]] = set()
    for title, root in (("A cell", Cell), ("The whole run", Outputs)):
        parts += [f"## {title}", _summary(root), _table(root)]
        if root is Outputs:
            parts[-1] += f"\n| `variants` | | {_VARIANTS} |"
        for key, field in root.model_fields.items():
            for model in (m for m in models_in(field.annotation) if m not in described):
                described.add(model)
                name = method_name(model)
                parts += [
                    f"### `{key}: {name}`" if name else f"### `{key}`",
                    _summary(model),
                    _table(model),
                ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _summary(model: type[Settings]) -> str:
    return " ".join(inspect.cleandoc(model.__doc__ or "").split())


def _table(model: type[Settings]) -> str:
    rows = [
        f"| `{key}` | {_default(model.model_fields[key])} |"
        f" {' '.join(meaning.split())}{_choices(model.model_fields[key].annotation)} |"
        for key, meaning in _meanings(model).items()
    ]
    return "\n".join(["| Key | Default | Meaning |", "|---|---|---|", *rows]) if rows else ""


def _default(field: FieldInfo) -> str:
    value = None if field.is_required() else field.get_default(call_default_factory=True)
    if isinstance(value, Settings):
        value = method_name(type(value))
    return "" if value in (None, "", [], {}) else f"`{json.dumps(value).replace(chr(34), '')}`"


def _choices(annotation: Any) -> str:
    if get_origin(annotation) is Literal:
        return f" Values: {', '.join(f'`{name}`' for name in get_args(annotation))}."
    return "" if models_in(annotation) else "".join(map(_choices, get_args(annotation)))
