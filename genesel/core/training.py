"""The training rows of one split: all that rankings, searches and predictors may see."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from genesel.core.matrix import dense
from genesel.core.outcome import Classes, Outcome
from genesel.kernels.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Training:
    X: Floats  # samples by genes, C order, finite; never written to
    outcome: Outcome
    groups: Ints  # rows with one number belong together, and never test each other
    cohorts: Ints | None = None  # studies, sites, batches or donors
    covariates: Floats | None = None  # samples by clinical variables: standardised, without gaps
    cells: bool = False  # X holds log(1 + counts per 10,000) of single cells

    @classmethod
    def of_classes(
        cls, X: Floats, y: ArrayLike, groups: Ints | None = None, n_classes: int | None = None
    ) -> Training:
        """From classes that are numbered from 0."""
        codes = np.asarray(y, np.int64)
        names = tuple(map(str, range(n_classes or codes.max() + 1)))
        return cls(X, Classes(codes, names), np.arange(len(codes)) if groups is None else groups)

    @property
    def y(self) -> Ints:
        """The classes, from 0. One may be absent from an inner fold."""
        return self.outcome.levels

    @property
    def n_classes(self) -> int:
        return len(self.outcome.names) if isinstance(self.outcome, Classes) else 1

    @property
    def inputs(self) -> Floats:
        """As a fitted predictor takes these rows."""
        return beside(self.X, self.covariates)

    def rows(self, rows: Any) -> Training:
        cohorts = None if self.cohorts is None else self.cohorts[rows]
        covariates = None if self.covariates is None else self.covariates[rows]
        parts = self.X[rows], self.outcome[rows], self.groups[rows]
        return Training(*parts, cohorts, covariates, self.cells)

    def columns(self, columns: Ints) -> Training:
        return replace(self, X=dense(self.X, columns))


def beside(genes: Floats, covariates: Floats | None) -> Floats:
    return genes if covariates is None else np.hstack([genes, covariates])
