"""The files and pages of select and validate."""

import html
import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit, softmax
from sklearn.metrics import roc_auc_score

import genesel
from tests.made_up import planted, saved

QUICK = ["estimator.repeats=1", "estimator.folds=3"]


def clinical(n=60, seed=0, **options):
    rng, table = np.random.default_rng(seed), planted(n, seed=seed, shift=1.5, **options)
    table["age"] = (rng.normal(60, 8, n) + 5 * (table["class"] == "c1")).round()
    table["stage"] = rng.choice(["I", "II", "III"], n)
    table.loc[0, "age"] = table.loc[1, "stage"] = np.nan
    table["g1"] = table["g1"].clip(0)  # a floor, on which the points jump
    return table


def words(folder):
    return html.unescape(re.sub("<[^>]*>", " ", (folder / "report.html").read_text("utf-8")))


def by_hand(score, sample):
    """The totals, as the page tells a reader to work them out."""
    total = 0
    for term, lines in score.groupby("term"):
        points = lines.filter(like="points").set_index(lines["value"])
        if term == "start":
            total += points.iloc[0]
        elif "missing" not in points.index:
            logged = re.fullmatch(r"log2\((.*) \+ (.*)\)", term)
            value = np.log2(sample[logged[1]] + float(logged[2])) if logged else sample[term]
            total += points.apply(lambda own, x=value: np.interp(x, own.index.astype(float), own))
        elif pd.isna(sample[term]):
            total += points.loc["missing"]
        elif "per unit" in points.index:
            total += points.loc["per unit"] * sample[term]
        else:
            total += points.loc[sample[term]]
    return total


def totals(folder, table):
    score = pd.read_csv(folder / "score.csv", dtype={"value": str})
    return np.array([by_hand(score, sample) for _, sample in table.iterrows()])


@pytest.fixture(scope="module")
def selected(tmp_path_factory):
    out = tmp_path_factory.mktemp("selected")
    options = {"covariate": ["age", "stage"], "sensitivity": 90, "prevalence": 20}
    return out, genesel.select(clinical(), out=out, n_genes=3, jobs=1, positive="c0", **options)


def test_the_size_curve_is_at_the_threshold(selected):
    study = selected[1]
    last = study.panel_sizes.iloc[-1]
    assert last["n_genes"] == 3
    assert_allclose(last["accuracy"], study.summary["accuracy"][0], atol=1e-5)


def test_the_files_agree_with_each_other(selected):
    out, study = selected
    figures = study.metrics.set_index(["model", "metric"])["estimate"]
    predictions = study.predictions
    auc = roc_auc_score(predictions["class"] == "c0", predictions["p_c0"])
    assert_allclose([figures["panel", "auc"], study.summary["auc"][0]], auc, atol=1e-5)
    assert_allclose(figures["panel", "auc_gain"], auc - figures["covariates", "auc"], atol=1e-5)
    assert_allclose(figures["all_genes", "auc_lead"], auc - figures["all_genes", "auc"], atol=1e-5)
    found = predictions.query("`class` == 'c0'")["predicted"] == "c0"
    assert_allclose(figures["panel", "sensitivity"], 100 * found.mean(), atol=1e-5)
    assert predictions.groupby("repeat")["sample"].nunique().to_dict() == {1: 60, 2: 60, 3: 60}
    assert set(predictions["fold"]) == {1, 2, 3, 4, 5}
    genes = study.panel.set_index("gene")
    assert genes.loc[["g0", "g1"], "direction"].tolist() == ["up", "down"]
    assert set(genes["role"]) == {"marker"}
    for figure in ("roc", "calibration", "decision_curve", "heat_map"):
        assert (out / f"{figure}.pdf").read_bytes().startswith(b"%PDF")
        assert (out / f"{figure}.png").read_bytes().startswith(b"\x89PNG")


def test_the_page_and_the_methods_say_what_ran(selected):
    out, study = selected
    assert "positive class is c0" in study.headline and "covariates alone" in study.headline
    methods = (out / "methods.txt").read_text("utf-8")
    for said in (
        "5-fold",
        "age and stage",
        "sensitivity of 90%",
        "prevalence of 20%",
        "Biometrics",
    ):
        assert said in methods and said in words(out)
    assert f"genesel {genesel.__version__}" in methods


