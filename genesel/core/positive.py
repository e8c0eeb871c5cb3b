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
    for spelled in (str, str.casefold):
        if spelled(stated) in (known := list(map(spelled, names))):
            return known.index(spelled(stated))
    raise InputError(f"positive: there is no class '{stated}'. The classes are {listing(names)}.")


def _likeness_to_a_case(name: str) -> int:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).casefold()
    return bool(_CASE.search(words)) - 2 * bool(_CONTROL.search(words))
