"""NumPy archives: `values` or the parts of a sparse matrix, beside arrays that describe them."""

import math
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy

from genesel.core.errors import InputError
from genesel.core.wording import listing
from genesel.readers.files import MOST_BYTES, check_size, reading
from genesel.readers.matrices.stored import Stored, check_shape, in_memory
from genesel.readers.matrices.tables import Column, spelt, table_of
from genesel.readers.table import Request, Table

_PARTS = ("data", "indices", "indptr")


def read_npz(path: Path, request: Request) -> Table:
    with reading(path, "a NumPy archive"), np.load(path) as file:
        _check_sizes(path, file.zip)
        arrays = dict(file)
        stored = _stored(path, arrays)
        genes, samples = arrays.pop("genes", None), arrays.pop("samples", None)
        described = {}
        if "descriptions" in arrays:
            described["description"] = Column.of(
                arrays.pop("descriptions").reshape(stored.shape[1])
            )
        columns = {
            name: Column.of(array.ravel())
            for name, array in arrays.items()
            if array.shape == stored.shape[:1] or name in ("classes", "split", "groups")
        }
        table = table_of(stored, request, genes, samples, described, columns)
    return replace(table, own_labels="classes" if "classes" in columns else None)


def _check_sizes(path: Path, archive: Any) -> None:
    """From the headers, since a small archive can unpack to gigabytes."""
    total = 0
    for name in archive.namelist():
        with archive.open(name) as member:
            old = npy.read_magic(member) == (1, 0)
            read_header = npy.read_array_header_1_0 if old else npy.read_array_header_2_0
            shape, _, dtype = read_header(member)
        if len(shape) == 2:
            check_size(path, *shape)
        total += math.prod(shape) * dtype.itemsize
    if total > MOST_BYTES:
        raise InputError(
            f"{path}: it unpacks to more than {MOST_BYTES / 1e9:g} GB. Save a sparse matrix as"
            " .h5ad, which is read in blocks."
        )


def _stored(path: Path, arrays: dict[str, Any]) -> Stored:
    if "values" in arrays and arrays["values"].ndim == 2:
        return in_memory(path, arrays.pop("values"))
    layout: Any = spelt([arrays.pop("format", np.array("csr")).item()])[0]  # as SciPy saves it
    if not {*_PARTS, "shape"} <= set(arrays) or layout not in ("csr", "csc"):
        raise InputError(
            f"{path}: expected a matrix 'values' with the samples in rows, or the parts of a sparse"
            f" one (CSR or CSC), but found {listing(arrays, 12)}."
        )
    n_samples, n_genes = arrays.pop("shape").tolist()
    check_shape(path, n_samples, n_genes)
    parts = {key: arrays.pop(key) for key in _PARTS}
    return Stored(path, layout, (n_samples, n_genes), partial(nullcontext, parts))
