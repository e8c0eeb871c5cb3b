"""What the Gene Expression Omnibus delivers: series matrices and GDS data sets."""

import csv
import re
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from genesel.core.errors import InputError
from genesel.readers.files import reading
from genesel.readers.grids.delimited import grid_of_text
from genesel.readers.grids.grid import Grid
from genesel.readers.layout.declared import genes_in_rows
from genesel.readers.table import Request, SampleData, Table

SERIES_MATRIX = r'\s*"?!(Series|Sample)_'
_ACCESSION = "geo_accession"
_ALWAYS_KEPT = ("title", "source_name")


def read_series_matrix(path: Path, text: str, request: Request) -> Table:
    head, body = _head_and_table(path, text, "series_matrix")
    if not re.match(r"\s*+.*+\s*+\S", body):
        raise InputError(
            f"{path}: this series matrix holds no values. GEO keeps those of sequencing studies in"
            f" the series' supplementary files: give one as the data, with --labels {path}:COLUMN."
        )
    grid = _grid(path, head, body)
    samples = grid.header[1:]
    known = sample_columns(path, head)
    places = {name: k for k, name in enumerate(known.pop(_ACCESSION, samples))}
    known |= {name: known[key] for name in request.columns if (key := _key(name)) in known}
    sample_data = {
        key: [
            texts[places[name]] if places.get(name, len(texts)) < len(texts) else ""
            for name in samples
        ]
        for key, texts in known.items()
    }
    return genes_in_rows(grid, request, range(1, len(grid.header)), sample_data, {})


def sample_columns(path: Path, text: str) -> SampleData:
    """The accessions, each characteristic, and the other !Sample_ rows that tell samples apart."""
    lines = re.findall(r'^"?!Sample_.*', text, re.MULTILINE)
    mark = re.search("[\t,;]", "".join(lines[:1]))  # a spreadsheet may have saved it again
    with reading(path, "a series matrix"):
        split = csv.reader(lines, delimiter=mark[0] if mark else "\t")
        rows = [[cell.strip() for cell in row] for row in split]
    count = max((len(row) - 1 for row in rows), default=0)
    rows = [row + [""] * (count + 1 - len(row)) for row in rows]
    columns = _characteristics([row for row in rows if "characteristics" in row[0]], count)
    copies: Counter[str] = Counter(columns.keys())
    for kind, *texts in rows:
        key = _key(kind)
        if key == _ACCESSION:
            columns = {key: texts} | columns
        elif "characteristics" not in key and (key in _ALWAYS_KEPT or len(set(texts)) > 1):
            copies[key] += 1
            columns[key if copies[key] == 1 else f"{key}_{copies[key]}"] = texts
    return columns


def _characteristics(rows: list[list[str]], count: int) -> SampleData:
    """A row mixes keys where some samples lack one, and a sample may have a key twice."""
    found: dict[str, list[set[str]]] = defaultdict(lambda: [set() for _ in range(count)])
    for kind, *texts in rows:
        for sample, text in enumerate(texts):
            key, colon, value = map(str.strip, text.partition(":"))
            if not colon:
                key, value = _key(kind), text
            elif kind.endswith("_ch2"):
                key += " (ch2)"
            if value:
                found[key][sample].add(value)
    return {key: ["+".join(sorted(own)) for own in values] for key, values in found.items()}


def _key(name: str) -> str:
    """From a row's name in the file, or a column's in GEOquery."""
    return re.sub(r"^!?Sample_|[_:]ch1$", "", name)


def read_soft(path: Path, text: str, request: Request) -> Table:
    if "^DATASET" not in text:
        raise InputError(
            f"{path}: a SOFT file of a series or a platform, not of a GDS data set. Take the"
            " series' matrix file as the data; a platform's table can go to --gene-names."
        )
    head, body = _head_and_table(path, text, "dataset")
    grid = _grid(path, head, body)
    # The full form has the platform's annotation after the samples.
    samples = [k for k, name in enumerate(grid.header) if name.startswith("GSM")]
    places = {name.lower(): k for k, name in enumerate(grid.header)}
    annotations = {"symbol": places.get("identifier"), "description": places.get("gene title")}
    subsets: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for subset in head.split("^SUBSET")[1:]:
        about = defaultdict(str, re.findall(r"^!subset_(\w+) = (.*\S)", subset, re.MULTILINE))
        for name in about["sample_id"].split(","):
            subsets[about["type"]][name.strip()].append(about["description"])
    sample_data = {
        kind: ["+".join(sorted(names[grid.header[k]])) for k in samples]
        for kind, names in subsets.items()
    }
    only = next(iter(sample_data)) if len(sample_data) == 1 else None
    return replace(genes_in_rows(grid, request, samples, sample_data, annotations), own_labels=only)


def _head_and_table(path: Path, text: str, kind: str) -> tuple[str, str]:
    first, last = f"!{kind}_table_begin", f"!{kind}_table_end"
    begin, end = text.find(first), text.rfind(last)
    if end < 0:
        raise InputError(f"{path}: the line {last} is missing. The file may be cut off.")
    if not 0 <= begin < end:
        raise InputError(f"{path}: the line {first} is missing.")
    return text[:begin], text[text.find("\n", begin) + 1 : text.rfind("\n", 0, end) + 1]


def _grid(path: Path, head: str, body: str) -> Grid:
    return grid_of_text(path, body, "\t" if "\t" in body else None, first_row=head.count("\n") + 2)
