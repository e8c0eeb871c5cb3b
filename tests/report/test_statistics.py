import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from genesel.core.resources import CONFIGS
from genesel.evaluation.comparisons import (
    fisher_lsd,
    friedman,
    mean_intervals,
    two_way_anova,
    wilcoxon_holm,
)


def published(name):
    return pd.read_csv(CONFIGS / "published" / f"{name}.csv")


@pytest.fixture(scope="module")
def table3():
    runs = published("paper2_table3_accuracy_runs")
    return runs.rename(columns={"dataset": "block", "accuracy_pct": "value"})


def runs_of(rows):
    return pd.DataFrame(rows, columns=["method", "block", "value"])


def block_means(runs):
    return runs.pivot_table("value", "block", "method", sort=False)


def test_anova_of_the_papers_table(table3):
    columns = ["ss", "df", "ms", "f", "p"]
    expected = published("recomputed_paper2_table4_anova")
    assert_allclose(two_way_anova(table3)[columns], expected[columns], rtol=1e-6)


@pytest.mark.parametrize(
    ("model", "column"),
    [("full", "full_model"), ("additive", "additive_model"), ("blocks", "datasets_as_blocks")],
)
def test_lsd_of_the_papers_table(table3, model, column):
    ours, expected = fisher_lsd(table3, model), published("recomputed_paper2_table5_lsd")
    assert ours[["method_a", "method_b"]].equals(expected[["method_a", "method_b"]])
    assert_allclose(ours["p"], expected[f"p_lsd_{column}"], rtol=1e-5, atol=1e-300)


def test_wilcoxon_of_the_papers_table(table3):
    ours = wilcoxon_holm(table3)
    expected = published("recomputed_paper2_table5_lsd")["p_wilcoxon_10_means"]
    assert_allclose(ours["p"], expected, rtol=1e-5)
    holm = [min(1, max(q * (ours["p"] >= q).sum() for q in ours["p"] if q <= p)) for p in ours["p"]]
    assert_allclose(ours["p_holm"], holm)
    pair = ours.set_index(["method_a", "method_b"]).loc["SVM", "PSODT"]
    assert (pair["wins"], pair["losses"]) == (2, 8)


def test_friedman_equals_scipys_with_ties(table3):
    coarse = table3[table3["run"] == 1].round({"value": -1})
    expected = stats.friedmanchisquare(*block_means(coarse).to_numpy().T)
    assert_allclose(friedman(coarse).loc[0, ["statistic", "p"]], expected)


def test_intervals_are_over_the_block_means(table3):
    expected = stats.ttest_1samp(block_means(table3), 0).confidence_interval()
    assert_allclose(mean_intervals(table3)[["low", "high"]].T, expected)


def test_unequal_replicates_equal_a_regression():
    rng = np.random.default_rng(0)
    cells = [(m, b) for m in range(3) for b in range(4) for _ in range(rng.integers(1, 5))]
    runs = runs_of([(m, b, m + b + rng.normal()) for m, b in cells])
    method, block = (
        np.vstack([np.eye(n - 1), -np.ones(n - 1)])[runs[column]]
        for column, n in [("method", 3), ("block", 4)]
    )
    both = (method[:, :, None] * block[:, None, :]).reshape(len(runs), -1)

    def residual(*terms):
        return np.linalg.lstsq(np.column_stack([np.ones(len(runs)), *terms]), runs["value"])[1][0]

    error, additive = residual(method, block, both), residual(method, block)
    dropped = [residual(block, both), residual(method, both), additive]
    assert_allclose(two_way_anova(runs)["ss"], [*(np.array(dropped) - error), error])

    df = len(runs) - 6
    f = (residual(runs["method"] == 2, block) - additive) / (additive / df)
    assert fisher_lsd(runs, "additive")["p"][0] == pytest.approx(stats.f.sf(f, 1, df))


def test_without_replicates_two_methods_get_the_paired_t_test(table3):
    runs = table3[(table3["run"] == 1) & table3["method"].isin(["SVM", "NB"])]
    p = stats.ttest_rel(*block_means(runs).to_numpy().T).pvalue
    anova = two_way_anova(runs)
    assert list(anova["source"]) == ["method", "block", "error"]
    assert_allclose([anova["p"][0], fisher_lsd(runs, "blocks")["p"][0]], p)
    assert fisher_lsd(runs, "full")["p"].isna().all()


def test_one_block_gets_a_one_way_anova(table3):
    runs = table3[table3["block"] == "SRBCT"]
    expected = stats.f_oneway(*(values for _, values in runs.groupby("method")["value"]))
    assert_allclose(two_way_anova(runs).loc[0, ["f", "p"]].astype(float), expected)


def test_a_block_that_lacks_a_method_is_left_out(table3):
    srbct = table3["block"] == "SRBCT"
    holed = table3.assign(value=table3["value"].mask(srbct & (table3["method"] == "NB")))
    pd.testing.assert_frame_equal(two_way_anova(holed), two_way_anova(table3[~srbct]))


@pytest.mark.parametrize(
    "rows",
    [
        [],
        [("a", "x", 1.0)],
        [("a", "x", np.nan)],
        [("a", "x", 1.0), ("b", "x", 2.0)],
        [("a", "x", 1.0), ("b", "y", 2.0)],
        [("a", "x", 1.0), ("a", "y", 2.0)],
        [(m, b, 93.1) for m in "abc" for b in "xyz" for _ in range(3)],
    ],
)
def test_degenerate_runs_decide_nothing(rows):
    runs = runs_of(rows)
    lsds = [fisher_lsd(runs, model) for model in ("full", "additive", "blocks")]
    for table in [two_way_anova(runs), friedman(runs), wilcoxon_holm(runs), *lsds]:
        assert table["p"].isna().all()
    assert np.isfinite(mean_intervals(runs)["mean"].astype(float)).all()
