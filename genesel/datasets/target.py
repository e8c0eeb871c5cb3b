"""A study, limited to the genes that the platform of its future samples measures."""

import numpy as np

from genesel.core.errors import InputError
from genesel.core.matrix import glimpse
from genesel.core.study import Study
from genesel.core.wording import amount, listing
from genesel.readers.names.genes import match_genes
from genesel.readers.subsets import with_genes


def limited_to(study: Study, target: Study) -> Study:
    """Of the target, only the genes' names count, and whether they have values."""
    symbols = study.gene_table.get("symbol"), target.gene_table.get("symbol")
    places = match_genes(study.genes, target.genes, *symbols)
    has_values = np.isfinite(glimpse(target.values, 50, len(target.genes))).sum(axis=0) > 0
    kept = (places >= 0) & has_values[places]
    if kept.sum() < 2:
        ours, theirs = (listing(each.genes[:3].tolist()) for each in (study, target))
        raise InputError(
            f"target: {target.name} shares {amount(int(kept.sum()), 'gene')} with {study.name}."
            f" The one has {theirs}, and the other {ours}."
        )
    note = f"Left out {amount(int((~kept).sum()), 'gene')} that {target.name} lacks."
    return with_genes(study, kept).noted(note)
