"""AnnData, as an object or a file: which of its matrices is the table."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from genesel.core.errors import InputError, did_you_mean
from genesel.core.scales import Scale
from genesel.core.wording import listing
from genesel.readers.matrices.stored import Stored, check_shape
from genesel.readers.matrices.tables import Column, table_of
from genesel.readers.table import Request, Table

MAIN, RAW = "X", ".raw"


# The names of the genes or of the samples, and their other columns.
Frame = tuple[Any, dict[str, Column]]


def anndata_table(
    source: Path, layers: Mapping[str, Stored], frame: Callable[[str], Frame], request: Request
) -> Table:
    """`frame` gives "obs", "var" or "raw/var"."""
    if not layers:
        raise InputError(f"{source}: it has no matrix X, and no layer.")
    name, scale, notes = _chosen_layer(layers, request)
    check_shape(source, *layers[name].shape)
    (genes, var), (samples, obs) = frame("raw/var" if name == RAW else "var"), frame("obs")
    table = table_of(layers[name], request, genes, samples, var, obs)
    return replace(table, data=replace(table.data, scale=scale).noted(*notes))


def _chosen_layer(
    layers: Mapping[str, Stored], request: Request
) -> tuple[str, Scale | None, tuple[str, ...]]:
    """The layer's name, its scale if that was the reason, and a note if there was a choice."""
    if list(layers) == [MAIN] and request.layer is None:
        return MAIN, None, ()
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
