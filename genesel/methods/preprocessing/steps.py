"""Transforms that are fitted on training rows and then applied to any sample alone."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from genesel.core.errors import InputError
from genesel.core.matrix import has_gaps, means
from genesel.kernels.arrays import Floats, Ints, Mask, Names


class UnfitValue(InputError):
    """A step cannot take a value. Callers that know the names restate it with them."""

    def __init__(self, problem: str, row: int, column: int):
        super().__init__(problem, row, column)
        self.problem, self.row, self.column = problem, row, column

    def __str__(self) -> str:
        return f"Row {self.row}, column {self.column}: {self.problem}"

    def named(self, table: str, samples: Names, genes: Names) -> InputError:
        place = f"sample '{samples[self.row]}', gene '{genes[self.column]}'"
        return InputError(f"{table}: {place}: {self.problem}")


class Step:
    normalises: ClassVar[bool] = False  # it comes first, and makes samples comparable
    per_gene: ClassVar[bool] = False  # as a normaliser, it takes no columns but its own
    joint: ClassVar[bool] = False  # each value depends on all of the panel's genes

    def __call__(self, X: Floats, table: Any) -> Floats:
        """X holds some columns of the table's rows. Only a normaliser looks at the others."""
        raise NotImplementedError

    @property
    def references(self) -> Ints:
        """The columns that an assay must measure beside the panel. With any, it needs no other."""
        return np.arange(0)

    def columns(self, kept: Ints) -> Self:
        """The same step for these columns of X."""
        return self

    def check_table(self, present: Mask) -> None:
        """Refuse a table that lacks too many of the columns which this step reads."""

    def describe(self) -> str:
        """What it does, to follow "The values were"."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Clipping(Step):
    low: float | None
    high: float | None

    def __call__(self, X: Floats, table: Any) -> Floats:
        return np.clip(X, self.low, self.high)

    def describe(self) -> str:
        limits = {"at least": self.low, "at most": self.high}
        words = [f"{word} {limit:g}" for word, limit in limits.items() if limit is not None]
        return f"clipped to {' and '.join(words)}"


@dataclass(frozen=True, eq=False)
class Logarithm(Step):
    offset: float

    def __call__(self, X: Floats, table: Any) -> Floats:
        refuse(-self.offset >= X, X, "has no logarithm. Clip first, or give log2 an offset.")
        return np.log2(X + self.offset)

    def describe(self) -> str:
        return f"taken as log2(value + {self.offset:g})" if self.offset else "taken as log2"


@dataclass(frozen=True, eq=False)
class Standardizing(Step):
    mean: Floats
    sd: Floats

    @classmethod
    def of(cls, X: Floats) -> Standardizing:
        mean = means(X)
        sd = np.sqrt(means((X - mean) ** 2))
        return cls(mean, np.where(sd > 1e-12 * abs(mean), sd, 1.0))

    def __call__(self, X: Floats, table: Any = None) -> Floats:
        return (X - self.mean) / self.sd

    def columns(self, kept: Ints) -> Standardizing:
        return Standardizing(self.mean[kept], self.sd[kept])

    def describe(self) -> str:
        return "standardised by each gene's training mean and SD"


@dataclass(frozen=True, eq=False)
class Filling(Step):
    values: Floats

    def __call__(self, X: Floats, table: Any = None) -> Floats:
        return np.where(np.isnan(X), self.values, X) if has_gaps(X) else X

    def columns(self, kept: Ints) -> Filling:
        return Filling(self.values[kept])

    def describe(self) -> str:
        return "filled in from the training samples where they were missing"


def refuse(unfit: Mask, X: Floats, problem: str) -> None:
    if unfit.any():
        row, column = divmod(int(unfit.argmax()), X.shape[1])
        raise UnfitValue(f"{X[row, column]:g} {problem}", row, column)


def medians(X: Floats) -> Floats:
    """Of the values present. np.nanmedian is ten times slower, and warns of an empty gene."""
    ordered = np.sort(X, axis=0)  # gaps sort last
    if not np.isnan(ordered[-1].sum()):
        return (ordered[(len(X) - 1) // 2] + ordered[len(X) // 2]) / 2
    present, genes = np.count_nonzero(~np.isnan(X), axis=0), np.arange(X.shape[1])
    return np.nan_to_num((ordered[(present - 1) // 2, genes] + ordered[present // 2, genes]) / 2)
