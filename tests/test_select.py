"""select, predict and rank, as a user calls them."""

import io
import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from genesel import GeneSelector, load_dataset
from tests.made_up import csv_bytes, planted, saved

OUT = Path("out")


def frame(text):
    return pd.read_csv(io.StringIO(text), keep_default_na=False)


def test_select_finds_the_planted_genes_and_its_spec_runs_again(cli):
    saved(planted(n=60, n_classes=3, shift=5), "t.csv")
    said = cli("select", "t.csv", "--genes", 3, "--permutations", 4, "--out", OUT).stdout
    assert set(pd.read_csv(OUT / "panel.csv")["gene"]) == {"g0", "g1", "g2"}
    (summary,) = pd.read_csv(OUT / "summary.csv").itertuples()
    assert summary.accuracy > 95 and summary.p_value == 0.2 and "p = 0.2" in said
    assert (
        pd.read_csv(OUT / "accuracy.csv").set_index("model").loc["majority", "accuracy"] == 33.3333
    )
    page = (OUT / "report.html").read_text("utf-8")
    assert page.count("data:image/svg+xml") == len(list(OUT.glob("*.svg"))) >= 4
    assert not re.search(r'(src|href)="(?!data:)', page)
    cli("run", OUT / "spec.yaml", "--out", OUT)
    cli("run", OUT / "spec.yaml", "--out", "again")
    assert csv_bytes(Path("again")) == csv_bytes(OUT)


@pytest.mark.parametrize("classifier", ["logistic", "c45", "knn", "cart"])
def test_predict_equals_python_in_any_gene_order_and_for_a_sample_alone(cli, classifier):
    table, new = planted(shift=2), planted(n=9, shift=2, seed=1)
    table.iloc[1, 2] = new.iloc[2, 2] = np.nan
    options = (
        "--set",
        f"classifier={classifier}",
        "--set",
        "preprocess=standardize",
        "--set",
        "seed=5",
    )
    cli("select", saved(table, "t.csv"), "--genes", 4, "--out", OUT, *options)
    selector = GeneSelector(4, classifier=classifier, preprocess=["standardize"], random_state=5)
    selector.fit(table.iloc[:, 2:], table["class"])
    model = json.loads((OUT / "model.json").read_text())
    assert model["genes"] == selector.genes_ and (
        model["model"]["predictor"]["part"] == "Refitted"
    ) == (classifier in ("knn", "cart"))

    result = cli(
        "predict",
        OUT / "model.json",
        saved(new[["sample", *new.columns[:0:-1]]], "new.csv"),
        "--labels",
        "class",
    )
    predicted = frame(result.stdout)
    np.testing.assert_allclose(
        predicted[["p_c0", "p_c1"]], selector.predict_proba(new.iloc[:, 2:]), atol=1e-7
    )
    assert f"({(predicted['predicted'] == new['class']).sum()} of 9 samples)" in result.stderr
    alone = cli("predict", OUT, saved(new.loc[[4], ["sample", *selector.genes_]], "one.csv")).stdout
    assert alone.splitlines()[1] == result.stdout.splitlines()[5]
    lacking = saved(new.drop(columns=selector.genes_), "lacking.csv")
    assert selector.genes_[0] in cli("predict", OUT, lacking, code=2).stderr


def test_counts_are_normalised_and_then_need_the_whole_table(cli):
    rng = np.random.default_rng(0)
    table = planted(n_genes=400)
    rates = np.tile(rng.choice([0.05, 30], 400), (40, 1))
    rates[:, 0] = np.where(table["class"] == "c0", 20, 200)
    counts = rng.poisson(rates * rng.uniform(1, 30, (40, 1)))
    table = pd.concat([table.iloc[:, :2], pd.DataFrame(counts, columns=table.columns[2:])], axis=1)
    assert "raw counts" in cli("select", saved(table, "t.csv"), "--genes", 1, "--out", OUT).stderr
    assert pd.read_csv(OUT / "summary.csv")["accuracy"][0] == 100
    assert GeneSelector(1).fit(counts, table["class"]).genes_ == ["gene_1"]
    deeper = pd.concat([table.iloc[:, :2], table.iloc[:, 2:] * 10], axis=1)
    assert (
        cli("predict", OUT, saved(deeper, "deep.csv")).stdout == cli("predict", OUT, "t.csv").stdout
    )
    assert "whole table" in cli("predict", OUT, saved(table.iloc[:, :9], "few.csv"), code=2).stderr


def test_predict_says_when_samples_are_unlike_the_training_table(cli):
    table = planted(n=60, n_classes=3, shift=5)
    cli("select", saved(table, "t.csv"), "--genes", 3, "--out", OUT)
    assert "same scale" not in cli("predict", OUT, "t.csv").stderr
    table.iloc[:, 2:] = 100 * 2 ** table.iloc[:, 2:]
    table["g1"] = np.nan
    table.loc[0, "g1"] = 1
    said = cli("predict", OUT, saved(table, "linear.csv")).stderr
    assert "another scale" in said and "filled in: 'g1'" in said


