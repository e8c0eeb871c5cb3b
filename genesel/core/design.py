"""All that is known of a study's samples, as numbers: what splits and fits work from."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from genesel.core.outcome import Outcome
from genesel.kernels.arrays import Floats, Ints, Mask


@dataclass(frozen=True, eq=False)
class Design:
    outcome: Outcome
    groups: Ints  # replicates share a number; from 0, in order of appearance
    cohorts: Ints | None = None  # likewise; None unless there are several
    covariates: Floats | None = None  # samples by terms; NaN is missing
    is_test: Mask | None = None  # the study's own split
    across_cohorts: bool = False  # splits hold out whole cohorts, and otherwise groups
    cells: bool = False  # the samples are single cells

    def __len__(self) -> int:
        return len(self.groups)

    def __getitem__(self, rows: Any) -> Design:
        by_row: dict[str, Any] = {
            name: part[rows]
            for name in ("outcome", "groups", "cohorts", "covariates", "is_test")
            if (part := getattr(self, name)) is not None
        }
        return replace(self, **by_row)

    @property
    def blocks(self) -> Ints:
        """The units that splits hold out whole."""
        return self.cohorts if self.across_cohorts and self.cohorts is not None else self.groups
