"""AnnData's files. They are read with h5py, so that only what is needed leaves the disk."""

from pathlib import Path
from typing import Any

import h5py
import numpy as np

from genesel.readers.matrices.layers import MAIN, RAW, Frame, anndata_table
from genesel.readers.matrices.stored import Stored, in_hdf5
from genesel.readers.matrices.tables import Column, spelt
from genesel.readers.table import Request, Table


def read_h5ad(path: Path, file: h5py.File, request: Request) -> Table:
    def frame(key: str) -> Frame:
        return _frame(file[key if key in file else key.replace("/", ".")])

    return anndata_table(path, stored_layers(path, file), frame, request)


def stored_layers(path: Path, file: h5py.File) -> dict[str, Stored]:
    nodes = {MAIN: file.get("X"), **file.get("layers", {})}
    nodes[RAW] = file.get("raw/X", file.get("raw.X"))
    return {
        name: _stored(path, node)
        for name, node in nodes.items()
        if node is not None and node.attrs.get("encoding-type") != "null"
    }


def _stored(path: Path, node: Any) -> Stored:
    if isinstance(node, h5py.Dataset):
        return in_hdf5(path, node, "dense", node.shape)
    about = node.attrs
    layout = spelt([about.get("encoding-type", about.get("h5sparse_format"))])[0][:3]
    return in_hdf5(path, node, layout, about.get("shape", about.get("h5sparse_shape")))


def _frame(node: Any) -> Frame:
    """The index and the other columns."""
    if isinstance(node, h5py.Dataset):
        return _frame_of_records(node)
    index, *names = spelt([node.attrs["_index"], *node.attrs["column-order"]])
    rows = node[index]
    return (
        rows[:] if isinstance(rows, h5py.Dataset) else np.array(_column(rows).texts()),
        {name: _column(node[name]) for name in names},
    )


def _column(node: Any) -> Column:
    if isinstance(node, h5py.Dataset):
        levels = node.attrs.get("categories")  # as anndata 0.7 wrote them
        return Column(node.file[levels][:], node[:]) if levels else Column.of(node[:])
    if "categories" in node:
        return Column(np.array(_column(node["categories"]).texts(), object), node["codes"][:])
    column = Column.of(node["values"][:])
    return Column(column.levels, np.where(node["mask"][:], -1, column.codes))


def _frame_of_records(node: h5py.Dataset) -> Frame:
    """As anndata wrote them before version 0.7. Such files are still handed around."""
    records, columns = node[:], {}
    index, *names = records.dtype.names
    for name in names:
        levels = node.file.get(f"uns/{name}_categories")
        columns[name] = Column(levels[:], records[name]) if levels else Column.of(records[name])
    return records[index], columns
