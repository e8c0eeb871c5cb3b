"""What the first release wrote still opens, and predicts the same.

The archive has a run folder for each classifier, for a chain of steps, for counts and for a grid,
with the tables that they came from and what `predict` printed. FOLDER stands for its own path.
"""

import io
import tarfile
from pathlib import Path

import pandas as pd
import pytest

CLASSIFIERS = ["logistic", "knn", "c45", "svm", "naive_bayes", "cart", "bpnn", "som", "airs"]
MODELS = [*CLASSIFIERS, "steps", "log_cpm"]


@pytest.fixture(autouse=True)
def stored(tmp_path):
    with tarfile.open(Path(__file__).with_name("format1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    for spec in tmp_path.glob("*/spec.yaml"):
        spec.write_text(spec.read_text().replace("FOLDER", str(tmp_path)))


@pytest.mark.parametrize("name", MODELS)
def test_a_model_predicts_the_same(cli, name):
    printed = cli("predict", name, "new_counts.csv" if name == "log_cpm" else "new.csv").stdout
    then = pd.read_csv(f"{name}.csv")
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(printed))[list(then)], then, atol=1e-7)


def test_folders_are_collected_and_indexed(cli):
    rows = pd.read_csv(io.StringIO(cli("collect", ".").stdout))
    assert sorted(set(rows["run"])) == sorted([*MODELS, "grid"])
    assert rows.loc[rows["run"] == "grid", "accuracy"].tolist() == [85, 85]
    cli("index", "grid", "knn", "--out", "page")
    assert Path("page/grid/summary.csv").read_bytes() == Path("grid/summary.csv").read_bytes()


def test_a_spec_of_a_papers_method_gives_the_same_figures(cli):
    cli("run", "grid.yaml", "--out", "again")
    then = pd.read_csv("grid/trials.csv")
    pd.testing.assert_frame_equal(pd.read_csv("again/trials.csv")[list(then)], then)


@pytest.mark.parametrize("name", ["logistic", "knn", "steps", "log_cpm"])
def test_a_saved_spec_runs(cli, name):
    cli("run", f"{name}/spec.yaml", "--out", "again")
    assert pd.read_csv("again/summary.csv")["accuracy"][0] > 75
