"""Transforms that are fitted on training rows and then applied to any sample alone."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genesel.core.errors import InputError
from genesel.core.matrix import dense
from genesel.kernels.arrays import Floats, Ints
from genesel.settings.preprocessing import Clip, Impute, Log2, LogCpm, Standardize, Step


class UnfitValue(InputError):
    """A step cannot take a value. Callers that know the names restate it with them."""

    def __init__(self, problem: str, row: int, column: int):
        super().__init__(problem, row, column)
        self.problem, self.row, self.column = problem, row, column

    def __str__(self) -> str:
        return f"Row {self.row}, column {self.column}: {self.problem}"

    def named(self, table: str, samples: NDArray, genes: NDArray) -> InputError:
        place = f"sample '{samples[self.row]}', gene '{genes[self.column]}'"
        return InputError(f"{table}: {place}: {self.problem}")


class FittedStep(NamedTuple):
    settings: Step
    learned: Floats  # statistics by genes

    def columns(self, columns: Ints) -> FittedStep:
        return FittedStep(self.settings, self.learned.take(columns, axis=1))


def fit_steps(
    steps: Sequence[Step], table: Floats, columns: Ints
) -> tuple[list[FittedStep], Floats]:
    """The fitted chain, and the table's columns after it, with no gap left."""
    X, fitted = dense(table, columns), []
    for step in steps:
        fitted.append(fit_step(step, X))
        X = _apply(fitted[-1], X, table, columns)
    if np.isnan(X.sum()):
        X = _apply(fit_step(Impute(), X), X, table, columns)
    return fitted, X


def apply_steps(steps: Sequence[FittedStep], table: Floats, columns: Ints) -> Floats:
    """The table's columns after the chain. The other columns count only towards depth."""
    X = dense(table, columns)
    for step in steps:
        X = _apply(step, X, table, columns)
    return X


def fit_step(step: Step, X: Floats) -> FittedStep:
    match step:
        case Impute(by="median"):
            return FittedStep(step, _medians(X)[None])
        case Impute():
            return FittedStep(step, _means(X)[None])
        case Standardize():
            mean = _means(X)
            sd = np.sqrt(_means((X - mean) ** 2))
            return FittedStep(step, np.stack([mean, np.where(sd > 1e-12 * abs(mean), sd, 1.0)]))
    return FittedStep(step, np.empty((0, X.shape[1])))


def _apply(step: FittedStep, X: Floats, table: Floats, columns: Ints) -> Floats:
    match step.settings:
        case Impute():
            return np.where(np.isnan(X), step.learned, X)
        case Standardize():
            return (X - step.learned[0]) / step.learned[1]
        case Clip(low=low, high=high):
            return np.clip(X, low, high)
        case Log2(offset=offset):
            _refuse(
                -offset >= X, X, columns, "has no logarithm. Clip first, or give log2 an offset."
            )
            return np.log2(X + offset)
        case LogCpm():
            _refuse(X < 0, X, columns, "is not a count, which log_cpm needs.")
            return log_cpm(X, table)


def log_cpm(X: Floats, table: Floats) -> Floats:
    """Some of a table's columns, normalised by the depth of all."""
    depth = np.nansum(table, axis=1, keepdims=True)
    return np.log2(1 + X * (1e6 / np.where(depth > 0, depth, 1.0)))


def _refuse(unfit: NDArray[np.bool_], X: Floats, columns: Ints, problem: str) -> None:
    if unfit.any():
        row, column = divmod(int(unfit.argmax()), X.shape[1])
        raise UnfitValue(f"{X[row, column]:g} {problem}", row, int(columns[column]))


def _means(X: Floats) -> Floats:
    """Of the values that are present; 0 for a gene without any."""
    return np.nansum(X, axis=0) / np.maximum(np.count_nonzero(~np.isnan(X), axis=0), 1)


def _medians(X: Floats) -> Floats:
    """Likewise. np.nanmedian is ten times slower, and warns of an empty gene."""
    ordered = np.sort(X, axis=0)  # gaps sort last
    if not np.isnan(ordered[-1].sum()):
        return (ordered[(len(X) - 1) // 2] + ordered[len(X) // 2]) / 2
    present, genes = np.count_nonzero(~np.isnan(X), axis=0), np.arange(X.shape[1])
    return np.nan_to_num((ordered[(present - 1) // 2, genes] + ordered[present // 2, genes]) / 2)
