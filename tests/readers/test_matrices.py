"""AnnData, 10x, NumPy and SciPy: the same values by every way, and never dense as a whole."""

import gzip
import pickle

import h5py
import numpy as np
import pandas as pd
import pytest
import scipy.io
from scipy import sparse

from genesel.core.errors import InputError
from genesel.core.matrix import dense
from genesel.datasets.load import load_dataset
from genesel.readers.matrices import stored
from tests.readers import example

anndata = pytest.importorskip("anndata")

COUNTS = np.random.default_rng(0).geometric(0.85, (30, 40)) - 1.0
COUNTS[:, 0] += 1
COUNTS[7, 30] = 70_000
TYPES = list("ab" * 15)
CELLS = [f"c{cell}" for cell in range(30)]
IDS = [f"ENSG9{gene:010}" for gene in range(40)]
SYMBOLS = [f"SYM{gene}" for gene in range(40)]


def cells(X=COUNTS, **more):
    obs, var = pd.DataFrame({"type": TYPES}, CELLS), pd.DataFrame({"feature_name": SYMBOLS}, IDS)
    return anndata.AnnData(X, obs, var, **more)


@pytest.fixture(params=["file", "object", "backed"])
def handed(request, tmp_path):
    def hand(data):
        if request.param == "object":
            return data
        data.write_h5ad(path := tmp_path / "a.h5ad")
        return path if request.param == "file" else anndata.read_h5ad(path, backed="r")

    return hand


@pytest.fixture
def large(monkeypatch):
    """Let the small table pass for one that is read in blocks."""
    for name, size in {"_HELD": 10, "_SPAN": 100, "_GAP": 15}.items():
        monkeypatch.setattr(stored, name, size)


def values_of(study):
    return dense(study.values[:])


@pytest.mark.parametrize("layout", [np.array, sparse.csr_matrix, sparse.csc_matrix])
def test_a_large_matrix_gives_any_rows_as_sparse(handed, large, layout):
    data = cells(layout(COUNTS.astype(np.float32)))
    data.obs.loc["c3", "type"] = None
    study = load_dataset(handed(data), "type", ignore=[IDS[5]])
    view, kept = pickle.loads(pickle.dumps(study.values)), np.delete(np.delete(COUNTS, 3, 0), 5, 1)
    assert not sparse.issparse(view) and view.shape == kept.shape
    for rows in [slice(None), slice(4, 9), slice(0), np.array([0, 2, 2, 3, 11, 12, 28])]:
        assert isinstance(view[rows], sparse.csr_array)
        np.testing.assert_array_equal(view[rows].toarray(), kept[rows])
    assert study.gene_table["symbol"].tolist() == SYMBOLS[:5] + SYMBOLS[6:]


