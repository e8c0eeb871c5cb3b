"""Survival and values through `select`, `predict` and `validate`."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import genesel


def study(seed, n=120):
    """Gene g0, which is on a linear scale, and age raise both the hazard and the dose."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(size=(n, 30))).add_prefix("g").rename(index="s{}".format)
    age = rng.normal(60, 10, n)
    truth = table["g0"] + (age - 60) / 15
    event, visit = rng.exponential(np.exp(-truth)), rng.uniform(0, 4, n)
    dose = np.exp(truth + 0.3 * rng.normal(size=n))
    outcomes = {"time": np.minimum(event, visit), "event": (event < visit) * 1, "dose": dose}
    return table.assign(g0=np.exp(table["g0"]), age=age, **outcomes)


def by_hand(score, table):
    lines = score.set_index("term")
    gene = lines[lines.index.str.contains("g0")].astype(float)
    offset = float(gene.index[0].removeprefix("log2(g0 + ").removesuffix(")"))
    age = lines.loc["age"].set_index("value").loc["per unit", "points"] * table["age"]
    points = np.interp(np.log2(table["g0"] + offset), gene["value"], gene["points"])
    return lines.loc["start", "points"] + points + age


def test_survival_from_selection_to_validation(tmp_path):
    table, new = study(0).drop(columns="dose"), study(1).drop(columns="dose")
    options = {"survival": "time,event", "covariate": ["age"], "horizon": 1.0, "n_genes": 1}
    found = genesel.select(table, **options, out=tmp_path, jobs=1)
    figures = found.metrics.set_index(["model", "metric"])
    assert found.model.genes == ["g0"]
    assert figures.loc[("panel", "c_index_gain"), "low"] > 0
    assert figures.loc[("panel", "hazard_ratio_adjusted"), "low"] > 1
    assert found.summary["c_index"][0] == pytest.approx(figures["estimate"]["panel", "c_index"])
    assert "At risk" in (tmp_path / "kaplan_meier.svg").read_text()

    answers = found.model.predict(new)
    assert list(answers) == ["sample", "risk", "risk_group", "survival", "flag"]
    answered = (answers["flag"] == "").to_numpy()
    assert_allclose(answers["risk"][answered], by_hand(found.score, new)[answered], atol=1e-5)
    survival = answers.groupby("risk_group")["survival"]
    assert survival.max()["high"] < survival.min()["low"]
    validated = genesel.validate(found.model, new, survival="time,event").tables["metrics"]
    lows = validated.set_index("metric")["low"]
    assert lows["c_index"] > 0.65 and lows["hazard_ratio_adjusted"] > 1


def test_a_skewed_value_from_selection_to_prediction():
    table, new = (study(seed).drop(columns=["time", "event"]) for seed in (0, 1))
    found = genesel.select(table, outcome="dose", covariate=["age"], n_genes=1, jobs=1)
    figures = found.metrics.query("model == 'panel'").set_index("metric")["estimate"]
    assert figures["r"] > 0.8 and figures["r_squared"] > 0.6 and figures["r_gain"] > 0.1

    predicted = found.model.predict(new)["predicted"].to_numpy()
    scale = found.model.named.model.predictor.outcome
    expected = scale.undone(by_hand(found.score, new).to_numpy()[:, None])[:, 0]
    answered = ~np.isnan(predicted)
    assert scale.logged.all() and answered.mean() > 0.95
    assert_allclose(predicted[answered], expected[answered], rtol=1e-5)


@pytest.mark.parametrize("method", ["search=pso", "classifier=knn", "ranking=f_test"])
def test_methods_for_classes_are_refused_before_any_work(cli, method):
    assert "not for survival" in cli("select", "lymphoma", "--set", method, code=2).output
    assert not Path("results").exists()


def test_the_gain_over_a_useless_covariate_is_at_most_the_panels_own_r():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(40, 30))).add_prefix("g")
    table["dose"] = table["g0"] + rng.normal(0, 0.1, 40)
    table["age"] = np.linalg.qr(np.c_[np.ones(40), table["dose"], rng.normal(size=40)])[0][:, 2]
    found = genesel.select(table, outcome="dose", covariate="age", genes=1, jobs=1)
    figures = found.metrics.set_index(["model", "metric"])
    assert figures.loc[("covariates", "r"), "estimate"] < 0
    gain = figures.loc["panel", "r_gain"]
    assert gain["estimate"] == figures.loc[("panel", "r"), "estimate"] and gain["high"] <= 1