def test_a_probability_can_be_worked_out_by_hand(selected):
    out, study = selected
    new = clinical(20, seed=1)
    assert_allclose(expit(totals(out, new)[:, 0]), study.model.predict(new)["p_c0"], atol=1e-5)


def test_so_can_those_of_three_classes_after_standardising(tmp_path):
    overrides = [*QUICK, "preprocess=standardize"]
    table, new = planted(45, n_classes=3), planted(9, n_classes=3, seed=1)
    study = genesel.select(table, out=tmp_path, n_genes=4, jobs=1, overrides=overrides)
    predicted = study.model.predict(new).filter(like="p_")
    assert_allclose(softmax(totals(tmp_path, new), axis=1), predicted, atol=1e-5)


def test_so_can_a_risk_from_skewed_genes(tmp_path):
    table = planted(80).drop(columns="class")
    table["time"] = np.random.default_rng(1).exponential(np.exp(-table["g0"]))
    table["event"], table["g0"] = 1, 2 ** table["g0"]
    study = genesel.select(
        table, out=tmp_path, survival="time,event", n_genes=2, jobs=1, overrides=QUICK
    )
    assert study.score["term"].str.startswith("log2(g0").any()
    risks = study.model.predict(table)["risk"]
    assert_allclose(totals(tmp_path, table)[risks.notna(), 0], risks.dropna(), atol=1e-5)


@pytest.mark.parametrize("key", ["genes", "force"])
def test_the_headline_says_that_given_genes_were_not_held_out(tmp_path, key):
    overrides = [*QUICK, f"{key}=[g0, g1]"]
    study = genesel.select(planted(), out=tmp_path, jobs=1, overrides=overrides)
    assert "was not held out" in study.headline and "Held-out" not in study.headline
    assert "No step" not in words(tmp_path)


def test_cohorts_get_their_own_figures_and_doubts_come_first(tmp_path):
    table = planted(90).assign(site=np.repeat(["A", "<B>", "C"], 30))
    table["scanner"] = np.where(table["class"] == "c0", "old", "new")
    study = genesel.select(table, out=tmp_path, labels="class", cohort="site", n_genes=2, jobs=1)
    aucs = study.metrics.query("model == 'panel' and metric == 'auc'").set_index("cohort")
    assert_allclose(aucs["estimate"].drop("all").mean(), study.summary["auc"][0], atol=1e-5)
    assert len(study.cohort_effects) == 6 and (tmp_path / "cohorts.svg").exists()
    page = words(tmp_path)
    assert page.index("3 cohorts say little") < page.index("'scanner'") < page.index("The panel")
    assert "<B>" in page and "same cohort" in page


def test_validate_accounts_for_every_sample(selected, cli, tmp_path):
    new = clinical(30, seed=2).assign(sample=lambda table: "new " + table["sample"])
    new.loc[2, selected[1].model.genes] = np.nan
    new.loc[3, "class"] = ""
    both = saved(pd.concat([new, clinical()[:4]]), "new.csv")
    said = cli("validate", selected[0], both, "--labels", "class", "--out", "v").stdout
    assert "on 29 samples" in said and "counted as wrong" in said and "4 samples that the" in said
    rows = pd.read_csv("v/predictions.csv")
    assert len(rows) == 34 and rows["flag"][30:].str.contains("trained on").all()
    assert rows["class"][2] == "c0" and rows.loc[2, ["predicted", "p_c0"]].isna().all()
    judged = rows[:30].dropna(subset="class")
    accuracy = pd.read_csv("v/metrics.csv").set_index("metric").loc["accuracy", "estimate"]
    assert_allclose(accuracy, 100 * (judged["class"] == judged["predicted"]).mean(), atol=1e-5)
    assert "Clopper" in words(tmp_path / "v")


def test_validate_gives_the_same_calls_at_another_prevalence(selected):
    new = clinical(30, seed=3)
    usual, rare = (genesel.validate(selected[0], new, prevalence=p).tables for p in (None, 2))
    assert usual["predictions"]["predicted"].equals(rare["predictions"]["predicted"])
    odds = [(own := tables["predictions"])["p_c0"] / own["p_c1"] for tables in (rare, usual)]
    assert_allclose((odds[0] / odds[1]).median(), (2 / 98) / (20 / 80), rtol=0.01)
