"""The shipped configs, against the papers."""

import numpy as np
import pytest

import genesel
from genesel.core.resources import CONFIGS
from genesel.spec.loading import load_spec


@pytest.mark.parametrize("config", sorted(CONFIGS.glob("*.yaml")), ids=lambda path: path.stem)
def test_a_config_plans_by_its_name_from_any_folder(cli, config, tmp_path):
    assert " task" in cli("run", config.stem, "--dry-run").stdout
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_table_2_is_near_the_papers(tmp_path, seed):
    tables = genesel.run("leukemia_table2", tmp_path, overrides=[f"seed={seed}"])
    assert (tables.comparison.groupby("ranking.method")["difference"].mean().abs() < 3.5).all()
    assert tables.table.shape == (6, 8) and len(tables.trials) == 360
    starred = [text.endswith("*") for text in tables.table.iloc[:, 2:].to_numpy().ravel()]
    assert starred == (tables.summary["perfect"] > 0).tolist()


def test_table_4_is_near_the_papers_and_far_above_the_truth(tmp_path):
    tables = genesel.run("nci60_table4", tmp_path, overrides=["trials=2"])
    assert len(tables.comparison) == 30 and abs(tables.comparison["difference"].mean()) < 10
    assert (tables.summary["apparent_accuracy"] - tables.summary["accuracy"]).mean() > 10


@pytest.mark.parametrize(
    ("source", "user"), [("leukemia_table5", "leukemia_top55"), ("nci60_figure4", "nci60_top40")]
)
def test_the_fixed_lists_are_the_top_genes_and_count_as_apparent(tmp_path, source, user):
    genes = load_spec(user).cells[0].settings.genes
    assert genesel.run(source, tmp_path / "z").genes["gene"].tolist()[: len(genes)] == genes
    quick = ["estimator.resamples=3", "search.runs=2"]
    summary = genesel.run(user, tmp_path / "top", overrides=quick).summary
    np.testing.assert_array_equal(summary["accuracy"].isna(), summary["variant"] == "fixed list")
    assert summary["apparent_accuracy"].notna().all()
