"""Bringing a new table's samples to the model's scale, and flagging those that fit nowhere."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from genesel.kernels.arrays import Floats, Ints, Names
from genesel.methods.preprocessing.chain import Chain
from genesel.pipeline.pool import Pool

Mode = Literal["auto", "alone", "together"]


class Placed(NamedTuple):
    values: Floats  # of the panel, as the predictor takes them
    flags: Names
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Placement:
    low: Floats  # each panel gene's training range, after the chain
    high: Floats

    def __call__(self, chain: Chain, table: Any, mode: Mode) -> Placed:
        X = chain(table)
        beyond = np.maximum(self.low - X, X - self.high) > self.high - self.low
        flags = np.where(2 * beyond.sum(axis=1) > X.shape[1], "another scale", "")
        return Placed(X, flags, ())


def fit_placement(pool: Pool, genes: Ints) -> Placement:
    """For these columns of the pool."""
    X = pool.data.X[:, genes]
    return Placement(X.min(axis=0), X.max(axis=0))
