"""Two-colour arrays: log ratios from a red and a green table."""

from dataclasses import replace

import numpy as np

from genesel.core.errors import InputError
from genesel.core.study import Study
from genesel.core.wording import listing
from genesel.kernels.arrays import Names


def log_ratios(red: Study, green: Study) -> Study:
    """M = log2(R/G) - c, where c is the array's mean log ratio. No array affects another."""
    rows = _positions(red.samples, green.samples, f"{green.name} lacks the samples")
    columns = _positions(red.genes, green.genes, f"{green.name} lacks the genes")
    r, g = red.values[:], green.values[:][np.ix_(rows, columns)]
    measured = (r > 0) & (g > 0)
    ratios = np.full(r.shape, np.nan)
    ratios[measured] = np.log2(r[measured]) - np.log2(g[measured])
    ratios -= (np.nansum(ratios, axis=1) / np.maximum(measured.sum(axis=1), 1))[:, None]
    note = f"The values are log2 ratios to {green.name}, centred on each array's mean."
    return replace(red, values=ratios, scale="log").noted(note)


def _positions(wanted: Names, names: Names, complaint: str) -> list[int]:
    position = {name: index for index, name in enumerate(names.tolist())}
    if lacking := [name for name in wanted.tolist() if name not in position]:
        raise InputError(f"{complaint} {listing(lacking)} of the red table.")
    return [position[name] for name in wanted.tolist()]
