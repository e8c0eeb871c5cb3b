"""Which cells of a grid are names, expression values, sample data and gene annotation.

Whichever way the table lies, a *record* is a sample or an annotation of the genes, and a *field*
is a gene or something known of the samples. The header is the first record or the first field.
"""

import re
from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from genesel.core.errors import InputError
from genesel.core.study import Study, by_position, made_unique
from genesel.core.wording import listing
from genesel.readers import cells, vocabulary
from genesel.readers.grid import Cells, Grid
from genesel.readers.orientation import find_orientation
from genesel.readers.table import Request, SampleData, Table

T = TypeVar("T")
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]

# Meant as a number, so a mistake to report and not text to leave out: 1,234.5, <0.1, 12%, -Inf.
_SPOILT_NUMBER = re.compile(
    r"[-+−(<>~$€£' ]*(\d[\d.,'\u2019\s]*[-%)€*]?|inf(inity)?)", re.IGNORECASE
)
_MOST_STUBS = 8
# An array of text gives every item the room of the longest.
_LONGEST_DESCRIPTION, _LONGEST_NAME = 300, 3000


def tabulate(grid: Cells, request: Request) -> Table:
    _check_header(grid, request)
    wordy_rows, wordy_columns = _wordy(grid.numbers)
    ends = [*range(len(grid.header))[:_MOST_STUBS], len(grid.header) - 1]
    named = [k for k in ends if vocabulary.is_gene_id(grid.header[k])]
    wordy = np.flatnonzero(wordy_columns)[:_MOST_STUBS].tolist()
    stub_columns = sorted({0, *named, *(k for k in wordy if grid.header[k].lower() != "call")})
    stubs = dict(zip(stub_columns, grid.columns(stub_columns), strict=True))
    view = _View(grid, stubs, find_orientation(grid, list(stubs.values()), request) == "rows")
    wordy_records, wordy_fields = view.orient(wordy_rows, wordy_columns)

    record_names = stubs[0] if view.in_rows else grid.header
    is_annotation = _annotation_records(view, record_names, wordy_records, request)
    names, descriptions, unused = _gene_names(view, is_annotation, record_names, request)
    if len(longest := max(names, key=len)) > _LONGEST_NAME:
        raise InputError(
            f"{grid.path}: the name {listing([longest])} runs on. Is a quote left open?"
        )
    records = np.flatnonzero(~is_annotation)
    if not records.size:
        raise InputError(f"{grid.path}: no sample with numbers was found.")
    is_data = _sample_data_fields(view, records, names, wordy_fields, request)
    fields, data_fields = np.flatnonzero(~is_data), np.flatnonzero(is_data).tolist()

    keys = made_unique([names[field] or "(unnamed)" for field in data_fields])
    texts = ([text[record] for record in records.tolist()] for text in view.fields(data_fields))
    sample_data = dict(zip(keys, texts, strict=True))
    names_from = _sample_names(sample_data, keys[0] if is_data[0] else None, view, request)
    samples = (
        np.array(sample_data[names_from]) if names_from else by_position("sample", len(records))
    )
    genes = np.array(names)[fields]
    values = np.ascontiguousarray(view.numbers[_run(records)][:, _run(fields)])
    if np.isinf(values).any():
        sample, gene = np.argwhere(np.isinf(values))[0]
        place = f"sample '{samples[sample]}', gene '{genes[gene]}'"
        raise view.bad_cell(records[sample], fields[gene], place)
    if isinstance(grid, Grid):
        _check_thousands(grid, *view.orient(records.tolist(), fields.tolist()))

    notes = list(grid.notes)
    notes += ["Commas were read as decimal marks."] if grid.decimal_commas else []
    notes += [f"Left out as not samples: {listing(unused)}."] if unused else []
    described = {} if descriptions is None else {"description": np.array(descriptions)[fields]}
    return Table(
        Study(grid.path.name, values, genes, samples, gene_table=described, notes=tuple(notes)),
        sample_data,
        names_from=names_from,
        has_sample_names=names_from is not None,
        ignored=frozenset(request.ignore).intersection(names + record_names),
    )


def _run(indices: Indices) -> Indices | slice:
    """A slice where the indices have no gap, which spares a copy."""
    gapless = indices.size and indices[-1] - indices[0] == indices.size - 1
    return slice(indices[0], indices[-1] + 1) if gapless else indices


