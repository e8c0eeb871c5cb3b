"""A run's folder: resuming, growing, and never losing or mixing anything."""

import errno
import io
import json
from pathlib import Path

import pandas as pd
import pytest
from filelock import FileLock

from genesel.experiment import plan, tasks
from genesel.experiment.folder import default_folder
from tests.made_up import csv_bytes, planted, saved

OUT = Path("out")


@pytest.fixture
def run(cli):
    saved(planted(shift=1), "t.csv")
    Path("s.yaml").write_text(
        "dataset: t.csv\ntrials: 2\nfigures: []\n"
        "search: {algorithm: evolutionary, population: [4, 8]}"
    )
    return lambda *arguments, **options: cli("run", "s.yaml", *arguments, **options)


def journal(folder):
    return (folder / "journal.jsonl").read_bytes()


def test_a_grown_grid_does_only_what_is_missing(run):
    more = "--set", "search.population=[4,6,8]", "--set", "trials=3"
    run("--out", OUT)
    before = journal(OUT)
    assert "24 of 54" in run("--out", OUT, *more).stderr
    assert journal(OUT).startswith(before) and journal(OUT).count(b"\n") == 54
    run("--out", "fresh", *more)
    assert csv_bytes(OUT) == csv_bytes(Path("fresh"))


def test_a_cell_alone_equals_the_cell_in_a_grid(run):
    run("--out", OUT)
    run("--out", "alone", "--set", "search.population=[8]")
    alone, grid = (csv_bytes(Path(f))["trials.csv"].splitlines() for f in ("alone", OUT))
    assert alone[1:] == grid[3:]


def test_a_torn_journal_is_resumed(run):
    run("--out", OUT)
    whole = csv_bytes(OUT)
    (OUT / "journal.jsonl").write_bytes(b"\0\0\n" + journal(OUT)[:2000])
    run("--out", OUT)
    assert csv_bytes(OUT) == whole
    assert all(json.loads(line) for line in journal(OUT).splitlines()[1:])


def test_a_full_disk_leaves_the_earlier_results_whole(run, monkeypatch):
    run("--out", OUT)
    before, write = csv_bytes(OUT), Path.write_bytes

    def fill_up(path, data):
        if "genes" in path.name:
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, data)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", fill_up)
        assert "same command" in run("--out", OUT, "--set", "trials=3", code=1).stderr
    assert csv_bytes(OUT) == before and not list(OUT.glob("*.part"))
    run("--out", OUT, "--set", "trials=3")
    assert len(pd.read_csv(OUT / "trials.csv")) == 6


@pytest.mark.parametrize("change", ["data", "settings", "code"])
def test_another_experiment_is_neither_mixed_in_nor_overwritten(run, monkeypatch, change):
    default = Path("results/s")
    run("--out", OUT)
    run()
    before = csv_bytes(OUT)
    if change == "data":
        saved(planted(shift=2), "t.csv")
    elif change == "settings":
        Path("s.yaml").write_text(Path("s.yaml").read_text() + "\nseed: 1")
    else:
        monkeypatch.setattr(plan, "algorithm_version", lambda: "other")
    assert "another experiment" in run("--out", OUT, code=2).stderr
    assert "Resuming" not in run().stderr
    assert csv_bytes(OUT) == csv_bytes(default / "replaced/1") == before


@pytest.mark.parametrize("name", ["summary.csv", "run.json", "notes.txt"])
def test_a_folder_of_other_files_is_left_alone(run, name):
    OUT.mkdir()
    (OUT / name).write_text("{}")
    assert name in run("--out", OUT, code=2).stderr
    assert [path.name for path in OUT.iterdir()] == [name]


def test_a_users_file_in_a_runs_folder_is_never_overwritten(run):
    run("--out", OUT)
    (OUT / "table.csv").write_text("mine")
    run("--out", OUT, "--set", "table.rows=[seed]")
    assert (OUT / "replaced/1/table.csv").read_text() == "mine"


def test_a_folder_in_use_is_refused(run):
    OUT.mkdir()
    with FileLock(OUT / ".lock"):
        assert "another run" in run("--out", OUT, code=2).stderr


def test_a_failing_cell_spares_the_others(run, cli, monkeypatch):
    fit = tasks.fit

    def fail_in_one(pool, settings, *rest):
        return fit(pool, settings, *rest) if settings.search.population == 8 else 1 / 0

    monkeypatch.setattr(tasks, "fit", fail_in_one)
    assert "search.population=4: ZeroDivisionError" in run("--out", OUT, code=1).stderr
    assert pd.read_csv(OUT / "summary.csv")["search.population"].tolist() == [8]
    assert len(cli("collect", OUT).stdout.splitlines()) == 2


