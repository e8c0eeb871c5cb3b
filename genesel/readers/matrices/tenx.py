"""What 10x Genomics' programs write: a folder of three files, or one HDF5 file."""

import csv
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from genesel.core.errors import InputError
from genesel.core.wording import listing
from genesel.readers.files import MOST_VALUES, read_text, reading
from genesel.readers.matrices.stored import Stored, check_shape, in_hdf5, in_memory
from genesel.readers.matrices.tables import Column, table_of
from genesel.readers.table import Request, Table


def read_10x_h5(path: Path, file: Any, request: Request) -> Table:
    """Before Cell Ranger 3, the group was named after the genome, and had no `features`."""
    groups = [name for name in file if f"{name}/barcodes" in file and f"{name}/indptr" in file]
    if len(groups) != 1:
        raise InputError(
            f"{path}: neither AnnData nor one matrix from 10x. It holds {listing(file)}. Save the"
            " study as .h5ad, or as a table."
        )
    group = file[groups[0]]
    stored = in_hdf5(path, group, "csr", group["shape"][:][::-1])
    check_shape(path, *stored.shape)
    keys = ["features/id", "features/name", "features/feature_type", "genes", "gene_names"]
    features = [group[key][:] for key in keys if key in group]
    return _table(stored, request, features, group["barcodes"][:])


def read_10x_folder(path: Path, request: Request) -> Table:
    """The folder, or its matrix: GEO puts many in one folder, with a prefix for each sample."""
    from scipy.io import mminfo, mmread

    matrix = path if path.is_file() else _matrix_in(path)
    prefix = matrix.name.rpartition("matrix.mtx")[0]
    features = _rows_of(matrix, f"{prefix}features.tsv", f"{prefix}genes.tsv")
    barcodes = [row[0] for row in _rows_of(matrix, f"{prefix}barcodes.tsv")]
    with reading(matrix, "Matrix Market"):
        n_genes, n_cells, entries, *_ = mminfo(matrix)
        if (n_genes, n_cells) not in (sizes := (len(features), len(barcodes)), sizes[::-1]):
            raise InputError(
                f"{matrix}: it is {n_genes:,} x {n_cells:,}, but the files beside it name"
                f" {len(features):,} genes and {len(barcodes):,} cells."
            )
        check_shape(matrix, *sizes[::-1])
        if entries > MOST_VALUES:
            raise InputError(
                f"{matrix}: more than {MOST_VALUES:,} values as text. Give the .h5 file or an .h5ad"
                " file, which are read in blocks."
            )
        values = mmread(matrix)
    stored = in_memory(path, values.T if (n_genes, n_cells) == sizes else values)
    return _table(stored, request, list(zip(*features, strict=False)), barcodes)


def _matrix_in(folder: Path) -> Path:
    found = [file for end in (".mtx", ".mtx.gz") for file in sorted(folder.glob(f"*{end}"))]
    if len({file.name.removesuffix(".gz") for file in found}) == 1:
        return found[0]
    within = [str(file.relative_to(folder)) for file in sorted(folder.glob("*/*matrix.mtx*"))]
    if names := [file.name for file in found] or within:
        raise InputError(f"{folder}: name one of its matrices: {listing(names)}.")
    raise InputError(f"{folder}: a folder, but not one from 10x with a matrix.mtx. Name a file.")


def _rows_of(matrix: Path, *names: str) -> list[list[str]]:
    for path in (matrix.with_name(name + end) for name in names for end in (".gz", "")):
        if path.is_file():
            return list(filter(None, csv.reader(read_text(path).split("\n"), delimiter="\t")))
    raise InputError(f"{matrix}: there is no {' or '.join(names)} beside it.")


def _table(stored: Stored, request: Request, features: list[Any], barcodes: Any) -> Table:
    columns = dict(zip(["symbol", "feature_type"], map(Column.of, features[1:]), strict=False))
    table = table_of(stored, request, features[0], barcodes, columns)
    some = stored.probe()[0]  # other programs write normalised values in this form
    counts = np.array_equal(some, abs(some.round()))
    return replace(table, data=replace(table.data, scale="counts" if counts else None))