class _View:
    """A grid as records by fields."""

    def __init__(self, grid: Grid, stubs: dict[int, list[str]], in_rows: bool) -> None:
        self.grid, self.in_rows, self._stubs = grid, in_rows, stubs
        self.numbers = grid.numbers if in_rows else grid.numbers.T
        self.records, self.fields = self.orient(grid.rows, self._columns)

    def orient(self, of_rows: T, of_columns: T) -> tuple[T, T]:
        """From rows and columns to records and fields, or back."""
        return (of_rows, of_columns) if self.in_rows else (of_columns, of_rows)

    def _columns(self, indices: Sequence[int]) -> list[list[str]]:
        new = [index for index in indices if index not in self._stubs]
        known = self._stubs | dict(zip(new, self.grid.columns(new), strict=True))
        return [known[index] for index in indices]

    def bad_cell(self, record: int, field: int, place: str) -> InputError:
        row, column = self.orient(record, field)
        return InputError(
            f"{self.grid.path}, row {self.grid.row_numbers[row]}, column {column + 1} ({place}):"
            f" {listing([self.grid.rows([row])[0][column]])} is not a finite number. Write"
            " numbers with one kind of decimal mark and no unit, and a missing value as NA;"
            " or leave the column or row out with --ignore."
        )

    def holds_words(self, record: int, field: int) -> bool:
        row, column = self.orient(record, field)
        return not _SPOILT_NUMBER.fullmatch(self.grid.rows([row])[0][column])


def _check_header(grid: Grid, request: Request) -> None:
    if len(grid.header) < 2:
        raise InputError(
            f"{grid.path}: only one column was found. Separate the cells by commas, semicolons,"
            " tabs or spaces."
        )
    corner, *names = grid.header[:50]
    if vocabulary.heads_names(corner) or vocabulary.is_label(corner) or corner in request.columns:
        return
    numbers = list(filter(cells.NUMBER.fullmatch, names))
    could_be_ids = all(map(str.isdigit, numbers)) and len(set(numbers)) == len(numbers)
    if len(numbers) > 0.8 * len(names) and not could_be_ids:
        raise InputError(
            f"{grid.path}, row {grid.row_numbers[0]}: expected a header of gene or sample names,"
            f" but found numbers ({listing(numbers, 3)})."
        )


def _wordy(numbers: NDArray[np.float64]) -> tuple[Mask, Mask]:
    """The rows and the columns that are nearly all text where the others have numbers."""
    # Text counts against four numbers, and a missing cell for nothing.
    votes = np.isinf(numbers).view(np.int8) - np.isfinite(numbers).view(np.int8) * np.int8(4)
    has_number = votes.min(axis=1) < 0
    columns = votes[has_number].sum(axis=0, dtype=np.int32) > 0
    # Names lead, and many of them may look like numbers.
    columns[:2] = np.sign(votes[has_number, :2]).sum(axis=0) > 0
    votes *= (votes.min(axis=0) < 0) & ~columns
    rows = votes.sum(axis=1, dtype=np.int32) > 0
    rows[0] = True
    return rows, columns


def _annotation_records(view: _View, names: list[str], wordy: Mask, request: Request) -> Mask:
    is_annotation = np.array(
        [
            name in request.ignore
            or vocabulary.is_summary(name)
            or (not view.in_rows and vocabulary.is_gene_data(name))
            for name in names
        ]
    )
    is_annotation[1:] &= [n in request.ignore or n not in request.listed_samples for n in names[1:]]
    is_annotation[list(request.annotation_records)] = True
    if request.declared_genes:
        return np.isin(np.arange(len(names)), [0, *request.annotation_records]) | np.isin(
            names, request.ignore
        )
    for record in np.flatnonzero(wordy & ~is_annotation).tolist():
        field = np.flatnonzero(np.isinf(view.numbers[record]))[-1]
        listed = names[record] in request.listed_samples
        is_annotation[record] = record == 0 or (not listed and view.holds_words(record, field))
    corner = names[0]
    if view.in_rows or vocabulary.heads_names(corner) or vocabulary.is_label(corner):
        is_annotation[0] = True
    elif corner not in request.listed_samples:  # numbers, so perhaps the genes' ids
        is_annotation[0] |= corner in request.columns or _whole_and_distinct(view.numbers[0])
    return is_annotation


def _gene_names(
    view: _View, is_annotation: Mask, record_names: list[str], request: Request
) -> tuple[list[str], list[str] | None, list[str]]:
    """The name and the description of each field, and the annotations that gave neither."""
    annotations = np.flatnonzero(is_annotation).tolist()
    described = [r for r in annotations if vocabulary.is_description(record_names[r])]

    def unfitness(record: int) -> tuple[bool, ...]:
        name = record_names[record]
        named = vocabulary.is_gene_id(name) or vocabulary.is_other_id(name)
        counter = _counts_up(view.numbers[record, 1:]) and view.numbers[record, 1] <= 1
        return name in request.ignore, record in described, counter, not named and record > 0

    candidates = [0] if view.in_rows else sorted(annotations[:_MOST_STUBS], key=unfitness)
    if not candidates:
        return [""] * view.numbers.shape[1], None, []
    chosen = candidates[0]
    if request.expected_genes:
        texts = dict(zip(candidates, view.records(candidates), strict=True))
        chosen = max(candidates, key=lambda r: len(request.expected_genes.intersection(texts[r])))
    others = [record for record in annotations if record != chosen]
    symbols = [r for r in others if re.search("symbol|name", record_names[r], re.IGNORECASE)]
    describing = next((r for r in described + symbols if r != chosen), None)
    names, first = view.records([chosen, 0])
    if chosen:  # a row of sample data may be named in the first column alone
        names = [
            f if not n or f in request.columns else n for n, f in zip(names, first, strict=True)
        ]
    descriptions = None
    if describing is not None:
        descriptions = [text[:_LONGEST_DESCRIPTION] for text in view.records([describing])[0]]
    return names, descriptions, [record_names[r] for r in others if r != describing]