def test_a_shell_loop_gets_a_folder_for_each_run_and_collect_merges_them(run, cli):
    for k in (1, 3):
        run("--set", f"classifier.k={k}", "--set", "trials=1")
    run("--set", "n_genes=[5,9]")
    merged = pd.read_csv(io.StringIO(cli("collect", "results", "results/s").stdout))
    assert merged["classifier.k"].tolist() == [1, 1, 3, 3, 3, 3, 3, 3]
    assert merged["search.population"].tolist() == [4, 8, 4, 8, 4, 4, 8, 8]
    assert (merged["n_genes"] <= merged["n_genes.limit"])[4:].all() and merged["run"].nunique() == 3


def test_folder_names_differ_exactly_when_the_overrides_do():
    values = ["a/b", "a_b", "A_B", "../..", "x" * 300, "x" * 301, [1, 2], "1+2"]
    folders = {default_folder("s", {"dataset": value}) for value in values}
    assert len({str(folder).lower() for folder in folders}) == len(values)
    assert {folder.parent for folder in folders} == {Path("results/s")}
    assert default_folder("s", {"trials": 9}) == Path("results/s")


@pytest.mark.parametrize(
    "damage", [(b'"predicted":[0', b'"predicted":[1'), (b'"predicted"', b'"gone"')]
)
def test_a_damaged_line_is_done_again(run, damage):
    run("--out", OUT)
    whole = csv_bytes(OUT)
    (OUT / "journal.jsonl").write_bytes(journal(OUT).replace(*damage, 1))
    assert "23 of 24" in run("--out", OUT).stderr
    assert csv_bytes(OUT) == whole


@pytest.mark.parametrize("text", ['{"format_v', '{"format_version":1,"cells":[0],"files":[]}'])
def test_a_damaged_manifest_does_not_strand_the_journal(run, text):
    run("--out", OUT)
    whole, tasks_done = csv_bytes(OUT), journal(OUT)
    (OUT / "run.json").write_text(text)
    run("--out", OUT)
    assert csv_bytes(OUT) == whole and journal(OUT) == tasks_done
    assert json.loads((OUT / "run.json").read_text())["complete"]


def test_a_file_system_without_flock(run, monkeypatch):
    def flock(*_):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr("fcntl.flock", flock)
    run("--out", OUT.absolute())
    assert (OUT / "summary.csv").exists() and not list(OUT.glob(".lock*"))


def test_a_project_can_be_moved(cli, tmp_path, monkeypatch):
    (first := tmp_path / "first").mkdir()
    monkeypatch.chdir(first)
    table = planted()
    saved(table.drop(columns="class"), "t.csv"), saved(table[["sample", "class"]], "l.csv")
    labels = f"{first}/l.csv:class"
    cli("select", first / "t.csv", "--labels", labels, "--set", "estimator=none", "--out", "r/a")
    assert not [
        name for name in ("spec.yaml", "run.json") if "first" in (first / "r/a" / name).read_text()
    ]
    done = journal(first / "r/a")
    first.rename(tmp_path / "second")
    monkeypatch.chdir(tmp_path)
    assert "holds another" not in cli("run", "second/r/a/spec.yaml", "--out", "second/r/a").stderr
    assert journal(Path("second/r/a")) == done


def test_collect_names_a_method_once(run, cli):
    run("--set", "classifier=knn", "--set", "trials=1")
    run("--set", "classifier.name=c45", "--set", "trials=1")
    merged = pd.read_csv(io.StringIO(cli("collect", "results").stdout))
    assert set(merged["classifier"]) == {"knn", "c45"} and "classifier.name" not in merged


@pytest.mark.parametrize("axis", ["classifier", "classifier.name"])
@pytest.mark.parametrize("compare", ["classifier", "classifier.name"])
def test_methods_are_compared_by_either_name(run, axis, compare):
    keys = f"{axis}=[knn,c45]", f"statistics.compare={compare}"
    run("--set", keys[0], "--set", keys[1], "--set", "search.generations=1", "--out", OUT)
    assert len(pd.read_csv(OUT / "intervals.csv")) == 2 and len(pd.read_csv(OUT / "lsd.csv")) == 1


def test_methods_are_compared_across_the_variants_that_hold_them(run):
    variants = "variants: {a: {search: [forward, mrmr]}, b: {search: none, ranking: f_test}}"
    compare = "statistics: {compare: search, quantity: auc}"
    Path("s.yaml").write_text(
        f"dataset: t.csv\nn_genes: [2, 3]\nfigures: []\n{variants}\n{compare}"
    )
    run("--out", OUT)
    means = pd.read_csv(OUT / "summary.csv").groupby("search")["auc"].mean().to_dict()
    found = pd.read_csv(OUT / "intervals.csv", index_col="method")["mean"].to_dict()
    assert found == pytest.approx(means, abs=1e-3) and len(means) == 3
