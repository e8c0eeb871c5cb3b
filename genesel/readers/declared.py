"""Tables whose format says which rows are genes and which columns samples: nothing is guessed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from genesel.core.errors import InputError
from genesel.core.study import Study
from genesel.core.wording import listing
from genesel.readers.grid import Grid
from genesel.readers.table import Request, Table

_LONGEST_TEXT = 300  # an array of text gives every item the room of the longest
_BLANKS = {"na", "NA", "-666", "null", "---"}


def genes_in_rows(
    grid: Grid,
    samples: Sequence[int],
    annotations: Mapping[str, int | None],
    names: int = 0,
    first_row: int = 1,
) -> Study:
    """From the columns of the samples, of `Study.gene_table`'s entries, and of the genes' names."""
    places = {key: column for key, column in annotations.items() if column is not None}
    genes, *described = (texts[first_row:] for texts in grid.columns([names, *places.values()]))
    values = np.ascontiguousarray(grid.numbers[first_row:].T[list(samples)])
    for sample, gene in np.argwhere(np.isinf(values))[:1].tolist():
        row, column = first_row + gene, samples[sample]
        raise InputError(
            f"{grid.path}, row {grid.row_numbers[row]} (sample '{grid.header[column]}', gene"
            f" '{genes[gene]}'): {listing([grid.row(row)[column]])} is not a finite number."
        )
    gene_table = {
        key: np.array(["" if text in _BLANKS else text[:_LONGEST_TEXT] for text in texts])
        for key, texts in zip(places, described, strict=True)
        if not _BLANKS.issuperset(texts)
    }
    sample_names = np.array(grid.header)[list(samples)]
    return Study(
        grid.path.name,
        values,
        np.array(genes),
        sample_names,
        gene_table=gene_table,
        notes=grid.notes,
    )


def without_ignored_samples(table: Table, request: Request) -> Table:
    samples = table.data.samples.tolist()
    if not (ignored := frozenset(request.ignore).intersection(samples)):
        return table
    rows = np.flatnonzero([sample not in ignored for sample in samples])
    study = table.data.rows(rows).noted(f"Left out as asked: {listing(sorted(ignored))}.")
    known = {key: [texts[row] for row in rows] for key, texts in table.sample_data.items()}
    return replace(table, data=study, sample_data=known, ignored=ignored)
