"""An expression table with what is known of its samples and genes."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Names = NDArray[np.str_]


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    values: NDArray[np.float64]  # samples by genes, C order; NaN is missing, nothing is infinite
    genes: Names  # unique
    samples: Names
    classes: Names | None = None  # None only where the caller asked for no labels
    descriptions: Names | None = None  # of the genes
    groups: Names | None = None  # samples with one name belong together
    split: Names | None = None  # "train" or "test"
    counts: bool = False  # raw read counts, which need normalising for depth
    notes: tuple[str, ...] = ()  # sentences for the user: what was left out and why, and caveats
