"""A reader for each file format."""

import csv
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from genesel.core.errors import InputError
from genesel.core.wording import amount, listing
from genesel.readers.delimited import grid_of_rows, grid_of_text
from genesel.readers.files import read_text, reading, suffix
from genesel.readers.grid import Grid
from genesel.readers.layout import tabulate
from genesel.readers.matrices.npz import read_npz
from genesel.readers.matrices.tenx import read_10x_folder, read_10x_h5
from genesel.readers.table import Request, Table

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_GEO_BEGIN, _GEO_END = "!series_matrix_table_begin", "!series_matrix_table_end"


def read_table(path: Path, request: Request) -> Table:
    kind = ".mtx" if path.is_dir() else suffix(path)
    if request.layer is not None and kind not in (".h5ad", ".mat"):
        raise InputError(f"{path}: not an .h5ad file, so it has no layer '{request.layer}'.")
    if kind in WORKBOOKS:
        return tabulate(read_sheet(path, request.sheet), request)
    if request.sheet is not None:
        raise InputError(f"{path}: not a workbook, so it has no sheet '{request.sheet}'.")
    if kind in _READERS:
        return _READERS[kind](path, request)
    text = read_text(path)
    if re.match(r'"?#1\.[23]\b', text):
        return _gct(path, text, request)
    if re.match(r'\s*"?!(Series|Sample)_', text):
        return _series_matrix(path, text, request)
    grid = grid_of_text(path, text)
    del text  # as large as the table
    return tabulate(grid, request)


def read_sheet(path: Path, sheet: str | None, advice: str | None = None) -> Grid:
    from python_calamine import CalamineWorkbook

    with (
        reading(path, "a workbook"),
        CalamineWorkbook.from_path(path) as book,
    ):
        names = book.sheet_names
        if sheet is not None and sheet not in names:
            raise InputError(f"{path}: no sheet '{sheet}'. It has {listing(names, 20)}.")
        wanted = names if sheet is None else [sheet]
        sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in wanted]
        tables = [found for found in sheets if found.height > 1 and found.width > 1] or sheets[:1]
        if len(tables) > 1:
            advice = advice or "Name one with --sheet (dataset.sheet in a spec)."
            held = listing((table.name for table in tables), 20)
            raise InputError(f"{path}: several sheets hold tables: {held}. {advice}")
        rows = tables[0].to_python(skip_empty_area=False)
    return grid_of_rows(path, rows)


def _gct(path: Path, text: str, request: Request) -> Table:
    _, sizes, body = [*text.split("\n", 2), "", ""][:3]
    declared = [int(size) for size in re.findall(r"\d+", sizes)]
    if len(declared) not in (2, 4):
        raise InputError(f"{path}, row 2: expected the numbers of genes and samples of a GCT file.")
    # Version 1.3 also counts its annotation columns and its rows of sample data.
    genes, samples, annotations, sample_rows = [*declared, 1, 0][:4]
    grid = grid_of_text(path, body, first_row=3)
    found = len(grid.lines) - 1 - sample_rows, len(grid.header) - 1 - annotations
    if found != (genes, samples):
        raise InputError(
            f"{path}: row 2 declares {amount(genes, 'gene')} and {amount(samples, 'sample')}, but"
            f" there are {found[0]:,} and {found[1]:,}. The file may be cut off."
        )
    layout = replace(
        request,
        samples_in="columns",
        annotation_records=range(annotations + 1),
        sample_data_fields=range(sample_rows + 1),
    )
    return tabulate(grid, layout)


def _series_matrix(path: Path, text: str, request: Request) -> Table:
    begin, end = text.find(_GEO_BEGIN), text.rfind(_GEO_END)
    if not 0 <= begin < end:
        raise InputError(f"{path}: the line {_GEO_END} is missing. The file may be cut off.")
    head, body = text[:begin], text[text.find("\n", begin) + 1 : text.rfind("\n", 0, end) + 1]
    if not re.match(r"\s*+.*+\s*+\S", body):
        raise InputError(
            f"{path}: this series matrix holds no values. GEO keeps those of sequencing studies in"
            " the series' supplementary files."
        )
    grid = grid_of_text(path, body, "\t", first_row=head.count("\n") + 2)
    table = tabulate(grid, replace(request, samples_in="columns"))
    accessions = grid.header[1:]
    known: dict[str, dict[str, str]] = {}
    wanted = re.findall(r'^"?!Sample_(?:title|source_name|characteristics).*', head, re.MULTILINE)
    for kind, *texts in csv.reader(wanted, delimiter="\t"):
        kind = kind.removeprefix("!Sample_")
        for accession, text in zip(accessions, texts, strict=False):
            # A row can mix characteristics, where some samples lack one.
            key, colon, value = text.partition(":")
            if not (colon and kind.startswith("characteristics")):
                key, value = kind.removesuffix("_ch1"), text
            elif kind.endswith("_ch2"):
                key += " (ch2)"
            if value.strip():
                known.setdefault(key.strip(), {}).setdefault(accession, value.strip())
    samples = table.data.samples.tolist()
    described = {key: [known[key].get(sample, "") for sample in samples] for key in known}
    return replace(table, sample_data=table.sample_data | described)


def _arff(path: Path, request: Request) -> Table:
    import arff

    text = read_text(path)
    head, *rest = re.split(r"(?im)^[ \t]*@data\b.*\n", text, maxsplit=1)
    body = rest[0] if rest else ""
    sparse = re.search(r"\n\s*\{", "\n" + body[:10_000])
    with reading(path, "ARFF"):
        # The library reads values slowly, so it gets those of sparse files only.
        content = arff.loads(text if sparse else head + "@data\n")
    names = [name for name, _ in content["attributes"]]
    if sparse:
        grid = grid_of_rows(path, [names, *content["data"]])
    else:
        body = re.sub(r"\n%.*", "\n", "\n" + body)
        body = re.sub(r"'((?:[^'\\\n]|\\.)*)'", lambda m: _quoted(m[1].replace("\\'", "'")), body)
        header = ",".join(map(_quoted, names))
        grid = grid_of_text(path, header + body, ",", first_row=head.count("\n") + 1)
    nominal = [name for name, kind in content["attributes"] if isinstance(kind, list)]
    declared = [names.index(name) for name in nominal]
    table = tabulate(grid, replace(request, samples_in="rows", sample_data_fields=declared))
    own = [name for name in nominal if name.lower() == "class"] or nominal[-1:]
    return replace(table, own_labels=own[0] if own else None)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _mat(path: Path, request: Request) -> Table:
    from genesel.readers.matrices.matlab import read_mat

    return read_mat(path, request)


def _hdf5(path: Path, request: Request) -> Table:
    import h5py

    from genesel.readers.matrices.h5ad import read_h5ad

    with reading(path, "AnnData or 10x's HDF5"), h5py.File(path) as file:
        return (read_h5ad if "obs" in file else read_10x_h5)(path, file, request)


_READERS: dict[str, Callable[[Path, Request], Table]] = {
    ".arff": _arff,
    ".mat": _mat,
    ".npz": read_npz,
    ".h5ad": _hdf5,
    ".h5": _hdf5,
    ".mtx": read_10x_folder,
}
