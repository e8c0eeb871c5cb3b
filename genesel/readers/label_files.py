"""Labels and other sample data from a second file."""

import re
from dataclasses import dataclass
from pathlib import Path

from genesel.core.errors import InputError
from genesel.core.study import made_unique
from genesel.core.wording import amount, listing
from genesel.readers import vocabulary
from genesel.readers.delimited import grid_of_text
from genesel.readers.files import read_text, suffix
from genesel.readers.formats import WORKBOOKS, read_sheet
from genesel.readers.table import SampleData, Table


@dataclass(frozen=True)
class LabelFile:
    path: Path
    columns: list[list[str]]  # with any header; but a lone column is just the labels
    notes: tuple[str, ...] = ()

    @property
    def names(self) -> frozenset[str]:
        """All that could be a sample's name."""
        if len(self.columns) == 1:
            return frozenset()
        heads = [column[0] for column in self.columns]
        titles = [h for h in heads if vocabulary.heads_names(h) or vocabulary.is_gene_data(h)]
        return frozenset().union(*self.columns).difference(["", *titles])


def read_label_file(path: Path) -> LabelFile:
    if suffix(path) in WORKBOOKS:
        grid = read_sheet(path, None, "Save the labels in a file of their own.")
    elif suffix(path) == ".cls":
        return _cls(path)
    else:
        grid = grid_of_text(path, read_text(path))
    columns = grid.columns(range(len(grid.header)))
    first, *rest = columns[0]
    if len(columns) == 1 and first not in rest and vocabulary.is_label(first):
        return LabelFile(path, [rest])
    return LabelFile(path, columns)


def _cls(path: Path) -> LabelFile:
    lines = [line.replace('"', "").split() for line in read_text(path).split("\n") if line.strip()]
    if len(lines) < 2 or len(lines[0]) < 2 or not (lines[0][0] + lines[0][1]).isdecimal():
        raise InputError(f"{path}: a CLS file starts with the numbers of samples and classes.")
    named = lines[1][0].startswith("#")
    names = " ".join(lines[1]).lstrip("#").split() if named else []
    labels = [label for line in lines[1 + named :] for label in line]
    if len(labels) != int(lines[0][0]):
        raise InputError(f"{path}: {lines[0][0]} samples are declared, but {len(labels)} follow.")
    codes = list(dict.fromkeys(labels))
    if not names or set(codes) <= set(names):
        return LabelFile(path, [labels])
    numbered = [str(code) for code in range(len(names))]
    if set(codes) <= set(numbered):
        meaning = dict(zip(numbered, names, strict=True))
    elif len(codes) == len(names) and not set(codes) & set(names):
        in_order = sorted(codes, key=int) if "".join(codes).isdecimal() else codes
        meaning = dict(zip(in_order, names, strict=True))
    else:
        raise InputError(f"{path}: the labels {listing(codes)} do not fit {listing(names)}.")
    # GSEA would name the classes in order of appearance, so say it where that differs.
    read_as = ", ".join(f"{code} as {name}" for code, name in meaning.items())
    notes = () if codes == list(meaning)[: len(codes)] else (f"Read {read_as} in {path.name}.",)
    return LabelFile(path, [[meaning[label] for label in labels]], notes)


def join(file: LabelFile, table: Table) -> SampleData:
    """The file's columns in the order of the table's samples; empty for those that it lacks."""
    if len(file.columns) == 1:
        return {"label": _by_position(file, table)}
    keys = [table.data.samples.tolist(), *filter(_are_distinct, table.sample_data.values())]
    rows = [list(row) for row in zip(*file.columns, strict=True)]
    choices = [
        (columns, index, key)
        for key in keys
        for columns in (file.columns, rows)  # the file may lie either way
        for index in range(len(columns) if columns is file.columns else 1)
    ]

    def merit(choice: tuple[list[list[str]], int, list[str]]) -> tuple[bool, int]:
        columns, index, key = choice
        shared = set(columns[index]).intersection(filter(None, key))
        # Row numbers or ages on both sides would match by chance, so only names may.
        named = not index or vocabulary.heads_names(columns[index][0])
        sound = not all(map(str.isdecimal, shared)) or (key is keys[0] and named)
        return bool(shared) and sound, len(shared)

    columns, index, samples = best = max(choices, key=merit)
    if not merit(best)[0]:
        theirs = f"has {listing(keys[0], 3)}" if table.has_sample_names else "names no samples"
        raise InputError(
            f"{file.path}: no sample name matches. It has {listing(file.columns[0][1:], 3)}, and"
            f" {table.data.name} {theirs}."
        )
    headed = columns[index][0] not in samples
    header = made_unique([c[0] if headed else f"column {k}" for k, c in enumerate(columns, 1)])
    records: dict[str, tuple[str, ...]] = {}
    for record in list(zip(*columns, strict=True))[headed:]:
        if records.setdefault(record[index], record) != record and record[index] in samples:
            raise InputError(f"{file.path}: sample '{record[index]}' has two rows that differ.")
    _check_near_misses(file.path, set(samples) - set(records), set(columns[index]) - set(samples))
    return {
        name: [records[sample][k] if sample and sample in records else "" for sample in samples]
        for k, name in enumerate(header)
        if name and k != index
    }


def _are_distinct(names: list[str]) -> bool:
    return len(set(names)) == len(names)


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


def _check_near_misses(path: Path, unlabelled: set[str], unused: set[str]) -> None:
    """Refuse a name that R or a spreadsheet has respelt, or its sample would be left out."""

    def bare(name: str) -> str:
        return re.sub(r"^x(?=\d)|[\W_]|(?<!\d)0+(?=\d)", "", name.casefold())

    spelt = {bare(name): name for name in sorted(unused)}
    for name in sorted(unlabelled):
        if bare(name) in spelt:
            raise InputError(
                f"{path}: sample '{spelt[bare(name)]}' is '{name}' in the table. Spell them alike."
            )
