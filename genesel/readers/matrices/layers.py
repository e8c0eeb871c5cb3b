"""Choosing among the matrices of an AnnData object or file."""

from collections.abc import Mapping

import numpy as np

from genesel.core.errors import InputError, did_you_mean
from genesel.core.scales import Scale
from genesel.core.wording import listing
from genesel.readers.matrices.stored import Stored
from genesel.readers.table import Request

MAIN, RAW = "X", ".raw"


def chosen_layer(
    layers: Mapping[str, Stored], request: Request
) -> tuple[str, Scale | None, tuple[str, ...]]:
    """The layer's name, its scale if that was the reason, and a note if there was a choice."""
    asked = request.layer or (MAIN if request.counts is False else None)
    if asked is None:
        merits = {name: _merit(name, stored) for name, stored in layers.items()}
        name = max(merits, key=merits.__getitem__)
        counts = merits[name][0]
    else:
        name = RAW if asked not in layers and asked in ("raw", "raw.X", "raw/X") else asked
        if name not in layers:
            source = next(iter(layers.values())).source
            hint = did_you_mean(asked, layers) or f" It has {listing(layers, 20)}."
            raise InputError(f"{source}: no layer '{asked}'.{hint}")
        counts = _merit(name, layers[name])[0]
    others = [other for other in layers if other != name]
    what = "The raw counts" if counts else "The values"
    note = f"{what} are from '{name}'; --layer can name {listing(others, 20)}."
    return name, "counts" if counts and name != MAIN else None, (note,) if others else ()


def _merit(name: str, stored: Stored) -> tuple[bool, int, bool, float]:
    """Counts come first. Of those the most genes, then X, then the most reads.

    A layer of spliced or of corrected counts has fewer reads than the raw one. Without counts it
    is X, unless that is centred and `.raw` is not.
    """
    some, count = stored.probe()
    amounts = bool(some.size and some.min() > 0)
    if amounts and some.max() > 1 and np.array_equal(some, some.round()):
        return True, stored.shape[1], name == MAIN, count * some.mean()
    return False, amounts and name in (MAIN, RAW), name == MAIN, 0
