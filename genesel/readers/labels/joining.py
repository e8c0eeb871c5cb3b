"""Joining a label file's columns to a table's samples."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from genesel.core.errors import InputError
from genesel.core.study import made_unique
from genesel.core.wording import amount, listing
from genesel.readers.files import printable, suffix
from genesel.readers.labels.sheets import LabelFile
from genesel.readers.names import vocabulary
from genesel.readers.names.samples import Match, match_samples
from genesel.readers.table import SampleData, Table

_MOST_TURNED = 200  # rows of a file with its samples in columns


@dataclass(frozen=True)
class Joined:
    columns: SampleData  # in the order of the table's samples; empty for those that the file lacks
    disputed: dict[str, str] = field(default_factory=dict)  # columns, each with a sample
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Reading:
    """One way to tell which of the file's records is which sample."""

    columns: list[list[str]]
    index: int  # of the column with the names
    key: str | None  # the table's sample data with the names, if not the samples' own
    names: list[str]
    match: Match

    @property
    def head(self) -> str:
        return self.columns[self.index][0]

    @property
    def is_headed(self) -> bool:
        return self.head not in self.match.found.values()

    def rows(self) -> list[list[int]]:
        """The file's records of each sample."""
        rows = defaultdict(list)
        for row, name in enumerate(self.columns[self.index]):
            rows[name].append(row)
        found = self.match.found
        return [rows[found[name]] if name in found else [] for name in self.names]


def listed_names(file: LabelFile) -> frozenset[str]:
    """All that could be a sample's name."""
    if len(file.columns) == 1:
        return frozenset()
    heads = [column[0] for column in file.columns]
    titles = [h for h in heads if vocabulary.heads_names(h) or vocabulary.is_gene_data(h)]
    columns = [set(c) for k, c in enumerate(file.columns) if _may_be_names(k, file.columns)]
    most = max(map(len, columns), default=0)
    named = (names for names in columns if len(names) > min(most / 2, 10))  # not the classes
    return frozenset(heads).union(*named).difference(["", *titles])


def join(file: LabelFile, table: Table) -> Joined:
    if len(file.columns) == 1:
        return Joined({"label": _by_position(file, table)})
    reading = _best_reading(file, table)
    heads = [c[0] if reading.is_headed else f"column {k}" for k, c in enumerate(reading.columns, 1)]
    columns, disputed, rows = {}, {}, reading.rows()
    for index, name in enumerate(made_unique(heads)):
        if not name or index == reading.index:
            continue
        cells = reading.columns[index]
        said = [{cells[row] for row in own} - {""} for own in rows]
        if sample := next((n for n, s in zip(reading.names, said, strict=True) if len(s) > 1), ""):
            disputed[name] = sample
        else:
            columns[name] = [min(texts, default="") for texts in said]
    return Joined(columns, disputed, tuple(_notes(reading, printable(file.path.name))))


def _notes(reading: _Reading, file: str) -> Iterator[str]:
    if respelt := reading.match.respelt:
        ours, theirs = next(iter(respelt.items()))
        yield (
            f"Matched {amount(len(respelt), 'sample')} to {file} by a part or another spelling of"
            f" the name, such as '{ours}' to '{theirs}'."
        )
    if reading.key:
        yield f"Samples were matched to {file} by '{reading.key}'."


def _best_reading(file: LabelFile, table: Table) -> _Reading:
    def merit(reading: _Reading) -> tuple[int, ...]:
        found, head = reading.match.found, reading.head
        return (
            len(found),
            not all(map(str.isdecimal, found)),  # numbers can match by chance
            -len(reading.match.respelt),
            head == (reading.key or table.names_from),
            vocabulary.is_sample_id(head),
            reading.key is None,
        )

    readings = list(_readings(file, table))
    best = max(readings, key=merit, default=None)
    if best is None or not best.match.found:
        # Rivals among names, not among classes, which are bound to fit several samples.
        for reading in readings:
            if len(reading.match.rivals) > 2:
                _refuse_rivals(file, reading)
        samples = table.data.samples.tolist()
        ours = f"has {listing(samples, 3)}" if table.has_sample_names else "names no samples"
        theirs = next(
            (c for c in file.columns if not _counts_rows(c, file.columns)), file.columns[0]
        )
        raise InputError(
            f"{file.path}: no sample name matches. It has {listing(theirs[1:], 3)}, and"
            f" {table.data.name} {ours}."
        )
    _refuse_rivals(file, best)
    for other in readings:
        if merit(other) == merit(best) and other.rows() != best.rows():
            raise InputError(
                f"{file.path}: both '{best.head}' and '{other.head}' could name the samples of"
                f" {table.data.name}, and they disagree. Give each sample a row, and head the"
                " column of names 'sample'."
            )
    return best


