"""A new table on any scale gets its right classes, or flags."""

from io import StringIO

import numpy as np
import pandas as pd
import pytest

from genesel import GeneSelector, load_dataset
from tests.made_up import planted, saved

seeds = pytest.mark.parametrize("seed", range(3))


def standardised(X):
    return (X - X.mean(axis=0)) / X.std(axis=0)


def source(seed, is_counts=False):
    """A maker of tables in which six genes are raised in class 1."""
    rng = np.random.default_rng(seed)
    levels = rng.uniform(5, 11, 400)

    def table(y):
        logs = levels + 0.5 * rng.normal(size=(len(y), 400)) + 2 * np.outer(y, np.arange(400) < 6)
        return rng.poisson(2**logs * rng.uniform(0.5, 2, (len(y), 1))) * 1.0 if is_counts else logs

    return table


def trained(table, n_genes=None):
    y = np.arange(80) % 2
    return GeneSelector(n_genes=n_genes).fit(table(y), y).model_


def outcomes(model, X, y, mode="auto"):
    """The shares that are right, and that are wrong without a flag."""
    answers = model.predict(X, None, mode)
    answered = answers.flags == ""
    return np.mean(answered & (answers.predicted == y)), np.mean(
        answered & (answers.predicted != y)
    )


@seeds
@pytest.mark.parametrize("n_genes", [1, 4])
@pytest.mark.parametrize("is_counts", [False, True])
def test_another_scale_is_brought_back(seed, n_genes, is_counts):
    table, y = source(seed, is_counts), np.arange(60) % 2
    model, X = trained(table, n_genes), table(y)
    logs = np.log2(X + 1) if is_counts else X
    for other in (logs + 1.5, 10 * 2**logs, standardised(logs.T).T):
        assert outcomes(model, other, y)[0] > 0.85
        assert outcomes(model, other, y, "alone")[0] > 0.85
        assert outcomes(model, other[y == 1], 1)[0] > 0.85
    assert "another scale" in model.predict(logs + 1.5).notes[0]
    assert outcomes(model, standardised(logs), y)[0] > 0.85
    assert outcomes(model, standardised(logs), y, "alone")[1] < 0.05
    assert outcomes(model, standardised(logs[y == 1]), 1)[1] < 0.05


@seeds
@pytest.mark.parametrize("is_counts", [False, True])
def test_the_training_source_is_answered_as_it_is_even_if_of_one_class(seed, is_counts):
    table = source(seed, is_counts)
    model = trained(table)
    for y in (np.zeros(100), np.ones(100), np.arange(100) % 2):
        X = table(y)
        placed = model.placed(X)
        assert np.mean(placed.flags != "") <= 0.02 and not placed.notes
        np.testing.assert_array_equal(placed.values, model.chain(X))


@seeds
def test_another_platform_is_taken_together_and_its_lone_samples_are_flagged(seed):
    table, y = source(seed), (np.arange(60) < 9).astype(int)
    model, X = trained(table, 4), table(y) + np.random.default_rng(9).normal(size=400)
    assert outcomes(model, X, y)[0] > 0.9 and "together" in model.predict(X).notes[0]
    assert outcomes(model, X[:3], y[:3]) == (0, 0)


@seeds
def test_a_table_of_the_panel_alone_is_answered_and_checked(seed):
    table, y = source(seed), np.arange(60) % 2
    model = trained(table, 4)
    X = np.where(np.isin(np.arange(400), model.panel), table(y), np.nan)
    np.testing.assert_array_equal(model.placed(X).values, model.chain(X))
    assert outcomes(model, X, y)[0] > 0.95 and outcomes(model, X + 1.5, y)[1] < 0.05
    assert outcomes(model, 2**X, y, "alone") == (0, 0)


@seeds
def test_counts_do_not_need_every_gene_outside_the_panel(seed):
    table, y = source(seed, is_counts=True), np.arange(60) % 2
    model, X = trained(table, 4), table(y)
    X[:, 200:] = np.nan
    assert outcomes(model, X, y)[0] > 0.95


