"""A study, ready for a run."""

import hashlib
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import Any

import numpy as np

from genesel.core.design import Design
from genesel.core.matrix import row_blocks
from genesel.core.outcome import Classes
from genesel.core.study import Study
from genesel.datasets.catalogue import CATALOGUE
from genesel.datasets.cells import as_atlas
from genesel.datasets.design import cohort_names, designed, recognised
from genesel.datasets.load import load_dataset
from genesel.settings.cell import Cell


@dataclass(frozen=True, eq=False)
class Data:
    study: Study
    design: Design
    digest: str

    @property
    def classes(self) -> list[str]:
        return list(outcome.names) if isinstance(outcome := self.design.outcome, Classes) else []

    @property
    def cohorts(self) -> list[str]:
        return cohort_names(self.study)


def load(cell: Cell, given: Study | None = None) -> Data:
    """`given` has been read already, as a table in memory is."""
    source = cell.dataset
    options = source.model_dump()
    path, more = options.pop("path"), options.pop("more")
    read = partial(load_dataset, [path, *more] if more else path, **options)
    study = given or read()
    named = [gene for gene in (*cell.force, *(cell.genes or ())) if gene in study.sample_table]
    if named and not given:  # it looked like sample data, and the user says that it is a gene
        study = read(expected_genes=[*study.genes.tolist(), *named])
    find_groups = source.groups != "none"
    study = recognised(study, find_groups, find_cohorts=source.cohort != "none")
    study = as_atlas(study, cell)
    # The papers' sets keep their samples as published. Their notes name the replicates.
    study, design = designed(study, find_near=find_groups and path not in CATALOGUE)
    if not isinstance(study.values, np.ndarray):
        study = replace(study, values=study.values[:])
    return Data(study, design, _digest(study, design))


def _digest(study: Study, design: Design) -> str:
    digest = hashlib.sha256(repr((study.scale, study.values.shape)).encode())
    parts: list[Any] = [study.genes, design.outcome.as_array()]
    parts += [getattr(design, field.name) for field in fields(design)[1:]]
    for rows in row_blocks(study.values):
        block = study.values[rows]
        is_dense = isinstance(block, np.ndarray)
        parts += [block] if is_dense else [block.data, block.indices, block.indptr]
    for part in parts:
        digest.update(b"-" if part is None else np.ascontiguousarray(part).view(np.uint8).data)
    return digest.hexdigest()
