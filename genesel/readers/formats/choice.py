"""Which reader a file needs."""

import re
from collections.abc import Callable
from pathlib import Path

from genesel.core.errors import InputError
from genesel.readers.files import read_text, reading, suffix
from genesel.readers.formats import geo
from genesel.readers.formats.arff import read_arff
from genesel.readers.formats.genepattern import read_gct, read_res
from genesel.readers.formats.instruments import read_export
from genesel.readers.grids.delimited import grid_of_text
from genesel.readers.grids.workbooks import is_workbook, read_sheet
from genesel.readers.layout.found import tabulate
from genesel.readers.matrices.npz import read_npz
from genesel.readers.matrices.tenx import read_10x_folder, read_10x_h5
from genesel.readers.table import Request, Table

_WITHOUT_LAYERS = (".npz", ".h5", ".mtx", ".gct", ".res", ".soft")
_TO_TABLE = "Make a table of genes by samples from all such files"
_NOT_READ = {
    (".rds", ".rda", ".rdata", ".h5seurat"): "an R object. Save it with write.csv, or as .h5ad",
    (".loom", ".h5mu", ".zarr"): "not read in this form. Save it as .h5ad",
    (".parquet", ".feather", ".pkl", ".npy", ".json"): "not read in this form. Save it as CSV",
    (".gctx",): "a binary GCT file. Save it as text with cmapPy's gctx2gct",
    (".cel", ".idat", ".gpr"): f"the raw scan of one array. {_TO_TABLE}, as with RMA or limma",
    (".rcc",): f"one NanoString lane. {_TO_TABLE}, with nSolver or the RCC collector",
    (".eds", ".rdml"): "a qPCR machine's own file. Export its results as a table",
    (".bam", ".cram", ".fastq", ".fq"): "reads. Count them by gene, as with salmon or STAR",
    (".zip", ".tar", ".tgz"): "an archive. Unpack it, and name a table or a 10x folder in it",
    (".bz2", ".xz", ".zst", ".7z", ".rar"): "packed in a form that is not read. Unpack it",
    (".cls",): "labels without values. Give it to --labels, with a GCT or RES file as the data",
}


def read_table(path: Path, request: Request) -> Table:
    kind = suffix(path)
    for kinds, cause in _NOT_READ.items():
        if kind in kinds:
            raise InputError(f"{path}: {cause}.")
    if request.sheet is not None and not is_workbook(path):
        raise InputError(f"{path}: not a workbook, so it has no sheet '{request.sheet}'.")
    if request.layer is not None and (path.is_dir() or kind in _WITHOUT_LAYERS):
        raise InputError(f"{path}: it has one kind of values, and no layer '{request.layer}'.")
    if path.is_dir():
        return read_10x_folder(path, request)
    if kind in _MATRIX_READERS:
        return _MATRIX_READERS[kind](path, request)
    if is_workbook(path):
        sheet = read_sheet(path, request.sheet)
        if re.match(geo.SERIES_MATRIX, sheet.text(1)):
            return geo.read_series_matrix(path, sheet.text(), request)
        grid = sheet.grid()
        del sheet  # larger than the table
    else:
        text = read_text(path)
        if re.match(r"(?i)\s*<(\?xml|!doctype|html|table)", text):
            raise InputError(f"{path}: HTML or XML. Open it in a spreadsheet, and save it as CSV.")
        for start, reader in _TEXT_READERS.items():
            if re.match(start, text):
                return reader(path, text, request)
        if kind == ".arff":
            return read_arff(path, text, request)
        grid = grid_of_text(path, text)
        del text  # as large as the table
    return read_export(grid, request) or tabulate(grid, request)


def _mat(path: Path, request: Request) -> Table:
    from genesel.readers.matrices.matlab import read_mat

    return read_mat(path, request)


def _hdf5(path: Path, request: Request) -> Table:
    import h5py

    from genesel.readers.matrices.h5ad import read_h5ad

    with reading(path, "AnnData or 10x's HDF5"), h5py.File(path) as file:
        return (read_h5ad if "obs" in file else read_10x_h5)(path, file, request)


_MATRIX_READERS: dict[str, Callable[[Path, Request], Table]] = {
    ".mat": _mat,
    ".npz": read_npz,
    ".h5ad": _hdf5,
    ".h5": _hdf5,
    ".mtx": read_10x_folder,
}
# By how the text starts.
_TEXT_READERS: dict[str, Callable[[Path, str, Request], Table]] = {
    r'"?#1\.[23]\b': read_gct,
    r'"?Description"?[\t,;]"?Accession.*\n.*\n"?\d+[\s,;"]*\n': read_res,
    geo.SERIES_MATRIX: geo.read_series_matrix,
    r"\^(DATABASE|DATASET|SERIES|PLATFORM|Annotation)\b": geo.read_soft,
}