def test_each_endpoint_of_a_table_gets_its_own_folder(cli):
    saved(planted(n=20).assign(response=["yes"] * 10 + ["no"] * 10), "t.csv")
    for labels in ("class", "response"):
        cli("select", "t.csv", "--labels", labels)
    assert len(frame(cli("collect", "results").stdout)) == 2


def test_names_stay_text_in_every_file(cli):
    table = planted(shift=9).rename(columns={"g0": "=1+1", "g1": "<b>$x^$"})
    table["class"] = table["class"].map({"c0": "@a", "c1": "<i>雪"})
    table["sample"] = "+" + table["sample"]
    cli(
        "select",
        saved(table, "t.csv"),
        "--genes",
        2,
        "--out",
        OUT,
        "--set",
        "classifier=c45",
        "--set",
        "force=['=1+1','<b>$x^$']",
    )
    assert set(pd.read_csv(OUT / "panel.csv")["gene"]) == {"'=1+1", "<b>$x^$"}
    printed = [cli(*command, "t.csv").stdout for command in (["predict", OUT], ["rank"])]
    for text in (*printed, *(data.decode() for data in csv_bytes(OUT).values())):
        assert not re.search(r'(^|,)"?[=+@]', text, re.MULTILINE)
    for path in (OUT / "report.html", *OUT.glob("*.svg")):
        assert not re.search("<[bi]>", path.read_text("utf-8"))


@pytest.mark.parametrize(
    "estimator", ["none", "holdout", "loocv", "{method: bootstrap632plus, resamples: 8}"]
)
def test_select_reports_under_any_estimator(cli, estimator):
    said = cli(
        "select", saved(planted(n=16, shift=9), "t.csv"), "--set", f"estimator={estimator}"
    ).stdout
    assert ("Held-out accuracy" in said) == (estimator != "none")
    assert len(list(Path("results/t").glob("*/model.json"))) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--genes", 61], "61 genes, and there are 60"),
        (["--labels", "clas"], "clas"),
        (["--set", "force=g100"], "no gene 'g100'"),
        (["--set", "preprocess=log2"], "sample 's0', gene 'g1'"),
        (["--set", "seed=[1,2]"], "single cell"),
        (["--set", "trials=1000000"], "too many"),
    ],
)
def test_refusals_come_before_any_work(cli, arguments, message):
    assert message in cli("select", saved(planted(), "t.csv"), *arguments, code=2).stderr
    assert not Path("results").exists()


def test_small_classes_are_explained(cli):
    table = planted(n=20)
    table.loc[:1, "class"], table.loc[2, "class"] = "two", "one"
    said = cli("select", saved(table, "t.csv")).stderr
    assert "its recall is 0: 'one'" in said and "its recall is rough: 'two'" in said


def test_a_split_that_parts_identical_samples_is_refused(cli):
    table = planted().assign(cohort=["train"] * 30 + ["test"] * 10)
    table.iloc[38, 2:-1] = table.iloc[4, 2:-1]
    options = "--set", "dataset.split=cohort"
    assert (
        "'s4' and test sample 's38'"
        in cli("select", saved(table, "t.csv"), *options, code=2).stderr
    )


@pytest.mark.parametrize(
    "text", ["", "{}", "[1]", '{"format_version": 1, "genes": ["a"]}', '{"format_version": 9}']
)
def test_a_broken_model_is_refused(cli, text):
    Path("model.json").write_text(text)
    assert "model.json" in cli("predict", "model.json", "srbct", code=2).stderr


def test_rank_and_datasets(cli):
    ranked = frame(cli("rank", "leukemia", "--method", "gini", "--top", 3).stdout)
    assert list(ranked) == ["gene", "score", "rank"] and ranked["score"].is_monotonic_increasing
    assert ranked["rank"].tolist() == [1, 2, 3] and set(ranked["gene"]) < set(
        load_dataset("leukemia").genes
    )
    assert re.search(r"srbct +83 +2308 +4", cli("datasets").stdout)


def test_a_model_of_golubs_training_file_predicts_his_test_file(cli, reference):
    files = reference / "data/outside/formats"
    cli(
        "select",
        files / "all_aml_train.gct",
        "--labels",
        files / "all_aml_train.cls",
        "--genes",
        10,
        "--out",
        OUT,
    )
    predicted = frame(cli("predict", OUT, files / "all_aml_test.gct").stdout)
    assert (predicted["predicted"] == ["ALL"] * 21 + ["AML"] * 14).mean() > 0.85


def test_a_plain_select_makes_no_slow_import(tmp_path):
    table = saved(planted(), tmp_path / "t.csv")
    code = f"import genesel, sys; genesel.select({table!r}, jobs=1); print(*sys.modules)"
    said = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not {"sklearn", "scipy.special", "scipy.stats", "matplotlib"} & set(said.stdout.split())


def test_collecting_needs_no_numba():
    code = "import genesel.report.collecting, sys; print(*sys.modules)"
    said = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert "genesel.report.collecting" in said.stdout.split() and "numba" not in said.stdout.split()
