"""Read counts, made free of the depth at which each sample was sequenced."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from genesel.core.errors import InputError
from genesel.core.matrix import dense
from genesel.core.scales import LOG_BASES, Scale
from genesel.kernels.arrays import Floats, Ints, Mask
from genesel.methods.preprocessing.steps import Step, refuse

FAINT = 5.0  # counts in a shallow sample, below which a gene's zeros and ties tell the depth
CLEAR = 5.0  # standard errors by which a faint gene's rate must differ, to count nonetheless
LEAST_READS = 0.2  # the share of the training reads that a new table's genes must account for


@dataclass(frozen=True, eq=False)
class PerMillion(Step):
    """log2(1 + counts per million)."""

    genes: Ints  # their sum is the depth
    shares: Floats  # of each in that sum, which tell what an absent one would have added
    base: float = 0.0  # if the values are logs of 1 + count

    @classmethod
    def of(cls, table: Any, scale: Scale | None) -> PerMillion:
        base = LOG_BASES.get(scale, 0.0)
        counts = as_counts(dense(table), base)
        counts = np.nan_to_num(counts) if np.isnan(counts.sum()) else counts
        depths = counts.sum(axis=1)
        sums = 1 / np.where(depths > 0, depths, np.inf) @ counts
        return cls(np.arange(table.shape[1]), sums / max(sums.sum(), 1e-300), base)

    def __call__(self, X: Floats, table: Any) -> Floats:
        refuse(X < 0, X, "is not a count, which log_cpm needs.")
        depths = self.depths(table)[:, None]
        normalised = as_counts(X, self.base) * (1e6 / np.where(depths > 0, depths, 1.0))
        normalised += 1
        return np.log2(normalised, out=normalised)

    def depths(self, table: Any) -> Floats:
        counts = as_counts(dense(table, self.genes), self.base)
        depths = counts.sum(axis=1)
        gaps = np.isnan(depths)
        unseen = np.isnan(counts[gaps]) @ self.shares
        depths[gaps] = np.nansum(counts[gaps], axis=1) / np.maximum(1 - unseen, 1e-9)
        return depths

    def check_table(self, present: Mask) -> None:
        if not present[self.genes].all() and self.shares @ present[self.genes] < LEAST_READS:
            raise InputError(
                f"it lacks {(~present[self.genes]).sum():,} of the {len(self.genes):,} genes for"
                " normalising counts, which leaves too few to tell a sample's depth. Give the whole"
                " table or, for an assay of a few genes, select with --reference"
            )

    def describe(self) -> str:
        return "normalised for depth as log2(1 + counts per million)"


def as_counts(values: Floats, base: float) -> Floats:
    return np.expm1(values * np.log(base)) if base else values


def margins_over_depth(counts: Floats, depths: Floats, strata: Ints) -> Floats:
    """For each gene, 1 or more if it is safe from depth: well expressed, or clearly different.

    Rates, unlike logs and ranks, have the same mean at any depth, so they can be compared.
    """
    counts = np.nan_to_num(counts) if np.isnan(counts.sum()) else counts
    members = (np.unique(strata)[:, None] == strata).astype(np.float64)
    depths = np.maximum(depths, 1e-9)
    observed, exposure = members @ counts, members @ depths
    level = (observed / exposure[:, None]).max(axis=0) * np.quantile(depths, 0.1)

    rate = observed.sum(axis=0) / exposure.sum() + 1e-300
    pearson = np.einsum("i,ij,ij->j", 1 / depths, counts, counts) / rate - rate * exposure.sum()
    dispersion = np.maximum(pearson / max(len(depths) - 1, 1), 1)
    expected = exposure[:, None] * rate
    variance = dispersion * expected * (1 - exposure / exposure.sum())[:, None] + 1
    difference = (abs(observed - expected) / np.sqrt(variance)).max(axis=0)
    return np.maximum(level / FAINT, difference / CLEAR)
