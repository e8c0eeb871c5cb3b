"""AnnData objects and SciPy's sparse matrices, as Python code hands them over."""

from pathlib import Path
from typing import Any

from genesel.readers.matrices.layers import MAIN, RAW, Frame, anndata_table
from genesel.readers.matrices.stored import Stored, in_memory
from genesel.readers.matrices.tables import Column, table_of
from genesel.readers.table import Request, Table

_ANNDATA = Path("AnnData")


def is_sparse_or_anndata(source: Any) -> bool:
    return hasattr(type(source), "tocsr") or hasattr(type(source), "obs_names")


def memory_table(source: Any, request: Request) -> Table:
    if hasattr(source, "tocsr"):
        return table_of(in_memory(Path("matrix"), source), request)

    def frame(key: str) -> Frame:
        columns = source.raw.var if key == "raw/var" else getattr(source, key)
        return columns.index, _columns(columns)

    return anndata_table(_ANNDATA, _layers(source), frame, request)


def _layers(data: Any) -> dict[str, Stored]:
    if data.isbacked and not data.is_view:
        import h5py

        from genesel.readers.matrices.h5ad import stored_layers

        with h5py.File(data.filename) as file:
            return stored_layers(Path(data.filename), file)
    data = data.to_memory() if data.isbacked else data
    matrices = {MAIN: data.X, **data.layers, RAW: None if data.raw is None else data.raw.X}
    return {name: in_memory(_ANNDATA, X) for name, X in matrices.items() if X is not None}


def _columns(frame: Any) -> dict[str, Column]:
    factors = {str(name): column.factorize() for name, column in frame.items()}
    return {name: Column(levels.to_numpy(), codes) for name, (codes, levels) in factors.items()}
