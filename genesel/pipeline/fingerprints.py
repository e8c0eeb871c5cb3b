"""Marks by which a model knows the samples that it was trained on, without keeping them."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from genesel.core.matrix import dense, evenly
from genesel.kernels.arrays import Floats, Ints, Mask

MOST_SAMPLES = 5000  # an atlas's cells are not kept track of
_ORDERED_GENES = 16
_FEWEST_VALUES = 3


@dataclass(frozen=True, eq=False)
class Fingerprints:
    """The order of some genes survives another scale. The panel's values need no other gene."""

    genes: Ints  # those for the order, then the panel's
    n_ordered: int
    marks: tuple[str, ...]

    @classmethod
    def of(cls, table: Any, panel: Ints) -> Fingerprints:
        table = table[: MOST_SAMPLES if table.shape[0] <= MOST_SAMPLES else 0]
        ordered = _restless_genes(table) if table.shape[0] else panel[:0]
        unmarked = cls(np.concatenate([ordered, panel[:10]]), len(ordered), ())
        marks = {mark for own in unmarked._marks(table) for mark in own}
        return cls(unmarked.genes, len(ordered), tuple(sorted(marks)))

    def known(self, table: Any) -> Mask:
        marks = set(self.marks)
        return np.array([not marks.isdisjoint(own) for own in self._marks(table)], bool)

    def _marks(self, table: Any) -> list[list[str]]:
        return [
            [_digest(text) for text in _texts(row[: self.n_ordered], row[self.n_ordered :])]
            for row in dense(table, self.genes)
        ]


def _restless_genes(table: Any) -> Ints:
    """Genes of like level that vary much, so that no two samples have them in the same order."""
    columns = evenly(table.shape[1], 2000)
    low, middle, high = np.quantile(dense(table, columns), [0.25, 0.5, 0.75], axis=0)
    level = np.median(middle[known]) if (known := middle > low).any() else np.nan
    crossing = np.flatnonzero((low < level) & (level < high))
    best = crossing[np.argsort(-np.minimum(level - low, high - level)[crossing], kind="stable")]
    return columns[best[:_ORDERED_GENES]] if len(best) >= _ORDERED_GENES else columns[:0]


def _texts(ordered: Floats, panel: Floats) -> list[str]:
    texts = []
    if len(np.unique(ordered[~np.isnan(ordered)])) >= _ORDERED_GENES - 2:
        texts.append(str(np.argsort(ordered, kind="stable").tolist()))
    # Few or small whole numbers would recur in other samples.
    values = [f"{value:.5g}" for value in panel[~np.isnan(panel)]]
    if len(set(values)) >= _FEWEST_VALUES and len("".join(values)) >= 4 * _FEWEST_VALUES:
        texts.append(" ".join(values))
    return texts


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=6).hexdigest()
