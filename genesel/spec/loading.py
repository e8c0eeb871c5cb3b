"""Reading and validating a spec. Nothing here imports NumPy, so a mistake is reported at once."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from genesel.core.errors import InputError, did_you_mean
from genesel.core.resources import CONFIGS
from genesel.settings.base import models_in
from genesel.settings.cell import Cell, Method
from genesel.settings.outputs import Outputs
from genesel.settings.own import REGISTERED
from genesel.spec import axes, tree
from genesel.spec.axes import Axes
from genesel.spec.checking import checked
from genesel.spec.defaults import methods_named, with_defaults
from genesel.spec.tree import Node

MOST_CELLS = 10_000


@dataclass(frozen=True)
class GridCell:
    settings: Cell
    axes: Axes

    @cached_property
    def resolved(self) -> dict[str, Any]:
        return self.settings.model_dump()

    def value(self, key: str) -> Any:
        return self.axes[key] if key in self.axes else setting(self.resolved, key)


@dataclass(frozen=True)
class Spec:
    name: str
    cells: list[GridCell]
    varied: list[str]  # the keys that tell the cells apart
    outputs: Outputs
    overrides: dict[str, Any]


def column_name(key: str) -> str:
    """A key's column in a table, where `n_genes` is already the size that was found."""
    return "n_genes.limit" if key == "n_genes" else key


def setting(resolved: dict[str, Any], key: str) -> Any:
    """A dotted key's value for a table: a section gives its name, and a key it lacks, None."""
    value: Any = resolved
    for part in key.split("."):
        value = value.get(part) if isinstance(value, dict) else None
    if isinstance(value, dict):
        return value.get(axes.BARE_KEYS[part])
    return None if value is None else axes.label(value)


def load_spec(
    source: str | os.PathLike[str] | Mapping[str, Any],
    assignments: Sequence[str] = (),
    name: str = "experiment",
    place: str = "spec",
) -> Spec:
    """A spec from a file, a shipped config's name or a dict, with `KEY=VALUE` overrides."""
    if isinstance(source, Mapping):
        root = tree.from_python(source, place)
    else:
        path = _find(Path(source))
        root, name = tree.from_file(path), path.stem
    if not isinstance(root.value, dict):
        raise root.error("a spec holds keys with values, such as 'dataset: leukemia'.")
    # A section comes before its keys, so that the order on the command line does not matter.
    overrides = sorted(map(tree.from_assignment, assignments), key=lambda pair: pair[0].count("."))

    outputs_tree, cell_overrides = _part(root, about_outputs=True), []
    for key, value in overrides:
        if key.partition(".")[0] in Outputs.model_fields:
            outputs_tree = axes.overridden(outputs_tree, key, value)
        elif key.partition(".")[0] == "variants":
            raise value.error("variants are written in the spec's file; --set changes all of them.")
        else:
            cell_overrides.append((key, value))
    cells, varied = _cells(_part(root, about_outputs=False), cell_overrides)
    outputs = _outputs(outputs_tree, cells)
    return Spec(name, cells, varied, outputs, {key: value.plain() for key, value in overrides})


def load_method(choices: Mapping[str, Any], place: str) -> Method:
    """The part of a spec that acts on training rows, from Python values."""
    root = axes.spelled_out(tree.from_python(choices, place))
    return checked(Method, with_defaults(root, Method, {}), root)


def _find(path: Path) -> Path:
    shipped = CONFIGS / f"{path.name.removesuffix('.yaml')}.yaml"
    if path.exists() and not path.is_dir():
        return path
    if shipped.is_file() and path.parent in (Path(), Path("configs")):
        return shipped
    hint = did_you_mean(path.stem, [config.stem for config in CONFIGS.glob("*.yaml")])
    raise InputError(f"{path}: there is no such spec file or shipped config.{hint}")


def _part(root: Node, about_outputs: bool) -> Node:
    return root.holding(
        {
            key: child
            for key, child in root.value.items()
            if (key.partition(".")[0] in Outputs.model_fields) == about_outputs
        }
    )


def _cells(root: Node, overrides: list[tuple[str, Node]]) -> tuple[list[GridCell], list[str]]:
    variants = root.value.get("variants")
    base = axes.spelled_out(root.holding({k: v for k, v in root.value.items() if k != "variants"}))
    trees = _variant_trees(base, variants) if variants else {"": base}
    written = [base, *trees.values()]
    for key, value in overrides:
        trees = {name: axes.overridden(each, key, value) for name, each in trees.items()}
    if (count := sum(map(axes.size, trees.values()))) > MOST_CELLS:
        raise root.error(f"the grid has {count:,} cells; the limit is {MOST_CELLS:,}. Split it up.")

    named, other_keys = (
        methods_named([*written, *trees.values()]),
        [*Outputs.model_fields, "variants"],
    )
    cells = [
        GridCell(
            checked(Cell, with_defaults(node, Cell, named), node, other_keys),
            ({"variant": name} if variants else {}) | place,
        )
        for name, each in trees.items()
        for node, place in axes.expand(each)
    ]
    varied = list(dict.fromkeys(key for cell in cells for key in cell.axes))
    for change in variants.value.values() if variants else ():
        for key, _ in axes.leaves(axes.spelled_out(change)):
            key = "dataset" if key == "dataset.path" else key
            scalar = axes.LIST_KEYS.isdisjoint(key.split("."))
            if scalar and key not in varied and len({cell.value(key) for cell in cells}) > 1:
                varied.append(key)
    return cells, varied


def _variant_trees(base: Node, variants: Node) -> dict[str, Node]:
    if not isinstance(variants.value, dict) or not variants.value:
        raise variants.error("variants should hold names, each with the keys that it changes.")
    trees = {}
    for name, changes in variants.value.items():
        if not isinstance(changes.value, dict):
            raise changes.error(
                f"variant '{name}' should hold keys with values; {{}} changes none."
            )
        trees[name] = base
        for key, value in changes.value.items():
            trees[name] = axes.overridden(trees[name], key, value)
    return trees


def _outputs(root: Node, cells: list[GridCell]) -> Outputs:
    outputs = checked(Outputs, root.plain(), root)
    known = {"variant", *dotted_keys(Cell)}
    for section in ("search", "classifier"):
        plugins = REGISTERED[axes.BARE_KEYS[section]].values()
        known |= {f"{section}.{key}" for plugin in plugins for key in plugin.keys}
    for key, leaf in axes.leaves(root):
        if key.rpartition(".")[2] in ("rows", "columns", "compare") and leaf.value not in known:
            raise leaf.error(f"{key}: unknown key '{leaf.value}'.{did_you_mean(leaf.value, known)}")
    for key in (key for layout in outputs.layouts.values() for key in layout.only):
        if key not in known:
            raise root.error(f"only: unknown key '{key}'.{did_you_mean(key, known)}")
    if outputs.panel and len(cells) > 1:
        raise InputError(
            f"A panel takes a single cell, and this grid has {len(cells)}."
            " Give one value for each key, or use `genesel run` without `panel`."
        )
    if outputs.published:
        path = root.value["published"].folder / outputs.published
        if not path.exists() and (CONFIGS / outputs.published).exists():  # a copied config
            path = CONFIGS / outputs.published
        outputs = outputs.model_copy(update={"published": str(path)})
    return outputs


def dotted_keys(model: Any) -> set[str]:
    keys = set(model.model_fields)
    for name, field in model.model_fields.items():
        keys |= {
            f"{name}.{key}" for inner in models_in(field.annotation) for key in dotted_keys(inner)
        }
    return keys
