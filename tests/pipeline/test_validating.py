from pathlib import Path

import pytest

from genesel.report.csv_text import to_csv
from tests.made_up import planted, saved


@pytest.fixture
def trained(cli):
    cli("select", saved(planted(n_genes=200), "t.csv"), "--set", "estimator=none", "--out", "m")
    return saved(planted(n_genes=200, seed=1), "new.csv")


def test_validate_overwrites_only_its_own_files(cli, trained):
    for _ in range(2):
        cli("validate", "m", trained, "--labels", "class")
    page = Path("results/m_on_new/report.html")
    page.write_text("my notes")
    assert "would be lost" in cli("validate", "m", trained, "--labels", "class", code=2).stderr
    assert page.read_text() == "my notes"
    cli("validate", "m", trained, "--labels", "class", "--out", "m", code=2)


def test_predict_says_when_its_accuracy_is_of_training_samples(cli, trained):
    assert "trained on 40 of these" in cli("predict", "m", "t.csv").stderr
    assert "trained on" not in cli("predict", "m", trained).stderr


def test_a_carriage_return_starts_no_row():
    assert to_csv({"sample": ["x\r=1+1"]}) == b'sample\n"x\n=1+1"\n'


def test_a_run_with_options_is_pointed_to_and_names_its_validation(cli):
    table = planted().assign(age=range(40))
    cli("select", saved(table, "t.csv"), "--covariate", "age", "--set", "estimator=none")
    (run,) = Path("results/t").iterdir()
    assert str(run) in cli("predict", "results/t", "t.csv", code=2).stderr
    new = saved(planted(seed=1), "new.csv")
    assert "a file that --labels names" in cli("predict", str(run), new, code=2).stderr
    cli("validate", str(run), saved(planted(seed=1).assign(age=range(40)), "aged.csv"))
    assert Path(f"results/t_{run.name}_on_aged/report.html").is_file()
