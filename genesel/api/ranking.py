"""`genesel rank`: every gene's score on all samples."""

import logging
from typing import Any

import numpy as np

from genesel.core.errors import InputError
from genesel.core.matrix import dense
from genesel.core.outcome import Classes
from genesel.core.study import Study
from genesel.datasets.load import load_dataset
from genesel.kernels.arrays import Floats, Ints
from genesel.methods.preprocessing.counts import PerMillion
from genesel.methods.preprocessing.depth import Reads, reads_behind
from genesel.methods.rankings.filters import rank_genes

log = logging.getLogger(__name__)

MOST_VALUES = 500_000_000


def ranked_genes(source: str, method: str, top: int | None, reading: dict) -> dict[str, Any]:
    study = load_dataset(source, **reading)
    log.info("%s", study.describe())
    if study.classes is None:
        raise InputError(f"{study.name}: a ranking needs classes.")
    if np.prod(study.values.shape) > MOST_VALUES:
        raise InputError(f"{study.name}: rank takes at most {MOST_VALUES:,} values. Use select.")
    values = _free_of_depth(study, Classes.of(study.classes).bands)
    order, scores = rank_genes(values, study.classes, method)
    order = order[:top]
    return {"gene": study.genes[order], "score": scores[order], "rank": range(1, len(order) + 1)}


def _free_of_depth(study: Study, bands: Ints) -> Floats:
    values, genes = dense(study.values[:]), np.arange(len(study.genes))
    if study.counts:
        step = PerMillion.of(values, study.scale)
        reads: Reads | None = step.reads(values, genes)
        values = step(values, values)
    else:
        reads = reads_behind(values, genes, study.scale, bands)
    if reads and not study.cells and reads.goes_with(bands):
        return reads.thinned(values, genes, bands)
    return values
