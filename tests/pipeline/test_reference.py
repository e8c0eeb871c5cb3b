"""A panel with reference genes needs nothing else, in any unit and at any input amount."""

import numpy as np
import pandas as pd
import pytest

import genesel


@pytest.fixture(scope="module")
def assay():
    study = genesel.load_dataset("leukemia")
    table, train = pd.DataFrame(study.X, study.samples, study.genes), study.split == "train"
    found = genesel.select(table[train], labels=study.y[train], reference=3, genes=8)
    assert found.panel["role"].tolist() == ["marker"] * 8 + ["reference"] * 3
    whole = found.model.predict(table[~train])["predicted"]
    assert (whole == study.y[~train]).mean() > 0.85
    return found.model, table.loc[~train, found.panel["gene"]], whole


@pytest.mark.parametrize("unit", ["linear", "log2", "ct"])
def test_the_panel_and_references_alone_predict_the_same(assay, unit):
    model, table, whole = assay
    logs = np.log2(table) + np.random.default_rng(0).normal(0, 1.5, (len(table), 1))
    given = {"linear": 2**logs, "log2": logs, "ct": 35 - logs}[unit]
    assert model.predict(given, ct=unit == "ct")["predicted"].tolist() == whole.tolist()


def test_a_table_without_the_references_is_refused(assay):
    model, table, _ = assay
    with pytest.raises(genesel.InputError, match="reference genes"):
        model.predict(table.iloc[:, :8])


def test_references_are_stable_and_well_expressed():
    rng, y = np.random.default_rng(0), np.arange(40) % 2
    logs = rng.normal(8, 1, (40, 200)) + np.linspace(4, -4, 200)
    logs[:, [1, 2, 198]] = rng.normal([12, 12, 4], 0.05, (40, 3))
    logs[:, 50] += 4 * y
    selector = genesel.GeneSelector(1, reference=2).fit(logs + rng.normal(0, 2, (40, 1)), y)
    assert selector.genes_ == ["gene_51"] and selector.model_.chain.references.tolist() == [1, 2]


def test_the_input_amount_of_a_ct_table_is_no_signal():
    rng, y = np.random.default_rng(0), np.array(["a", "b"] * 30)
    cycles = pd.DataFrame(rng.normal(25, 1, (60, 40)) + 3 * (y == "b")[:, None]).add_prefix("g")
    assert genesel.select(cycles, labels=y, ct=True).summary["accuracy"][0] < 65
