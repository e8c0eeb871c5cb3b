"""MATLAB files: a matrix, and vectors that describe its samples or its genes."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy.io import loadmat, whosmat
from scipy.io.matlab import matfile_version
from scipy.sparse import csc_array, issparse

from genesel.core.errors import InputError
from genesel.core.wording import listing
from genesel.readers.files import check_size, reading
from genesel.readers.matrices.stored import in_memory
from genesel.readers.matrices.tables import Column, spelt, table_of
from genesel.readers.table import Request, Table

_USUAL_LABELS = ("y", "gnd", "lab", "label", "labels", "class", "classes")
Vectors = dict[str, np.ndarray]


def read_mat(path: Path, request: Request) -> Table:
    with reading(path, "a MATLAB file"):
        variables = dict(_flattened(_variables(path)))
    values = _matrix(path, variables, request.layer)
    vectors = {name: _plain(vector) for name, vector in variables.items() if vector.ndim == 1}
    if _samples_in_columns(path, values.shape, vectors, request):
        values = values.T
    n_samples, n_genes = values.shape
    of_samples = {name: v for name, v in vectors.items() if len(v) == n_samples}
    of_genes = [v for v in vectors.values() if len(v) == n_genes and _are_names(v)]
    if not of_samples and (unfit := [n for n, v in vectors.items() if _are_classes(v)]):
        size = f"{n_samples:,} x {n_genes:,}"
        raise InputError(f"{path}: the length of {listing(unfit)} does not fit the {size} matrix.")
    notes = []
    if not of_samples and not issparse(values) and _are_class_numbers(first := values[:, 0]):
        of_samples, values = {"classes": first}, values[:, 1:]
        of_genes = [v for v in vectors.values() if len(v) == n_genes - 1 and _are_names(v)]
        notes.append("The matrix's first column holds the classes.")
    samples = next(filter(_are_names, of_samples.values()), None)
    if n_samples == n_genes:  # names could be of either, so they name neither
        samples, of_genes = None, []
    columns = {name: Column.of(v) for name, v in of_samples.items() if v is not samples}
    described = {"description": Column.of(of_genes[1])} if len(of_genes) > 1 else {}
    genes = of_genes[0] if of_genes else None
    table = table_of(in_memory(path, values), request, genes, samples, described, columns)
    own = _labels_among({name: of_samples[name] for name in columns})
    return replace(
        table, data=table.data.noted(*notes), own_labels=own[0] if len(own) == 1 else None
    )


def _variables(path: Path) -> Mapping[str, Any]:
    if matfile_version(path)[0] == 2:  # version 7.3
        import h5py

        if not h5py.is_hdf5(path):
            raise InputError(f"{path}: a header of version 7.3, but no data. It may be cut off.")
        with h5py.File(path) as file:
            return _from_hdf5(path, file)
    for _, shape, kind in whosmat(path):
        if kind != "sparse":
            check_size(path, shape[0], int(np.prod(shape[1:])))
    return loadmat(path, simplify_cells=True)


def _from_hdf5(path: Path, node: Any) -> Any:
    """As `loadmat` would give it. HDF5 has MATLAB's axes in reverse."""
    if "MATLAB_sparse" in node.attrs:
        shape = int(node.attrs["MATLAB_sparse"]), len(node["jc"]) - 1
        return csc_array((node["data"][:], node["ir"][:], node["jc"][:]), shape)
    if isinstance(node, Mapping):
        return {name: _from_hdf5(path, node[name]) for name in node if not name.startswith("#")}
    if node.attrs.get("MATLAB_empty") or node.attrs.get("MATLAB_object_decode"):
        return ""  # MATLAB keeps what its tables and strings hold in a private form
    check_size(path, node.size // len(node), len(node))
    array, kind = node[:].T, spelt([node.attrs.get("MATLAB_class")])[0]
    if kind == "char":
        return np.squeeze([row.astype("<u2").tobytes().decode("utf-16-le") for row in array])
    if kind == "cell":
        return np.fromiter((_from_hdf5(path, node.file[cell]) for cell in array.flat), object)
    return array.squeeze()


def _flattened(struct: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """The matrices and vectors, with those of structs under their fields' names."""
    for name, value in struct.items():
        if isinstance(value, Mapping):
            yield from ((f"{name}.{field}", array) for field, array in _flattened(value))
        elif getattr(value, "ndim", 0) and value.size > 1 and value.dtype.names is None:
            is_vector = issparse(value) and min(value.shape) == 1
            yield name, value.toarray().ravel() if is_vector else value


def _matrix(path: Path, variables: Mapping[str, Any], asked: str | None) -> Any:
    names = [name for name, v in variables.items() if v.ndim == 2 and v.dtype.kind in "fiub"]
    if asked in names or (asked is None and len(names) == 1):
        return variables[asked or names[0]]
    if names:
        raise InputError(f"{path}: name the matrix of values with --layer: {listing(names, 20)}.")
    raise InputError(
        f"{path}: it holds no matrix of numbers. MATLAB's tables and objects cannot be read outside"
        " it: save the values as a plain matrix, or with writetable."
    )


def _plain(vector: np.ndarray) -> np.ndarray:
    """Cells as text, and a char array's rows without their padding."""
    if vector.dtype.kind not in "OU":
        return vector
    cells = [np.asarray(cell).item() if np.size(cell) == 1 else "" for cell in vector]
    return np.strings.strip(np.array(spelt(np.fromiter(cells, object)), dtype=str))


def _are_classes(vector: np.ndarray) -> bool:
    return 1 < len(np.unique(vector)) <= max(len(vector) / 2, min(len(vector) - 1, 5))


def _are_class_numbers(column: np.ndarray) -> bool:
    """As in the GEMS collection: 0, 1, 2 and so on, or from 1, or -1 and 1."""
    codes = np.unique(column).tolist()
    counted = [list(range(first, first + len(codes))) for first in (0, 1)]
    return _are_classes(column) and codes in (*counted, [-1, 1])


def _are_names(vector: np.ndarray) -> bool:
    return vector.dtype.kind == "U" and not _are_classes(vector) and len(set(vector)) > 1


def _labels_among(vectors: Vectors) -> list[str]:
    usual = [name for name in vectors if name.rpartition(".")[2].lower() in _USUAL_LABELS]
    return usual or [name for name, vector in vectors.items() if _are_classes(vector)]


def _samples_in_columns(
    path: Path, shape: tuple[int, int], vectors: Vectors, request: Request
) -> bool:
    if request.samples_in:
        return request.samples_in == "columns"
    named = [name for name in vectors if name in request.columns]
    fitting = {name: vector for name, vector in vectors.items() if len(vector) in shape}
    sizes = {len(vectors[name]) for name in named or _labels_among(fitting)}
    for vector in fitting.values() if not sizes else ():
        if not request.listed_samples.isdisjoint(vector.tolist()):
            sizes.add(len(vector))
        elif not request.expected_genes.isdisjoint(vector.tolist()):
            sizes.add(sum(shape) - len(vector))
    if len(sizes) > 1:
        raise InputError(
            f"{path}: the vectors {listing(fitting)} leave open whether the samples are in rows or"
            " in columns. Say it with --samples-in."
        )
    return shape[0] != shape[1] == max(sizes, default=request.label_count)
