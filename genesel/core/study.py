"""An expression table with all that is known of its samples and genes."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from genesel.core.matrix import Matrix
from genesel.core.outcome import Classes, Outcome
from genesel.core.scales import SCALE_NOTES, Scale, holds_counts
from genesel.core.wording import amount
from genesel.kernels.arrays import Ints, Names

Columns = dict[str, Names]  # by name, a text for each sample or gene; empty if it is missing


@dataclass(frozen=True, eq=False)
class Study:
    name: str
    values: Matrix
    genes: Names  # unique
    samples: Names  # unique
    outcome: Outcome | None = None  # None only where the caller asked for none
    scale: Scale | None = None  # what the values are; None until it is stated or judged
    sample_table: Columns = field(default_factory=dict)  # what was read and has no role below
    gene_table: Columns = field(default_factory=dict)  # `description` and `symbol`, if known
    groups: Names | None = None  # replicates share a name; an empty one stands alone
    cohorts: Names | None = None  # studies, sites, batches or a single-cell study's donors
    split: Names | None = None  # "train" or "test"
    covariates: Columns = field(default_factory=dict)
    cells: bool = False  # the samples are single cells, and the values a `csr_array`
    notes: tuple[str, ...] = ()  # sentences for the user: each decision, and caveats

    @property
    def X(self) -> Matrix:
        """The values, under scikit-learn's name for them."""
        return self.values

    @property
    def y(self) -> np.ndarray | None:
        """The outcome, as scikit-learn takes it."""
        return None if self.outcome is None else self.outcome.as_array()

    @property
    def classes(self) -> Names | None:
        return self.outcome.labels if isinstance(self.outcome, Classes) else None

    @property
    def descriptions(self) -> Names | None:
        return self.gene_table.get("description")

    @property
    def counts(self) -> bool:
        return holds_counts(self.scale)

    def rows(self, rows: Ints) -> Study:
        """These samples, ascending, with their values in memory."""
        return self.described_by(rows, self.values[rows])

    def described_by(self, rows: Ints, values: Matrix) -> Study:
        """All that is known of these samples, beside their values."""
        changes: dict[str, Any] = {
            key: known[rows]
            for key in ("samples", "outcome", "groups", "cohorts", "split")
            if (known := getattr(self, key)) is not None
        }
        for key in ("sample_table", "covariates"):
            changes[key] = {name: texts[rows] for name, texts in getattr(self, key).items()}
        return replace(self, values=values, **changes)

    def noted(self, *notes: str) -> Study:
        return replace(self, notes=self.notes + notes)

    def describe(self) -> str:
        """One line on what was read."""
        n_samples, n_genes = self.values.shape
        parts = [amount(n_samples, "sample"), amount(n_genes, "gene")]
        if self.outcome is not None and self.outcome.known.any():
            parts.append(self.outcome.describe())
        scale = [SCALE_NOTES[self.scale]] if self.scale in SCALE_NOTES else []
        return " ".join([f"{self.name}: {', '.join(parts)}.", *scale, *self.notes])


def by_position(kind: str, count: int) -> Names:
    """Names for what has none: gene_1, gene_2 and so on."""
    return np.array([f"{kind}_{position}" for position in range(1, count + 1)], dtype=str)


def made_unique(names: list[str]) -> list[str]:
    """The first of a repeated name keeps it; the next are TP53#2, TP53#3 and so on."""
    taken = set(names)
    if len(taken) == len(names):
        return names
    copies: Counter[str] = Counter()
    unique = []
    for name in names:
        copies[name] += 1
        while copies[name] > 1 and f"{name}#{copies[name]}" in taken:
            copies[name] += 1
        unique.append(name if copies[name] == 1 else f"{name}#{copies[name]}")
    return unique
