import h5py
import numpy as np
import pytest
from scipy.io import savemat
from scipy.sparse import csc_array

from genesel.core.errors import InputError
from genesel.datasets.load import load_dataset
from tests.readers.example import CLASSES, GENES, SAMPLES, VALUES, assert_same

CODES = np.array([0, 0, 1, 0, 1, 1])


def save_73(path, variables):
    """As MATLAB lays out version 7.3: HDF5 behind a header, with the axes in reverse."""

    def put(group, name, value):
        if isinstance(value, dict):
            for field, part in value.items():
                put(group.require_group(name), field, part)
        elif isinstance(value, csc_array):
            parts = group.create_group(name)
            parts.update(data=value.data, ir=value.indices, jc=value.indptr)
            parts.attrs["MATLAB_sparse"] = value.shape[0]
        else:
            array, kind = np.asarray(value), "double"
            if array.dtype.kind == "U":
                rows = np.strings.ljust(array, np.strings.str_len(array).max()).ravel()
                array, kind = np.array([list(map(ord, row)) for row in rows], "u2"), "char"
            elif array.dtype.kind == "O":
                refs = group.file.require_group("#refs#")
                cells = [put(refs, str(len(refs)), cell).ref for cell in array]
                array, kind = np.array(cells, h5py.ref_dtype), "cell"
            group[name] = np.atleast_2d(array).T
            group[name].attrs["MATLAB_class"] = np.bytes_(kind)
        return group[name]

    with h5py.File(path, "w", userblock_size=512) as file:
        for name, value in variables.items():
            put(file, name, value)
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")


@pytest.fixture(params=[savemat, save_73])
def load(request, tmp_path):
    def load(variables, **options):
        request.param(tmp_path / "a.mat", variables)
        return load_dataset(tmp_path / "a.mat", **options)

    return load


@pytest.mark.parametrize(
    "variables",
    [
        {"data": np.column_stack([CODES, VALUES])},
        {"X": VALUES, "Y": CODES},
        {"X": csc_array(VALUES), "Y": CODES},
        {"X": VALUES.T, "Y": CODES.astype(str).astype(object)},
        {"study": {"X": VALUES, "sex": [0, 1, 0, 1, 0, 1], "labels": CODES, "year": 2001}},
    ],
)
def test_a_matrix_and_its_classes(load, variables):
    data = load(variables)
    np.testing.assert_array_equal(data.values, VALUES)
    assert data.classes.tolist() == list("001011")


@pytest.mark.parametrize("text", [str, object])
@pytest.mark.parametrize("values", [VALUES, VALUES.T])
def test_vectors_of_text_name_classes_genes_and_samples(load, values, text):
    names = {"kind": CLASSES, "probes": GENES, "ids": SAMPLES}
    assert_same(load({"X": values} | {key: np.array(names[key], text) for key in names}))


def test_a_first_gene_with_whole_values_is_no_class(load):
    data = load({"X": np.column_stack([[7, 7, 9, 7, 9, 12], VALUES])}, need_labels=False)
    assert data.values.shape == (6, 9)


def test_what_is_open_is_refused(load):
    with pytest.raises(InputError, match="--layer: 'A', 'B'"):
        load({"A": VALUES, "B": -VALUES, "Y": CODES})
    chosen = load({"A": VALUES, "B": -VALUES, "Y": CODES}, layer="B")
    np.testing.assert_array_equal(chosen.values, -VALUES)
    with pytest.raises(InputError, match="'Y' does not fit"):
        load({"X": VALUES, "Y": CODES[:5]})
    with pytest.raises(InputError, match="--samples-in"):
        load({"X": VALUES, "u": CODES, "v": np.arange(8) % 2})