def _readings(file: LabelFile, table: Table) -> Iterator[_Reading]:
    keys: dict[str | None, list[str]] = {None: table.data.samples.tolist()}
    keys |= {
        key: names
        for key, names in table.sample_data.items()
        # Row numbers or ages on both sides would match by chance.
        if key != table.names_from and len(set(names)) == len(names) and not _are_numbers(names)
    }
    places = [(file.columns, k) for k in range(len(file.columns)) if _may_be_names(k, file.columns)]
    rows = [list(row) for row in zip(*file.columns, strict=True)]
    places += [(rows, k) for k in _rows_of_names(rows) if _may_be_names(k, rows)]
    # Other spellings take time to try, and are not needed where one column has every name.
    samples = set(table.data.samples.tolist())
    complete = any(samples.issubset(columns[index]) for columns, index in places)
    complete &= not _are_numbers(list(samples))
    for key, names in keys.items():
        for columns, index in places:
            theirs = columns[index]
            if complete or (key is None and not table.has_sample_names):
                match = Match({name: name for name in set(names).intersection(theirs)}, {})
            else:
                # The header `sample` is no part of the name `sample_7`.
                headed = vocabulary.heads_names(theirs[0]) and theirs[0] not in names
                match = match_samples(names, theirs[headed:])
            yield _Reading(columns, index, key, names, match)


def _rows_of_names(rows: list[list[str]]) -> list[int]:
    """If the file lies on its side. R's t() puts V1, V2 and so on above the names."""
    n_top = 2 if re.fullmatch(r"V\d+", rows[0][-1]) else 1
    heads = [row[0] for row in rows[:_MOST_TURNED]]
    return [
        k
        for k, head in enumerate(heads)
        if k < n_top or (head and heads.count(head) == 1 and vocabulary.heads_names(head))
    ]


def _may_be_names(index: int, columns: list[list[str]]) -> bool:
    column = columns[index]
    if not _are_numbers(column[1:]):
        return True
    return not _counts_rows(column, columns) and (not index or vocabulary.heads_names(column[0]))


def _are_numbers(texts: list[str]) -> bool:
    return not re.search(r"[^-+\d.,]", "".join(texts))


def _counts_rows(column: list[str], columns: list[list[str]]) -> bool:
    """R's and pandas' row numbers: under no name, and with the samples' names elsewhere."""
    if not (vocabulary.heads_row_names(column[0]) and _are_numbers(column[1:])):
        return False
    return any(
        vocabulary.heads_names(head) or (len(set(rest)) == len(rest) and not _are_numbers(rest))
        for head, *rest in (other for other in columns if other is not column)
    )


def _refuse_rivals(file: LabelFile, reading: _Reading) -> None:
    if reading.match.rivals:
        name, rivals = next(iter(reading.match.rivals.items()))
        raise InputError(
            f"{file.path}: the name '{name}' fits more than one sample: {listing(rivals)}. Spell"
            " each sample alike in both files, or leave the others out with --ignore."
            " --layer WORD keeps the columns that have WORD in their names."
        )


def _by_position(file: LabelFile, table: Table) -> list[str]:
    labels, count = file.columns[0], len(table.data.samples)
    if table.has_sample_names and suffix(file.path) != ".cls":
        raise InputError(
            f"{file.path}: labels are matched by sample name, but this file has one column."
            f" Add a column with the names ({listing(table.data.samples.tolist(), 3)})."
        )
    if len(labels) != count:
        raise InputError(
            f"{file.path}: {amount(len(labels), 'label')}, but {table.data.name} has"
            f" {amount(count, 'sample')}."
        )
    return labels
