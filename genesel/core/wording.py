"""Amounts and lists of names, as messages spell them."""

from collections.abc import Iterable


def amount(count: int, noun: str) -> str:
    plural = "es" if noun.endswith(("s", "ch")) else "s"
    return f"{count:,} {noun}{'' if count == 1 else plural}"


def listing(names: Iterable[str], most: int = 5) -> str:
    """The first few distinct names in quotes, and how many more there are."""
    distinct = [" ".join(name.split())[:60] for name in dict.fromkeys(names)]
    shown = ", ".join(f"'{name}'" for name in distinct[:most])
    return shown if len(distinct) <= most else f"{shown} and {len(distinct) - most:,} more"
