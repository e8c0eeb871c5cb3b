"""What a model of cells checks in a new table. It has the panel's counts alone to go by."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from genesel.core.cells import LARGEST_LOG, are_whole
from genesel.core.matrix import dense
from genesel.kernels.arrays import Floats, Ints, Mask
from genesel.methods.preprocessing.chain import Chain
from genesel.pipeline.placing.contract import Loss, Mode, Placed

RARELY = 0.01  # as a share of the training cells of any type
_TELLING_GENES = 15  # with counts in fewer, two cells may agree by chance


@dataclass(frozen=True, eq=False)
class CellCheck:
    """Each cell stands alone: a donor's mix of types must not move its cells."""

    whole: bool  # the training values were whole numbers
    needs_counts: bool  # no type is known by having none

    @classmethod
    def of(cls, counts: Floats, y: Ints) -> CellCheck:
        empty = np.bincount(y, ~counts.any(axis=1)) / np.bincount(y)
        return cls(are_whole(counts), bool(empty.max() < RARELY))

    def __call__(self, chain: Chain, table: Any, mode: Mode) -> Placed:
        counts = np.nan_to_num(dense(table, chain.genes))
        empty = self.needs_counts & ~counts.any(axis=1)
        flags = np.where(empty, "no counts of the panel's genes", "")
        if self.whole and counts.max() <= LARGEST_LOG:
            flags = np.where((counts % 1).any(axis=1), "logs, where the model takes counts", flags)
        return Placed(chain(table), flags, ())

    def loss(self, present: Mask) -> Loss:
        return Loss(0.0, {})


@dataclass(frozen=True, eq=False)
class CellMarks:
    """The training cells, by a hash of their counts in the panel."""

    genes: Ints
    marks: Ints

    @classmethod
    def of(cls, table: Any, panel: Ints) -> CellMarks:
        return cls(panel, np.setdiff1d(_hashes(dense(table, panel)), [-1]))

    def known(self, table: Any) -> Mask:
        return np.isin(_hashes(dense(table, self.genes)), self.marks)


def _hashes(counts: Floats) -> Ints:
    hashes = np.zeros(len(counts), np.int64)
    for gene in (100 * np.nan_to_num(counts)).round().astype(np.int64).T:
        hashes = (hashes * 8191 + gene) % (2**49 - 81)
    return np.where((counts > 0).sum(axis=1) >= _TELLING_GENES, hashes, -1)
