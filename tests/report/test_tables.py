from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import genesel
from genesel import InputError
from tests.made_up import planted, saved


@pytest.fixture
def spec(tmp_path):
    return {
        "dataset": saved(planted(shift=2), tmp_path / "t.csv"),
        "search": {"algorithm": "evolutionary", "population": [4, 8], "features": 10},
        "ranking": {"method": ["gini", "twoing"], "pool": 25},
        "estimator": "holdout",
        "trials": 6,
        "figures": [],
    }


def test_a_layout_never_averages_over_a_key_that_it_does_not_place(spec):
    layout = {"columns": ["ranking.method"], "values": ["apparent_accuracy"], "runs": True}
    tables = genesel.run(spec | {"table": layout})
    assert list(tables.table) == ["search.population", "run", "quantity", "gini", "twoing"]
    assert tables.table["run"].tolist() == [1, 2, 3, 4, 5, 6, "mean", "sd"] * 2
    trials = tables.trials["apparent_accuracy"][:6]
    np.testing.assert_allclose(
        tables.table["gini"][:8].astype(float), [*trials, trials.mean(), trials.std()], atol=0.006
    )
    assert tables.summary["evaluations"].sum() == tables.trials["evaluations"].sum()


def test_z_scores_follow_the_papers_formula(spec):
    tables = genesel.run(spec | {"estimator": "none", "frequency": {"at_least": 5}})
    genes, share = tables.genes[:25], tables.summary["n_genes"][0] / 25
    expected = (genes["count"] - 6 * share) / np.sqrt(6 * share * (1 - share))
    np.testing.assert_allclose(genes["z_score"], expected, atol=1e-4)
    assert genes["count"].is_monotonic_decreasing and len(tables.genes) == 100
    assert len(tables.frequent_genes) == (tables.genes["count"] >= 5).sum()


def test_published_figures_join_by_their_keys(spec, tmp_path):
    path = tmp_path / "p.csv"
    path.write_text("search.population,quantity,published\n8,accuracy,50\n9,accuracy,1\n,seconds,2")
    tables = genesel.run(spec | {"published": path})
    np.testing.assert_allclose(
        tables.comparison["difference"], tables.summary["accuracy"][2:] - 50, atol=0.006
    )
    assert len(tables.timings_comparison) == 4
    path.write_text("quantity,published\nacuracy,50")
    with pytest.raises(InputError, match="mean 'accuracy'"):
        genesel.run(spec | {"published": path})


def test_a_page_of_single_trials_says_what_it_shows(spec, tmp_path):
    tests = {"compare": "ranking.method", "quantity": "auc"}
    shown = {"trials": 1, "table": {"columns": ["ranking.method"]}, "statistics": tests}
    tables = genesel.run(spec | shown, out=tmp_path / "run")
    page = (tmp_path / "run/report.html").read_text("utf-8")
    assert "Held-out accuracy (%)" in page and "the error is the interaction" in page
    assert f">{tables.intervals['mean'][0]:.3f}<" in page and "p_full" not in page


def test_a_rehearsal_of_both_papers_ends_in_one_page(cli):
    quick = "--set", "trials=2", "--set", "search.generations=2", "--set", "dataset=[srbct,dlbcl]"
    cli(
        "run",
        "gems_table3",
        "gcm_table9",
        "leukemia_figure2",
        *quick,
        "--set",
        "ranking={pool: 30}",
        "--set",
        "estimator=kfold",
        "--out",
        "runs",
    )
    cli("index", "runs/gems_table3", "runs/gcm_table9", "runs/leukemia_figure2", "--out", "page")
    assert pd.read_csv("page/gems_table3/anova.csv")["df"].tolist() == [7, 1, 7, 16]
    assert (
        Path("page/gcm_table9/tree_1.svg").is_file()
        and Path("page/leukemia_figure2/convergence_1.svg").is_file()
    )
    page = Path("page/index.html").read_text("utf-8")
    assert page.count("<section>") == page.count('href="#s') == 3
    assert "trials = 2" in Path("runs/leukemia_figure2/report.html").read_text("utf-8")
    assert "other files" in cli("index", "runs/gcm_table9", "--out", "runs", code=2).stderr
