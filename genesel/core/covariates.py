"""Clinical variables, from their texts to terms of a model."""

from dataclasses import dataclass

import numpy as np

from genesel.core.errors import InputError
from genesel.core.study import Columns
from genesel.core.wording import listing
from genesel.kernels.arrays import Floats, Names

MOST_LEVELS = 30


@dataclass(frozen=True)
class Covariate:
    """A number is one term. A category has a term of 0 or 1 for each level but its first."""

    name: str
    levels: tuple[str, ...] = ()

    @property
    def terms(self) -> list[str]:
        return [f"{self.name} = {level}" for level in self.levels[1:]] or [self.name]

    def coded(self, texts: Names) -> Floats:
        numbers, known = _numbers(texts), texts != ""
        levels = np.char.lower(np.array(self.levels, str))
        matches = np.char.lower(texts)[:, None] == levels
        unfit = known & (~matches.any(axis=1) if self.levels else np.isnan(numbers))
        if unfit.any():
            wanted = f"one of {listing(self.levels, MOST_LEVELS)}" if self.levels else "a number"
            raise InputError(
                f"Covariate '{self.name}' should be {wanted}, or empty,"
                f" and has {listing(texts[unfit].tolist())}."
            )
        return np.where(known[:, None], matches[:, 1:], np.nan) if self.levels else numbers[:, None]


def covariates_of(columns: Columns) -> tuple[Covariate, ...]:
    return tuple(_covariate(name, texts[texts != ""]) for name, texts in columns.items())


def coded(covariates: tuple[Covariate, ...], columns: Columns) -> Floats | None:
    if missing := [covariate.name for covariate in covariates if covariate.name not in columns]:
        raise InputError(f"The model needs these covariates: {listing(missing)}.")
    terms = [covariate.coded(columns[covariate.name]) for covariate in covariates]
    return np.hstack(terms) if terms else None


def _covariate(name: str, texts: Names) -> Covariate:
    _, first = np.unique(np.char.lower(texts), return_index=True)
    levels = texts[first]
    if len(levels) < 2:
        raise InputError(f"Covariate '{name}' does not vary among the samples.")
    is_number = ~np.isnan(_numbers(levels))
    # A few words among many numbers are typing errors, which `coded` names.
    if is_number.all() or (is_number.mean() > 0.75 and is_number.sum() > 8):
        return Covariate(name)
    if len(levels) > min(MOST_LEVELS, max(4, len(texts) // 2)):
        raise InputError(
            f"Covariate '{name}' has {len(levels):,} different texts ({listing(levels.tolist())})."
            " It takes numbers, or a few categories."
        )
    return Covariate(name, tuple(levels.tolist()))


def _numbers(texts: Names) -> Floats:
    def number(text: str) -> float:
        try:
            return value if np.isfinite(value := float(text)) else np.nan
        except ValueError:
            return np.nan

    distinct, places = np.unique(texts, return_inverse=True)
    return np.array([number(text) for text in distinct.tolist()])[places]
