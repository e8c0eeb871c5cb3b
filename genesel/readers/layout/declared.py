"""Tables whose format says which rows are genes and which columns samples: nothing is guessed."""

from collections.abc import Mapping, Sequence

import numpy as np

from genesel.core.errors import InputError
from genesel.core.study import Study
from genesel.core.wording import listing
from genesel.readers.grids.grid import Grid
from genesel.readers.layout.values import block_values, with_conventions, without_undetected
from genesel.readers.layout.view import View
from genesel.readers.table import Request, SampleData, Table

_LONGEST_TEXT = 300  # an array of text gives every item the room of the longest
_BLANKS = {"na", "NA", "-666", "null", "---"}


def genes_in_rows(
    grid: Grid,
    request: Request,
    samples: Sequence[int],
    sample_data: SampleData,
    annotations: Mapping[str, int | None],
    names: int = 0,
    first_row: int = 1,
) -> Table:
    """From the columns of the samples, of `Study.gene_table`'s entries, and of the genes' names."""
    ignored = frozenset(request.ignore).intersection(grid.header[column] for column in samples)
    kept = [k for k, column in enumerate(samples) if grid.header[column] not in ignored]
    if not kept:
        raise InputError(f"{grid.path}: no sample was found.")
    columns, rows = np.array(samples)[kept], np.arange(first_row, len(grid.numbers))
    places = {key: column for key, column in annotations.items() if column is not None}
    genes, *described = grid.columns([names, *places.values()])
    gene_names, sample_names = np.array(genes), np.array(grid.header)[columns]

    numbers, undetected = without_undetected(grid, request.ct)
    view = View(grid, numbers, {}, in_rows=False)
    values, notes = block_values(view, columns, rows, sample_names, gene_names)
    gene_table = {
        key: np.array(["" if text in _BLANKS else text[:_LONGEST_TEXT] for text in texts])[rows]
        for key, texts in zip(places, described, strict=True)
        if not _BLANKS.issuperset(texts[first_row:])
    }
    notes += [f"Left out as asked: {listing(sorted(ignored))}."] if ignored else []
    study = Study(grid.path.name, values, gene_names[rows], sample_names, gene_table=gene_table)
    undetected = None if undetected is None else undetected.T[np.ix_(columns, rows)]
    return Table(
        with_conventions(study.noted(*grid.notes, *notes), undetected, request.ct),
        {key: [texts[k] for k in kept] for key, texts in sample_data.items()},
        ignored=ignored,
    )
