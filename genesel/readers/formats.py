"""A reader for each file format."""

import csv
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from genesel.core.errors import InputError
from genesel.core.study import Study, by_position
from genesel.core.wording import amount, listing
from genesel.readers.delimited import grid_of_rows, grid_of_text, spell
from genesel.readers.files import check_size, read_text, reading, suffix
from genesel.readers.grid import Grid
from genesel.readers.layout import tabulate
from genesel.readers.table import Request, SampleData, Table

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_GEO_BEGIN, _GEO_END = "!series_matrix_table_begin", "!series_matrix_table_end"


def read_table(path: Path, request: Request) -> Table:
    kind = suffix(path)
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
    from scipy.io import loadmat

    with reading(path, "a MATLAB file (up to version 7)"):
        variables = {k: v for k, v in loadmat(path).items() if not k.startswith("__")}
    matrices = [v for v in variables.values() if min(v.shape) > 1 and v.dtype.kind in "fiu"]
    vectors = [v.ravel() for v in variables.values() if v.ndim == 2 and min(v.shape) == 1 < v.size]
    if len(matrices) != 1 or matrices[0].ndim != 2 or len(vectors) > 1:
        raise InputError(
            f"{path}: expected one matrix, with the classes in its first column or in one vector,"
            f" but found {listing(variables)}."
        )
    values = _dense(path, matrices[0])
    if request.samples_in == "columns" or (
        vectors and not request.samples_in and len(vectors[0]) != len(values)
    ):
        values = values.T
    if vectors:
        classes = [spell(np.asarray(label).item()) for label in vectors[0]]
        if len(classes) != len(values):
            raise InputError(f"{path}: {len(classes):,} classes do not fit the matrix's size.")
    elif np.all(values[:, 0] == values[:, 0].round()) and len(set(values[:, 0])) < len(values):
        classes, values = list(map(spell, values[:, 0].tolist())), values[:, 1:]
    else:
        return array_table(path.name, {"values": values})
    return array_table(path.name, {"values": values, "classes": np.array(classes)})


def _npz(path: Path, _: Request) -> Table:
    with reading(path, "a NumPy archive of values and classes"), np.load(path) as file:
        arrays = dict(file)
        samples, genes = arrays["values"].shape
        for key, array in arrays.items():
            size = genes if key in ("genes", "descriptions") else samples
            if key in _ARRAYS and array.shape != (size,):
                raise InputError(f"{path}: '{key}' has shape {array.shape}, not ({size},).")
        return array_table(path.name, arrays | {"values": _dense(path, arrays["values"])})


def _h5ad(path: Path, _: Request) -> Table:
    try:
        import anndata
    except ImportError as error:
        raise InputError(f"{path}: to read it, install genesel with the extra [h5ad].") from error

    with reading(path, "AnnData"):
        file = anndata.read_h5ad(path)
    if file.X is None:
        raise InputError(f"{path}: it has no matrix X.")
    arrays = {"values": _dense(path, file.X), "genes": file.var_names, "samples": file.obs_names}
    for column in file.var.columns.intersection(["description", "gene_symbols", "symbol"])[:1]:
        arrays["descriptions"] = file.var[column]
    known = file.obs.astype(object).where(file.obs.notna(), None)
    sample_data = {str(key): list(map(spell, known[key])) for key in known}
    return replace(array_table(path.name, arrays), sample_data=sample_data)


def _dense(path: Path, matrix: Any) -> Any:
    check_size(path, *matrix.shape)
    return np.asarray(matrix.toarray() if hasattr(matrix, "toarray") else matrix, dtype=np.float64)


_ARRAYS = ("genes", "samples", "descriptions", "classes", "split", "groups")


def array_table(name: str, arrays: dict[str, Any]) -> Table:
    """From `values`, with samples in rows, and any of the other arrays of a Study."""
    values = np.ascontiguousarray(arrays["values"], dtype=np.float64)
    texts = {key: np.array(arrays[key], dtype=str) for key in _ARRAYS if key in arrays}
    genes = texts["genes"] if "genes" in texts else by_position("gene", values.shape[1])
    samples = texts["samples"] if "samples" in texts else by_position("sample", len(values))
    if np.isinf(values).any():
        sample, gene = np.argwhere(np.isinf(values))[0]
        raise InputError(f"{name}: sample '{samples[sample]}', gene '{genes[gene]}' is infinite.")
    known: SampleData = {k: texts[k].tolist() for k in ("classes", "split", "groups") if k in texts}
    described = {"description": texts["descriptions"]} if "descriptions" in texts else {}
    return Table(
        Study(name, values, genes, samples, gene_table=described),
        known,
        own_labels="classes" if "classes" in known else None,
        has_sample_names="samples" in texts,
    )


_READERS: dict[str, Callable[[Path, Request], Table]] = {
    ".arff": _arff,
    ".mat": _mat,
    ".npz": _npz,
    ".h5ad": _h5ad,
}
