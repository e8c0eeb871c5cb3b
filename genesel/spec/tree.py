"""A spec as a tree whose every value knows where it was written."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any

import yaml

from genesel.core.errors import InputError

MOST_VALUES = 200_000  # with aliases expanded
MOST_DEPTH = 12
MOST_BYTES = 2_000_000

# Under these keys a value is a name, and stays as typed: 007, 1e5, NO.
_TEXT_KEYS = {
    *("dataset", "path", "labels", "groups", "split", "ignore", "sheet", "green", "target"),
    *("more", "survival", "outcome", "cohort", "covariate", "layer", "gene_names", "positive"),
    *("genes", "force", "exclude", "title", "description", "caption", "only", "without", "digest"),
}
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


@dataclass(frozen=True)
class Node:
    value: Any  # a scalar, a list of nodes or a dict of nodes
    place: str  # such as "spec.yaml, line 3"
    folder: Path  # that relative paths start from

    def holding(self, value: Any) -> Node:
        return replace(self, value=value)

    def plain(self) -> Any:
        if isinstance(self.value, dict):
            return {key: child.plain() for key, child in self.value.items()}
        return (
            [child.plain() for child in self.value] if isinstance(self.value, list) else self.value
        )

    def error(self, message: str) -> InputError:
        return InputError(f"{self.place}: {message}")


def from_file(path: Path) -> Node:
    try:
        with path.open("rb") as file:
            text = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot read the spec: {error.strerror}.") from None
    if len(text) > MOST_BYTES:
        raise InputError(f"{path}: over {MOST_BYTES:,} bytes is too large for a spec.")
    return _parse(text, str(path), path.parent)


def from_assignment(assignment: str) -> tuple[str, Node]:
    """The key and value of a `--set KEY=VALUE`."""
    key, equals, value = assignment.partition("=")
    place = f"--set {assignment}"
    if not equals or not key.strip():
        raise InputError(f"{place}: write KEY=VALUE, such as search.population=30.")
    return key.strip(), _parse(value, place, Path(), key.strip())


def from_python(value: Any, place: str) -> Node:
    counter = count()

    def convert(item: Any, depth: int, key: str = "") -> Node:
        _check_size(next(counter), depth, place)
        item = item.tolist() if hasattr(item, "tolist") else item
        if isinstance(item, Mapping):
            item = {str(name): convert(child, depth + 1, name) for name, child in item.items()}
        elif isinstance(item, list | tuple | range):
            item = [convert(child, depth + 1) for child in item]
        elif isinstance(item, os.PathLike):
            item = os.fspath(item)
        elif key == "positive" and isinstance(item, int | float):  # a class may be a number
            item = str(item)
        elif not isinstance(item, str | int | float | None):
            raise InputError(f"{place}: a {type(item).__name__} cannot be a setting.")
        return Node(item, place, Path())

    return convert(value, 0)


def _check_size(seen: int, depth: int, place: str) -> None:
    if seen > MOST_VALUES or depth > MOST_DEPTH:
        raise InputError(
            f"{place}: with its aliases expanded the spec is too large: the limits are"
            f" {MOST_VALUES:,} values and {MOST_DEPTH} levels."
        )


def _parse(text: bytes | str, name: str, folder: Path, key: str = "") -> Node:
    """A whole file or, given its key, one value."""
    counter = count()

    def place_of(mark: Any) -> str:
        return f"{name}, line {mark.line + 1}" if mark and not key else name

    def convert(node: yaml.Node, key: str, depth: int, place: str, as_text: bool) -> Node:
        _check_size(next(counter), depth, name)
        leaf = key.rpartition(".")[2]
        if isinstance(node, yaml.ScalarNode):
            return Node(_scalar(node, as_text or leaf in _TEXT_KEYS), place, folder)
        if isinstance(node, yaml.SequenceNode):
            genes = leaf == "reference"  # a lone number there is a count
            items = [convert(n, key, depth + 1, place_of(n.start_mark), genes) for n in node.value]
            return Node(items, place, folder)
        merged: dict[str, Node] = {}
        own: dict[str, Node] = {}
        for key_node, value_node in node.value:
            here, word = place_of(key_node.start_mark), key_node.value
            if not isinstance(word, str):
                raise InputError(f"{here}: a key must be a plain word.")
            if word in own:
                raise InputError(f"{here}: '{word}' is repeated; it was set at {own[word].place}.")
            child = convert(value_node, word, depth + 1, here, leaf == "only")
            if word == "<<" and isinstance(child.value, dict):
                merged |= child.value
            else:
                own[word] = child
        return Node(merged | own, place, folder)

    try:
        root = yaml.compose(text, yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        hint = " Indent with spaces, not tabs." if "'\\t'" in str(error.problem) else ""
        problem = f"{error.context}, {error.problem}" if error.context else error.problem
        raise InputError(
            f"{place_of(error.problem_mark)}: not valid YAML: {problem}.{hint}"
        ) from None
    except yaml.reader.ReaderError as error:
        raise InputError(
            f"{name}: not UTF-8 text at byte {error.position}; save it as UTF-8."
        ) from None
    except RecursionError:
        raise InputError(f"{name}: the spec is nested too deeply.") from None
    if root is None:
        return Node(None, name, folder)
    return convert(root, key, 0, place_of(root.start_mark), False)


def _scalar(node: yaml.ScalarNode, as_text: bool) -> Any:
    """PyYAML alone would read 1e-3 as text and 010 as eight."""
    text, kind = node.value, node.tag.rpartition(":")[2]
    if node.style or (as_text and text not in ("", "~", "null")):
        return text
    if re.fullmatch(r"[-+]?\d[\d_]{0,40}", text):
        return int(text.replace("_", ""))
    if _NUMBER.fullmatch(text):
        return float(text)
    if kind == "bool":
        return text.lower() in ("true", "yes", "on")
    return None if kind == "null" else text