def test_raw_counts_are_taken_from_the_layer_that_has_them(handed):
    logs = np.log1p(COUNTS)
    data = cells(logs, layers={"ambiguous": COUNTS // 2, "umi": sparse.csr_matrix(COUNTS)})
    data.raw = cells(logs)
    source = handed(data)
    study = load_dataset(source)
    np.testing.assert_array_equal(values_of(study), COUNTS)
    assert (
        study.counts and "from 'umi'; --layer can name 'X', 'ambiguous', '.raw'" in study.describe()
    )
    np.testing.assert_array_equal(load_dataset(source, layer="raw").values, logs)
    with pytest.raises(InputError, match=r"no layer 'umis'\. Did you mean 'umi'"):
        load_dataset(source, layer="umis")


@pytest.mark.parametrize("raw", [COUNTS, np.log1p(COUNTS)])
def test_raw_has_the_genes_that_a_centred_matrix_has_lost(handed, raw):
    data = cells(COUNTS - 0.5)[:, :10].copy()
    data.raw = cells(raw)
    study = load_dataset(handed(data))
    np.testing.assert_array_equal(study.values, raw)
    assert study.genes.tolist() == IDS


def test_every_type_of_cell_column_becomes_text(handed):
    data = cells()
    data.obs["depth"] = np.array([0.1, np.nan, 3] * 10, np.float32)
    data.obs["lane"] = pd.array([1, None, 2] * 10, "Int64")
    data.obs["dose"] = pd.Categorical([5, None, 10] * 10)
    data.obs["live"] = [True, False, True] * 10
    columns = load_dataset(handed(data), "type").sample_table
    assert {name: texts[:3].tolist() for name, texts in columns.items()} == {
        "depth": ["0.1", "", "3"],
        "lane": ["1", "", "2"],
        "dose": ["5", "", "10"],
        "live": ["True", "False", "True"],
    }


@pytest.mark.parametrize("layout", [np.array, sparse.csr_matrix])
def test_gaps_make_a_small_matrix_dense(handed, layout):
    obs, var = example.in_rows()[["diagnosis"]], example.in_columns()[[]]
    example.assert_same(load_dataset(handed(anndata.AnnData(layout(example.VALUES), obs, var))))


def test_cells_of_two_runs_may_share_a_barcode():
    data = cells()
    data.obs.index = ["AAACCTGA-1", "AAACCTGA-1", *CELLS[2:]]
    assert load_dataset(data).samples[:2].tolist() == ["AAACCTGA-1", "AAACCTGA-1#2"]


def test_an_h5ad_from_before_anndata_07(tmp_path):
    with h5py.File(tmp_path / "a.h5ad", "w") as file:
        file["X"], file["uns/type_categories"] = COUNTS, [b"a", b"b"]
        file["obs"] = np.rec.fromarrays([np.array(CELLS, "S"), [0, 1] * 15], names="index,type")
        file["var"] = np.rec.fromarrays([np.array(IDS, "S")], names="index")
    study = load_dataset(tmp_path / "a.h5ad")
    assert (study.classes.tolist(), study.genes.tolist()) == (TYPES, IDS)


@pytest.mark.parametrize(("part", "value"), [("indices", 40), ("indices", -1), ("indptr", 9999)])
def test_a_damaged_sparse_matrix_is_refused(tmp_path, part, value):
    cells(sparse.csr_matrix(COUNTS)).write_h5ad(tmp_path / "a.h5ad")
    with h5py.File(tmp_path / "a.h5ad", "r+") as file:
        file["X"][part][5] = value
    with pytest.raises(InputError, match="cannot be read"):
        load_dataset(tmp_path / "a.h5ad")


KINDS = ["Gene Expression"] * 38 + ["Antibody Capture"] * 2


def ten_x_folder(folder, prefix=""):
    with gzip.open(folder / f"{prefix}matrix.mtx.gz", "wb") as file:
        scipy.io.mmwrite(file, sparse.coo_array(COUNTS.T.astype(int)))
    features = pd.DataFrame([IDS, SYMBOLS, KINDS]).T
    features.to_csv(folder / f"{prefix}features.tsv.gz", sep="\t", header=False, index=False)
    (folder / f"{prefix}barcodes.tsv").write_text("\n".join(CELLS))
    return folder


def ten_x_h5(folder):
    matrix = sparse.csc_array(COUNTS.T.astype(int))
    with h5py.File(folder / "a.h5", "w") as file:
        for key in ("data", "indices", "indptr", "shape"):
            file[f"matrix/{key}"] = getattr(matrix, key)
        file["matrix/barcodes"] = np.array(CELLS, "S")
        for key, texts in {"id": IDS, "name": SYMBOLS, "feature_type": KINDS}.items():
            file[f"matrix/features/{key}"] = np.array(texts, "S")
    return folder / "a.h5"


@pytest.mark.parametrize("written", [ten_x_folder, ten_x_h5])
def test_10x(tmp_path, written):
    pd.DataFrame({"Barcode": CELLS, "Cluster": TYPES})[::-1].to_csv(tmp_path / "l.csv", index=False)
    study = load_dataset(written(tmp_path), tmp_path / "l.csv")
    np.testing.assert_array_equal(values_of(study), COUNTS[:, :38])
    assert study.counts and study.classes.tolist() == TYPES
    assert study.gene_table["symbol"].tolist() == SYMBOLS[:38]
    assert "2 features of another kind: 'Antibody Capture'" in study.describe()


def test_a_folder_of_several_10x_samples(tmp_path):
    with pytest.raises(InputError, match="a folder, but not one from 10x"):
        load_dataset(tmp_path)
    ten_x_folder(ten_x_folder(tmp_path, "GSM1_"), "GSM2_")
    with pytest.raises(InputError, match="name one of its matrices: 'GSM1_matrix"):
        load_dataset(tmp_path)
    study = load_dataset(tmp_path / "GSM2_matrix.mtx.gz", need_labels=False)
    assert study.samples.tolist() == CELLS


@pytest.mark.parametrize("layout", [sparse.csr_array, sparse.csc_matrix, sparse.coo_array])
def test_scipy(layout):
    study = load_dataset(layout(COUNTS), need_labels=False)
    assert isinstance(study.values, sparse.csr_array)
    np.testing.assert_array_equal(values_of(study), COUNTS)


@pytest.mark.parametrize("layout", [np.array, sparse.csr_array])
def test_shallow_cells_hold_counts(layout):
    shallow = np.random.default_rng(0).poisson(0.7, (30, 300))
    assert load_dataset(anndata.AnnData(layout(shallow)), need_labels=False).counts


def test_npz(tmp_path):
    names = {"genes": example.GENES, "samples": example.SAMPLES, "classes": example.CLASSES}
    np.savez(path := tmp_path / "a.npz", values=example.VALUES, **names)
    example.assert_same(load_dataset(path))
    sparse.save_npz(path, sparse.csc_array(COUNTS))
    np.testing.assert_array_equal(values_of(load_dataset(path, need_labels=False)), COUNTS)


def test_too_many_cells_are_refused():
    with pytest.raises(InputError, match="past the limit of 5,000,000"):
        load_dataset(sparse.coo_array((6_000_000, 20_000)), need_labels=False)
