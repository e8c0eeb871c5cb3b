"""A study with fewer genes or samples, without reading a matrix that is still in its file."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from genesel.core.matrix import Matrix
from genesel.core.study import Study
from genesel.core.wording import amount, listing
from genesel.kernels.arrays import Ints, Mask


def with_genes(study: Study, kept: Mask) -> Study:
    if kept.all():
        return study
    if isinstance(study.values, np.ndarray):
        values: Matrix = np.compress(kept, study.values, axis=1)
    else:
        values = _Part(study.values, np.arange(len(study.samples)), np.flatnonzero(kept))
    described = {key: texts[kept] for key, texts in study.gene_table.items()}
    return replace(study, values=values, genes=study.genes[kept], gene_table=described)


def with_samples(study: Study, kept: Mask) -> Study:
    rows = np.flatnonzero(kept)
    if isinstance(study.values, np.ndarray):
        return study.rows(rows)
    return study.described_by(rows, _Part(study.values, rows, np.arange(len(study.genes))))


def left_out(names: list[str], noun: str, why: str) -> str:
    return f"Left out {amount(len(names), noun)} {why}: {listing(names)}."


@dataclass(frozen=True, eq=False)
class _Part:
    whole: Matrix
    rows: Ints
    columns: Ints

    @property
    def shape(self) -> tuple[int, ...]:
        return len(self.rows), len(self.columns)

    def __getitem__(self, rows: Any, /) -> Any:
        block = self.whole[self.rows[rows]]
        return block if len(self.columns) == block.shape[1] else block[:, self.columns]
