"""The way from a table and its labels to a Study."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from genesel.core.errors import InputError, did_you_mean
from genesel.core.study import Study
from genesel.readers.cleaning import usable_part, with_unique_names
from genesel.readers.files import suffix
from genesel.readers.formats import read_table
from genesel.readers.label_files import LabelFile, read_label_file
from genesel.readers.labels import attach_labels, check_classes
from genesel.readers.matrices.objects import is_sparse_or_anndata, memory_table
from genesel.readers.table import Request, Table
from genesel.readers.two_colour import log_ratios


def assemble(
    source: Path | Study,
    labels: str | Path | None,
    request: Request,
    green: str | Path | None,
) -> Study:
    file, column = _find_labels(source, labels)
    request = replace(
        request,
        labels=None if file else column,
        listed_samples=file.names if file else frozenset(),
        label_count=len(file.columns[0]) if file and len(file.columns) == 1 else None,
    )
    table = _read(source, request) if isinstance(source, Path) else _as_table(source, request)
    if green is not None:
        alike = replace(request, labels=None, expected_genes=frozenset(table.data.genes.tolist()))
        table = replace(table, data=log_ratios(table.data, _read(Path(green), alike).data))
    data = attach_labels(table, request, file, column)
    data = usable_part(data, table, request)
    if request.need_labels:
        check_classes(data)
    return data


def _as_table(data: Any, request: Request) -> Table:
    if is_sparse_or_anndata(data):
        table = memory_table(data, request)
        return replace(table, data=with_unique_names(table.data))
    known = {"class": data.classes, "split": data.split, **data.sample_table}
    texts = {key: names.tolist() for key, names in known.items() if names is not None}
    return Table(data, texts, own_labels="class")


def _read(path: Path, request: Request) -> Table:
    if not path.exists():
        raise no_such(path, "file")
    table = read_table(path, request)
    return replace(table, data=with_unique_names(table.data))


def _find_labels(
    source: Path | Study, labels: str | Path | None
) -> tuple[LabelFile | None, str | None]:
    """The label file, if there is one, and the column that is named."""
    if labels is None:
        if not isinstance(source, Path):
            return None, None
        beside = source.parent / (Path(source.name.removesuffix(".gz")).stem + ".cls")
        found = suffix(source) == ".gct" and beside.is_file()
        return read_label_file(beside) if found else None, None
    path, _, column = str(labels).rpartition(":")
    if Path(labels).is_file():
        return read_label_file(Path(labels)), None
    if Path(path).is_file():
        return read_label_file(Path(path)), column
    if suffix(Path(path or labels)) in (".csv", ".tsv", ".txt", ".cls", ".xlsx"):
        raise no_such(Path(path or labels), "label file")
    return None, str(labels)


def no_such(path: Path, what: str, others: Sequence[str] = ()) -> InputError:
    if path.is_dir():
        return InputError(f"{path}: a folder, not a {what}.")
    neighbours = [neighbour.name for neighbour in path.parent.glob("*")]
    return InputError(f"{path}: no such {what}.{did_you_mean(path.name, [*neighbours, *others])}")
