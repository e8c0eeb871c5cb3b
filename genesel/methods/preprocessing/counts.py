"""Read counts, made free of the depth at which each sample was sequenced."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from genesel.core.errors import InputError
from genesel.core.matrix import dense, glimpse, has_gaps
from genesel.core.scales import LOG_BASES, Scale
from genesel.kernels.arrays import Floats, Ints, Mask
from genesel.methods.preprocessing.depth import Reads
from genesel.methods.preprocessing.steps import Step, refuse

LEAST_READS = 0.2  # the share of the training reads that a new table's genes must account for


@dataclass(frozen=True, eq=False)
class PerMillion(Step):
    """log2(1 + counts per million)."""

    normalises: ClassVar[bool] = True
    genes: Ints  # their sum is the depth
    shares: Floats  # of each in that sum, which tell what an absent one would have added
    base: float = 0.0  # if the values are logs of 1 + count
    added: float = 0.0  # to every count, by whoever meant to take logs

    @classmethod
    def of(cls, table: Any, scale: Scale | None) -> PerMillion:
        some = glimpse(table, 20, 2000)
        starts_at_one = np.mean(some == 1) > 0.02 and np.mean(some < 1) < 0.0002
        added = float(scale == "counts" and starts_at_one)
        step = cls(np.arange(table.shape[1]), np.empty(0), LOG_BASES.get(scale, 0.0), added)
        counts = step._counts(dense(table))
        counts = np.nan_to_num(counts) if has_gaps(counts) else counts
        depths = counts.sum(axis=1)
        sums = 1 / np.where(depths > 0, depths, np.inf) @ counts
        return replace(step, shares=sums / max(sums.sum(), 1e-300))

    def __call__(self, X: Floats, table: Any) -> Floats:
        if X.min(initial=0) < 0 or has_gaps(X):
            if np.mean(X < 0) > 0.01:
                refuse(X < 0, X, "is not a count, which log_cpm needs.")
            X = np.where(X < 0, np.nan, X)  # a stray one stands for a missing value
        depths = self.depths(table)[:, None]
        normalised = self._counts(X) * (1e6 / np.where(depths > 0, depths, 1.0))
        normalised += 1
        return np.log2(normalised, out=normalised)

    def depths(self, table: Any) -> Floats:
        counts = self._counts(dense(table, self.genes))
        depths = counts.sum(axis=1)
        gaps = np.isnan(depths)
        unseen = np.isnan(counts[gaps]) @ self.shares
        depths[gaps] = np.nansum(counts[gaps], axis=1) / np.maximum(1 - unseen, 1e-9)
        return depths

    def reads(self, table: Any, columns: Ints) -> Reads:
        counts = self._counts(dense(table, columns))
        return Reads(counts, self.depths(table), np.zeros((len(counts), 1)))

    def check_table(self, present: Mask) -> None:
        if not present[self.genes].all() and self.shares @ present[self.genes] < LEAST_READS:
            raise InputError(
                f"it lacks {(~present[self.genes]).sum():,} of the {len(self.genes):,} genes for"
                " normalising counts, which leaves too few to tell a sample's depth. Give the whole"
                " table or, for an assay of a few genes, select with --reference"
            )

    def describe(self) -> str:
        return "normalised for depth as log2(1 + counts per million)"

    def _counts(self, values: Floats) -> Floats:
        if self.base:
            return np.expm1(values * np.log(self.base))
        return np.maximum(values - self.added, 0) if self.added else values
