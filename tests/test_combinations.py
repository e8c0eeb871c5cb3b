"""Options that work one by one also work together."""

import numpy as np
import pandas as pd
import pytest

import genesel
from tests.made_up import planted

QUICK = {"n_genes": 1, "jobs": 1, "overrides": ["estimator.repeats=1"]}


def study(seed, n=40):
    """The outcome is 0.0 or 1.0, and g0 follows it."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(size=(n, 20))).add_prefix("g").rename(index="s{}".format)
    y = np.arange(n) % 2.0
    table = table.assign(g0=table["g0"] + 5 * y, y=y, age=rng.normal(60, 10, n))
    return table.rename_axis("sample")


def graded(table):
    return table.assign(y=table["y"] + table["g1"] / 10)


def test_replicates_keep_the_gain_over_covariates():
    found = genesel.select(
        study(0), labels="y", covariate="age", groups=np.arange(40) % 20, **QUICK
    )
    assert found.metrics.set_index("metric").loc["auc_gain", "low"] > 0


@pytest.mark.parametrize("option", ["labels", "outcome"])
def test_predict_takes_covariates_from_a_second_file_or_a_frame(cli, option):
    table = study(0) if option == "labels" else graded(study(0))
    found = genesel.select(table, **{option: "y"}, covariate="age", out="run", **QUICK)
    new = study(1).assign(sex=["f", "m"] * 20, weight=np.arange(40))
    new.filter(regex="^g").to_csv("genes.csv")
    new.filter(regex="^g|age").to_csv("whole.csv")
    expected = cli("predict", "run", "whole.csv").stdout
    for others in (["weight"], ["sex"], ["y", "sex"]):
        new[["age", *others]].to_csv("sheet.csv")
        result = cli("predict", "run", "genes.csv", "--labels", "sheet.csv")
        assert result.stdout == expected
        assert option == "labels" or "class" not in result.stderr
    apart = found.model.predict("genes.csv", covariate=new[["age"]])
    pd.testing.assert_frame_equal(apart, found.model.predict("whole.csv"))


def test_a_class_may_be_a_number_in_any_spelling(cli):
    study(0).to_csv("floats.csv")
    found = genesel.select("floats.csv", labels="y", positive=0, **QUICK)
    assert "The positive class is 0.0." in found.headline
    new = study(1).astype({"y": int}).assign(site=["a"] * 20 + ["b"] * 20)
    report = genesel.validate(found.model, new, labels="y", cohort="site")
    assert report.tables["metrics"].query("metric == 'accuracy'")["estimate"].min() > 80
    assert "the mean of 2 cohorts" in report.headline


def test_one_sample_gives_no_interval_for_its_error():
    model = genesel.select(graded(study(0)), outcome="y", **QUICK).model
    metrics = genesel.validate(model, study(1)[:1], outcome="y").tables["metrics"]
    rmse = metrics.set_index("metric").loc["rmse"]
    assert rmse["estimate"] > 0 and np.isnan(rmse["low"])


@pytest.mark.parametrize("selector", [genesel.GeneSelector, genesel.RegressionSelector])
def test_selectors_score_with_covariates(selector):
    table = study(0)
    X, y, age = table.filter(regex="^g"), table["y"], table[["age"]]
    assert selector(1).fit(X, y, covariates=age).score(X, y, covariates=age) > 0.7


@pytest.mark.parametrize("sizes", [(39, 1), (38, 2), (35, 5), (20, 19, 1), (2,) * 20])
def test_tiny_cohorts_do_not_wreck_the_headline(sizes):
    cohorts = np.repeat([f"site {number}" for number in range(len(sizes))], sizes)
    table = planted(shift=4).drop(columns="sample")
    found = genesel.select(table, labels="class", cohort=cohorts, **QUICK)
    assert found.summary["accuracy"][0] > 90
    new = planted(shift=4, seed=1).drop(columns=["sample", "class"])
    assert (found.model.predict(new)["flag"] == "").mean() > 0.9


def test_a_cohort_is_not_left_out_for_a_model_of_one_sample():
    found = genesel.select(study(0), labels="y", cohort=np.array(["a"] * 39 + ["b"]), **QUICK)
    assert "Held-out" in found.headline and found.summary["accuracy"][0] > 80
