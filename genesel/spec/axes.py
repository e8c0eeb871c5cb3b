"""From one tree with lists and overrides to a tree for each cell."""

import math
from collections.abc import Iterator
from itertools import product
from typing import Any

from genesel.spec.tree import Node

Axes = dict[str, Any]  # a cell's value for each varied key

# The key that a section's bare value stands for.
BARE_KEYS = {
    "dataset": "path",
    "preprocess": "step",
    "ranking": "method",
    "search": "algorithm",
    "of": "algorithm",
    "like": "algorithm",
    "classifier": "name",
    "estimator": "method",
}
# Their value is a list, so it takes a list of lists to make an axis.
LIST_KEYS = {"preprocess", "genes", "force", "exclude", "ignore", "more", "covariate", "reference"}


def spelled_out(node: Node, key: str = "", in_list: bool = False) -> Node:
    """The tree with dotted keys nested, bare names as sections and lone items as lists."""
    if isinstance(node.value, list):
        return node.holding([spelled_out(item, key, True) for item in node.value])
    is_count = key == "reference" and isinstance(node.value, int)
    if key in LIST_KEYS and not in_list and node.value is not None and not is_count:
        empty = key == "preprocess" and node.value == "none"
        return node.holding([] if empty else [spelled_out(node, key, True)])
    if isinstance(node.value, dict):
        result = node.holding({})
        for dotted, child in node.value.items():
            if _is_set(result, dotted):
                raise child.error(f"'{dotted}' is repeated.")
            result = overridden(result, dotted, child)
        return result
    if key in BARE_KEYS and node.value is not None:
        return node.holding({BARE_KEYS[key]: node})
    return node


def _is_set(node: Node, dotted: str) -> bool:
    for key in dotted.split("."):
        if not isinstance(node.value, dict) or key not in node.value:
            return False
        node = node.value[key]
    return True


def overridden(tree: Node, dotted: str, value: Node) -> Node:
    """The tree with a key set. A section that names its method replaces; any other merges."""
    if isinstance(tree.value, list):
        return tree.holding([overridden(item, dotted, value) for item in tree.value])
    if not isinstance(tree.value, dict):
        raise value.error(f"'{tree.value}' is one value, and has no key '{dotted}'.")
    key, _, rest = dotted.partition(".")
    old = tree.value.get(key)
    if rest:
        new = overridden(old if old and old.value is not None else value.holding({}), rest, value)
    else:
        new = spelled_out(value, key)
        if (
            old
            and old.value
            and isinstance(new.value, dict)
            and BARE_KEYS.get(key) not in new.value
        ):
            changes, new = new.value, old
            for inner, child in changes.items():
                new = overridden(new, inner, child)
    return tree.holding(tree.value | {key: new})


def _is_axis(node: Node, key: str) -> bool:
    if not isinstance(node.value, list):
        return False
    if key.rpartition(".")[2] in LIST_KEYS:
        return bool(node.value) and all(isinstance(item.value, list) for item in node.value)
    return True


def size(node: Node, key: str = "") -> int:
    """The number of cells, found without making them."""
    if isinstance(node.value, dict):
        return math.prod(size(child, name) for name, child in node.value.items())
    return sum(size(item, key) for item in node.value) if _is_axis(node, key) else 1


def expand(node: Node, key: str = "") -> Iterator[tuple[Node, Axes]]:
    """Each cell's tree. Later keys vary faster."""
    if isinstance(node.value, dict):
        choices = [expand(child, f"{key}.{name}".lstrip(".")) for name, child in node.value.items()]
        for chosen in product(*choices):
            children = {name: child for name, (child, _) in zip(node.value, chosen, strict=True)}
            yield node.holding(children), {k: v for _, axes in chosen for k, v in axes.items()}
    elif _is_axis(node, key):
        if not node.value:
            raise node.error(f"{key}: an empty list leaves nothing to run.")
        seen = set()
        for item in node.value:
            if repr(item.plain()) in seen:
                raise item.error(f"{key}: {label(item.plain())} is in the list twice.")
            seen.add(repr(item.plain()))
            for choice, axes in expand(item, key):
                yield choice, {key: label(choice.plain())} | axes
    else:
        yield node, {}


def label(value: Any) -> Any:
    """A value as one cell of a table."""
    if isinstance(value, list):
        return " + ".join(str(label(item)) for item in value) or "none"
    if isinstance(value, dict):
        names = [str(label(item)) for key, item in value.items() if key in BARE_KEYS.values()]
        rest = [
            f"{key}={label(item)}" for key, item in value.items() if key not in BARE_KEYS.values()
        ]
        return " ".join(names + rest)
    return "default" if value is None else value


def leaves(node: Node, key: str = "") -> Iterator[tuple[str, Node]]:
    """Every scalar with its dotted key."""
    if isinstance(node.value, dict):
        for name, child in node.value.items():
            yield from leaves(child, f"{key}.{name}".lstrip("."))
    elif isinstance(node.value, list):
        for item in node.value:
            yield from leaves(item, key)
    else:
        yield key, node
