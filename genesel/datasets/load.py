"""From a name or a file to a Dataset."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from genesel.datasets.catalogue import CATALOGUE, load_bundled
from genesel.datasets.cleaning import usable_part, with_unique_names
from genesel.datasets.counts import looks_like_counts
from genesel.datasets.dataset import Dataset
from genesel.datasets.files import suffix
from genesel.datasets.formats import read_table
from genesel.datasets.label_files import LabelFile, read_label_file
from genesel.datasets.labels import attach_labels, check_classes
from genesel.datasets.leukemia_full import load_leukemia_full
from genesel.datasets.table import Orientation, Request, Table
from genesel.datasets.two_colour import log_ratios
from genesel.errors import InputError, did_you_mean


def load_dataset(
    source: str | Path,
    labels: str | Path | None = None,
    groups: str | None = None,
    split: str | None = None,
    ignore: Sequence[str] = (),
    *,
    samples_in: Orientation | None = None,
    sheet: str | None = None,
    green: str | Path | None = None,
    counts: bool | None = None,
    need_labels: bool = True,
    expected_genes: Sequence[str] = (),
) -> Dataset:
    """Read a data set of the catalogue, or a file.

    labels: a column, row or GEO characteristic; or a file, as FILE or FILE:COLUMN.
    groups, split: a column of the table or of the label file.
    ignore: columns or rows that are neither genes nor samples.
    samples_in, sheet: for a file that leaves them open.
    green: the green intensities of two-colour arrays, whose red ones are in `source`.
    counts: whether the values are raw counts, to overrule what they look like.
    need_labels: if false, any number of classes will do, and unlabelled samples have the class "".
    expected_genes: genes that the table should have, which show how it lies.
    """
    if samples_in not in (None, "rows", "columns"):
        raise InputError(f"samples_in is 'rows' or 'columns', not '{samples_in}'.")
    known = _from_catalogue(str(source))
    if known and counts:
        raise InputError(f"{source} does not hold raw counts.")
    if known and not (labels or groups or split or ignore or green):
        return known

    file, column = _find_labels(Path(source), labels)
    request = Request(
        labels=None if file else column,
        groups=groups,
        split=split,
        ignore=[ignore] if isinstance(ignore, str) else list(ignore),
        samples_in=samples_in,
        sheet=sheet,
        needs_own_labels=need_labels and not labels and not file,
        expected_genes=frozenset(map(str, expected_genes)),
        listed_samples=file.names if file else frozenset(),
        label_count=len(file.columns[0]) if file and len(file.columns) == 1 else None,
    )
    table = _as_table(known) if known else _read(Path(source), request)
    if green is not None:
        alike = replace(request, labels=None, expected_genes=frozenset(table.data.genes.tolist()))
        table = replace(table, data=log_ratios(table.data, _read(Path(green), alike).data))
    data = attach_labels(table, request, file, column, need_labels)
    data = usable_part(data, table, request, need_labels)
    if need_labels:
        check_classes(data)
    if counts and np.any(data.values < 0):
        sample, gene = np.argwhere(data.values < 0)[0]
        place = f"sample '{data.samples[sample]}', gene '{data.genes[gene]}'"
        raise InputError(f"{data.name}: not raw counts, since {place} is negative.")
    if counts is None:
        counts = not known and looks_like_counts(data.values)
    return replace(data, counts=counts)


def _from_catalogue(name: str) -> Dataset | None:
    if name not in CATALOGUE:
        return None
    return load_bundled(name) if CATALOGUE[name].bundled else load_leukemia_full()


def _as_table(data: Dataset) -> Table:
    known = {"class": data.classes, "split": data.split}
    texts = {key: names.tolist() for key, names in known.items() if names is not None}
    return Table(data, texts, own_labels="class")


def _read(path: Path, request: Request) -> Table:
    if not path.is_file():
        raise _no_such(path, "file or data set", list(CATALOGUE))
    table = read_table(path, request)
    return replace(table, data=with_unique_names(table.data))


def _find_labels(source: Path, labels: str | Path | None) -> tuple[LabelFile | None, str | None]:
    """The label file, if there is one, and the column that is named."""
    if labels is None:
        beside = source.parent / (Path(source.name.removesuffix(".gz")).stem + ".cls")
        found = suffix(source) == ".gct" and beside.is_file()
        return read_label_file(beside) if found else None, None
    path, _, column = str(labels).rpartition(":")
    if Path(labels).is_file():
        return read_label_file(Path(labels)), None
    if Path(path).is_file():
        return read_label_file(Path(path)), column
    if suffix(Path(path or labels)) in (".csv", ".tsv", ".txt", ".cls", ".xlsx"):
        raise _no_such(Path(path or labels), "label file", [])
    return None, str(labels)


def _no_such(path: Path, what: str, others: list[str]) -> InputError:
    if path.is_dir():
        return InputError(f"{path}: a folder, not a {what}.")
    neighbours = [neighbour.name for neighbour in path.parent.glob("*")]
    return InputError(f"{path}: no such {what}.{did_you_mean(path.name, neighbours + others)}")
