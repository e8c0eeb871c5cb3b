import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import genesel
from genesel.core.errors import InputError
from tests.cells.atlas import atlas


def annotated(seed, **shape):
    X, y = atlas(seed, **shape)
    cells = anndata.AnnData(sparse.csr_matrix(X, dtype=np.float32))
    cells.var_names = [f"g{gene}" for gene in range(X.shape[1])]
    cells.obs["type"] = pd.Categorical([f"t{kind}" for kind in y])
    cells.obs["donor"] = pd.Categorical([f"d{row % 3}" for row in range(len(y))])
    return cells


@pytest.fixture(scope="module")
def selection(tmp_path_factory):
    out = tmp_path_factory.mktemp("cells")
    (out / "base.csv").write_text("Ensembl,Gene\nx,g50\ny,g51\nz,ABSENT\n")
    (out / "unwanted.txt").write_text("# too bright\ng1\nABSENT\n")
    lists = {"force": out / "base.csv", "exclude": out / "unwanted.txt"}
    found = genesel.select(annotated(0), labels="type", genes=20, out=out / "run", jobs=1, **lists)
    return found, (out / "run/report.html").read_text("utf-8")


def test_files_extend_a_base_panel(selection):
    genes = selection[0].model.genes
    assert genes[:2] == ["g50", "g51"] and "g1" not in genes and len(genes) == 20


def test_donors_are_held_out_whole(selection):
    predictions = selection[0].predictions
    assert predictions.groupby("fold")["cohort"].nunique().tolist() == [1, 1, 1]


def test_the_report_names_markers_and_small_types(selection):
    found, page = selection
    markers = found.markers.set_index("type")
    assert markers["gene"].to_dict() == {"t0": "g0", "t2": "g2", "t3": "g3"}
    assert (markers["percent_in_type"] > 80).all() and (markers["percent_in_others"] < 35).all()
    assert "t1" in found.confused_pairs.iloc[0].tolist()
    assert "Dot plot" in page and "t3" in page.partition("Types too small")[2][:900]


def test_the_panels_counts_predict_as_the_whole_atlas_does(selection):
    model, cells = selection[0].model, annotated(1)
    whole, assay = model.predict(cells), model.predict(cells[:, model.genes].to_df())
    pd.testing.assert_frame_equal(whole, assay)
    assert (whole["predicted"] == cells.obs["type"].to_numpy()).mean() > 0.8
    logs = model.predict(np.log1p(cells.to_df()))
    assert (logs["predicted"] == "").all()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("thinning", [0, 0.7])
def test_no_signal_gives_chance_at_any_depths(seed, thinning, tmp_path):
    X, y = atlas(seed, [200, 200], fold=1)
    X = np.random.default_rng(seed).binomial(X.astype(int), 1 - thinning * y[:, None])
    np.savez(tmp_path / "cells.npz", values=X, classes=y.astype(str))
    tables = genesel.run({"dataset": str(tmp_path / "cells.npz"), "n_genes": 30}, jobs=1)
    assert tables.summary["balanced_accuracy"][0] < 58


def test_a_list_without_any_gene_is_refused(tmp_path):
    (tmp_path / "mouse.txt").write_text("none\nof these\n")
    with pytest.raises(InputError, match="names no gene"):
        genesel.GeneSelector(4, force=tmp_path / "mouse.txt").fit(*atlas(0))
