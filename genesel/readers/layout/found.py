"""Which cells of a grid are names, expression values, sample data and gene annotation."""

import numpy as np

from genesel.core.errors import InputError
from genesel.core.study import Study, by_position, made_unique
from genesel.core.wording import listing
from genesel.readers.grids.cells import NUMBER
from genesel.readers.grids.delimited import grid_of_rows
from genesel.readers.grids.grid import Cells
from genesel.readers.layout.annotation import gene_annotation
from genesel.readers.layout.fields import naming_key, sample_data_fields
from genesel.readers.layout.long_tables import widened
from genesel.readers.layout.orientation import find_orientation
from genesel.readers.layout.pasted import check_rows_agree
from genesel.readers.layout.records import find_samples
from genesel.readers.layout.values import block_values, with_conventions, without_undetected
from genesel.readers.layout.view import Stubs, View, wordy_lines
from genesel.readers.names import vocabulary
from genesel.readers.subsets import left_out
from genesel.readers.table import Request, Table

_MOST_STUBS = 8
_UNNAMED = "(unnamed)"


def tabulate(grid: Cells, request: Request) -> Table:
    grid = _headed(grid, request)
    numbers, undetected = without_undetected(grid, request.ct)
    wordy_rows, wordy_columns = wordy_lines(numbers)
    stubs = _stubs(grid, np.flatnonzero(wordy_columns).tolist())
    if long := widened(grid, numbers, stubs, request):
        return tabulate(*long)
    check_rows_agree(grid, stubs, request)
    in_rows = find_orientation(grid, list(stubs.values()), request) == "rows"
    view = View(grid, numbers, stubs, in_rows)
    wordy_records, wordy_fields = view.orient(wordy_rows, wordy_columns)

    records = find_samples(view, wordy_records, request)
    about = gene_annotation(view, records.annotations, request)
    is_data = sample_data_fields(view, records.samples, about, wordy_fields, request)
    data_fields, fields = np.flatnonzero(is_data), np.flatnonzero(~(is_data | about.controls))

    keys = made_unique([about.names[field] or _UNNAMED for field in data_fields])
    places = records.samples.tolist()
    texts = ([text[record] for record in places] for text in view.fields(data_fields.tolist()))
    sample_data = dict(zip(keys, texts, strict=True))
    names_from = naming_key(sample_data, keys[0] if is_data[0] else None, in_rows, request)
    names = records.own_name or (sample_data[names_from] if names_from else None)
    unnamed = sample_data.get(_UNNAMED, [])
    if names_from != _UNNAMED and (unnamed == names or all(map(str.isdigit, unnamed))):
        sample_data.pop(_UNNAMED, None)  # R's or pandas' row names, which say nothing new
    samples = np.array(names) if names else by_position("sample", len(places))
    genes = np.array(about.names)
    values, notes = block_values(view, records.samples, fields, samples, genes)

    if others := list(filter(None, [*about.unused, *records.passed_over])):
        notes.append(f"Left out as not samples: {listing(others)}.")
    if controls := genes[about.controls & ~is_data].tolist():
        notes.append(left_out(controls, "control", "of the assay"))
    study = Study(
        grid.path.name,
        values,
        genes[fields],
        samples,
        gene_table={key: np.array(texts)[fields] for key, texts in about.table.items()},
        notes=(*grid.notes, *records.notes, *notes),
    )
    if undetected is not None:
        undetected = (undetected if in_rows else undetected.T)[np.ix_(records.samples, fields)]
    return Table(
        with_conventions(study, undetected, request.ct),
        sample_data,
        names_from=names_from,
        has_sample_names=names is not None,
        has_controls=False,
        ignored=frozenset(request.ignore).intersection(about.names + view.record_names),
    )


def _stubs(grid: Cells, wordy: list[int]) -> Stubs:
    header = grid.header
    ends = [*range(len(header))[:_MOST_STUBS], len(header) - 1]
    named = [k for k in ends if vocabulary.is_gene_id(header[k])]
    places = sorted({0, *named, *(k for k in wordy[:_MOST_STUBS] if header[k].lower() != "call")})
    return dict(zip(places, grid.columns(places), strict=True))


def _headed(grid: Cells, request: Request) -> Cells:
    """The grid under a header. HTSeq and STAR write one sample's counts without one."""
    if len(grid.header) < 2:
        raise InputError(
            f"{grid.path}: only one column was found. Separate the cells by commas, semicolons,"
            " tabs or spaces."
        )
    corner, *names = grid.header[:50]
    if vocabulary.heads_names(corner) or vocabulary.is_label(corner) or corner in request.columns:
        return grid
    numbers = list(filter(NUMBER.fullmatch, names))
    lone = len(names) == 1 and names[0] not in request.expected_genes | request.listed_samples
    if numbers == names and (lone or corner == "N_unmapped") and not NUMBER.fullmatch(corner):
        heads = ["value"] if lone else ["unstranded", "stranded_first", "stranded_second"]
        return grid_of_rows(grid.path, [["gene", *heads], *grid.rows(range(len(grid.numbers)))])
    could_be_ids = all(map(str.isdigit, numbers)) and len(set(numbers)) == len(numbers)
    begins_with_gene = corner in request.expected_genes and request.expected_genes.isdisjoint(names)
    if len(numbers) > 0.8 * len(names) and (begins_with_gene or not could_be_ids):
        raise InputError(
            f"{grid.path}, row {grid.row_numbers[0]}: expected a header of gene or sample names,"
            f" but found numbers ({listing(numbers, 3)})."
        )
    return grid
