"""`genesel rank`: every gene's score on all samples."""

import logging
from typing import Any

import numpy as np

from genesel.core.errors import InputError
from genesel.core.matrix import dense
from genesel.datasets.load import load_dataset
from genesel.methods.preprocessing.counts import PerMillion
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
    values = dense(study.values[:])
    if study.counts:
        values = PerMillion.of(values, study.scale)(values, values)
    order, scores = rank_genes(values, study.classes, method)
    order = order[:top]
    return {"gene": study.genes[order], "score": scores[order], "rank": range(1, len(order) + 1)}