@pytest.mark.parametrize("seed", range(2))
def test_other_tissues_are_flagged(reference, seed):
    with np.load(reference / "data/outside/rnaseqdb.npz") as file:
        X, tissues = file["values"][:, seed::3] / 100, file["classes"]
    known = [
        "normal_liver",
        "normal_kidney",
        *(f"tumor_{t}" for t in ("CHOL", "KICH", "READ", "UCS")),
    ]
    rows = np.random.default_rng(seed).permutation(np.flatnonzero(np.isin(tissues, known)))
    model = GeneSelector().fit(X[rows[:300]], tissues[rows[:300]]).model_
    others = np.isin(tissues, ["normal_lung", "normal_breast", "normal_thyroid"])
    assert np.mean(model.predict(X[others]).flags != "") >= 0.9
    assert np.mean(model.predict(X[rows[300:]]).flags != "") <= 0.02


def test_an_absent_gene_gets_its_stand_in_and_too_many_are_refused(cli):
    table = planted(n=90, n_classes=3, shift=5)
    table["twin"] = table["g0"] + np.random.default_rng(0).normal(0, 0.5, 90)
    forced = ["--force", "g0", "--force", "g1", "--genes", 2, "--set", "estimator=none"]
    cli("select", saved(table, "t.csv"), *forced, "--out", "o")
    result = cli("predict", "o", saved(table.drop(columns="g0"), "without.csv"))
    assert "twin for g0" in result.stderr and "lead over chance" in result.stderr
    assert np.mean(pd.read_csv(StringIO(result.stdout))["predicted"] == table["class"]) > 0.9
    too_few = saved(table.drop(columns=["g0", "twin"]), "few.csv")
    assert "Too little is left" in cli("predict", "o", too_few, code=2).stderr


def test_a_target_limits_the_genes(tmp_path):
    table = planted()
    target = table.drop(columns=["class", "g0", "g7"]).assign(g8=np.nan, other=1.5)
    study = load_dataset(saved(table, tmp_path / "t.csv"), target=saved(target, tmp_path / "p.csv"))
    assert set(table.columns[2:]) - set(study.genes) == {"g0", "g7", "g8"}
    np.testing.assert_array_equal(study.values, table[study.genes])
    with pytest.raises(ValueError, match="shares 0 genes"):
        load_dataset(table, target=table.set_index("sample").iloc[:, 1:].add_prefix("x"))


def test_lone_z_scores_of_a_real_study_are_flagged():
    study = load_dataset("srbct")
    model = GeneSelector(5).fit(study.X[::2], study.y[::2]).model_
    new = study.X[1::2]
    flags = model.predict((new - new.mean(axis=0)) / new.std(axis=0), None, "alone").flags
    assert np.mean(flags != "") > 0.9
    assert np.mean(model.predict(new / 100 + 3, None, "alone").flags != "") < 0.1


@pytest.mark.parametrize("n_classes", [5, 30])
def test_a_source_of_tiny_classes_is_answered_in_full(n_classes):
    rng, y = np.random.default_rng(0), np.arange(14 * n_classes) % n_classes
    X, n = rng.normal(size=(len(y), 2000)) + 6 * np.eye(n_classes, 2000)[y], 4 * n_classes
    model = GeneSelector(n_classes).fit(X[:n], y[:n]).model_
    assert np.mean(model.predict(X[n:]).flags != "") <= 0.02


@seeds
@pytest.mark.parametrize("is_counts", [False, True])
@pytest.mark.parametrize("n_working", [0, 1])
def test_a_gene_that_failed_in_training_flags_no_new_sample(seed, is_counts, n_working):
    table, y = source(seed, is_counts), np.arange(80) % 2
    X, new = table(y)[:, :120], table(y)[:, :120]
    X[n_working:, 21] = 0
    model = GeneSelector(4).fit(X, y).model_
    assert outcomes(model, new, y)[0] > 0.95 and outcomes(model, new, y, "alone")[0] > 0.95


@seeds
@pytest.mark.parametrize("n_genes", [4, 10])
def test_an_assay_of_the_training_source_is_answered_together(seed, n_genes):
    table, y = source(seed), np.arange(300) % 2
    model, new = GeneSelector(n_genes, reference=2).fit(table(y[:80]), y[:80]).model_, table(y)
    assert np.mean(model.predict(new, None, "together").flags != "") <= 0.01
    new[0, model.panel] += 20
    assert model.predict(new, None, "together").flags[0]
