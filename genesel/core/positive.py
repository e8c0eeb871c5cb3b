"""Which of two classes a test is to find."""

import re
from collections.abc import Sequence

from genesel.core.errors import InputError
from genesel.core.wording import listing

_CONTROL = re.compile(
    r"\b(controls?|ctrl?|ctl|hc|normal|healthy|benign|adjacent|neg(ative)?|no|not|non\w*|none"
    r"|false|absent|wt|wild ?type|un(treated|affected|infected|exposed)|mock|vehicle|placebo|sham"
    r"|baseline|reference|free|alive|living|low|nr|0)\b|-$"
)
_CASE = re.compile(r"\b(cases?|pos(itive)?|yes|true|tumou?r|cancer|disease|patient|active|1)\b|\+$")


def positive_class(names: Sequence[str], stated: str | None) -> int | None:
    """The stated class, or else the one that reads as the case. None unless there are two."""
    if len(names) != 2:
        return None
    if stated is None:
        first, second = map(_likeness_to_a_case, names)
        return int(second >= first)
    if (name := as_spelled_in(names, stated)) in names:
        return names.index(name)
    raise InputError(f"positive: there is no class '{stated}'. The classes are {listing(names)}.")


def as_spelled_in(names: Sequence[str], text: str) -> str:
    """The class that the text names, if need be in another case or as 1 for 1.0; else the text."""
    alike = (name for name in names if _loosely(name) == _loosely(text))
    return text if text in names else next(alike, text)


def _loosely(name: str) -> str:
    return re.sub(r"^(-?\d+)\.0+$", r"\1", name.casefold())


def _likeness_to_a_case(name: str) -> int:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).casefold()
    return bool(_CASE.search(words)) - 2 * bool(_CONTROL.search(words))