def _sample_data_fields(
    view: _View, records: Indices, names: list[str], wordy: Mask, request: Request
) -> Mask:
    declared = request.columns.union(request.ignore)
    found = declared | (set() if request.declared_genes else vocabulary.sample_data_among(names))
    is_data = np.fromiter(map(found.__contains__, names), bool, len(names))
    is_data[1] |= not view.in_rows and vocabulary.is_gene_id(names[1])  # a second header
    is_data[list(request.sample_data_fields)] = True
    for field in np.flatnonzero(wordy & ~is_data).tolist():
        texts = records[np.isinf(view.numbers[records, field])]
        is_data[field] = field == 0 or not texts.size or view.holds_words(texts[0], field)
    corner = view.numbers[records, :50]
    is_data[0] |= vocabulary.heads_names(names[0]) or _leads_with_ids(corner, request)
    if request.expected_genes:
        is_data[1:] &= [n in declared or n not in request.expected_genes for n in names[1:]]
        is_data[0] &= not view.in_rows or names[0] not in request.expected_genes
    return is_data


def _counts_up(numbers: NDArray[np.float64]) -> bool:
    return len(numbers) > 1 and bool(np.isfinite(numbers).all() and np.all(np.diff(numbers) == 1))


def _whole_and_distinct(numbers: NDArray[np.float64]) -> bool:
    numbers = numbers[np.isfinite(numbers)]
    return not np.any(numbers % 1) and 4 <= len(numbers) == len(np.unique(numbers))


def _leads_with_ids(numbers: NDArray[np.float64], request: Request) -> bool:
    """Whether the numbers in the first field name the samples, and are no gene's values."""
    first, others = numbers[:, 0], numbers[:, 1:]
    if not _whole_and_distinct(first):
        return False
    listed = all(f"{number:.0f}" in request.listed_samples for number in first)
    return listed or _counts_up(first) or bool(np.any(others[np.isfinite(others)] % 1))


def _sample_names(data: SampleData, first: str | None, view: _View, request: Request) -> str | None:
    """The sample data that names the samples. Repeats in it are refused later."""

    def distinct(key: str) -> bool:
        return len(set(filter(None, data[key]))) == sum(map(bool, data[key])) > 0

    def wordy(key: str) -> bool:
        return not all(map(cells.NUMBER.fullmatch, data[key]))

    shared = {*request.columns, *request.ignore}
    keys = [key for key in data if key != request.labels and (key not in shared or distinct(key))]
    leading = [key for key in keys[:2] if first and not vocabulary.sample_data_among([key])]
    header = [] if view.in_rows else [k for k in keys if k == first and not vocabulary.is_label(k)]
    candidates = [
        *filter(distinct, header),
        *filter(vocabulary.is_sample_id, keys),
        *filter(distinct, filter(wordy, leading)),
        *filter(distinct, filter(vocabulary.is_other_id, keys)),
        *filter(distinct, filter(vocabulary.is_gene_id, keys)),  # under a header of classes
        *filter(distinct, leading),
        *header,
    ]
    return candidates[0] if candidates else None


def _check_thousands(grid: Grid, rows: Sequence[int], columns: Sequence[int]) -> None:
    """Refuse 1,234 beside 567, which a wrong guess would put in the wrong order."""
    texts = grid.glance(rows, columns)
    doubtful = cells.maybe_thousands(texts, "," if grid.decimal_commas else ".")
    whole = sum(text.isdigit() and len(text) > 1 for text in texts)
    # A point is nearly always a decimal mark, so doubting it takes more cells.
    suspect = grid.decimal_commas or grid.delimiter == ";" or 50 <= len(texts) < 10 * whole
    if doubtful and suspect and (whole or (grid.decimal_commas and grid.delimiter == ",")):
        raise InputError(
            f"{grid.path}: cannot tell whether '{doubtful}' has a decimal mark or a thousands mark."
            " Save the numbers with decimal points and without thousands marks."
        )
