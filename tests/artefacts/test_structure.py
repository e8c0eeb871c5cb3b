"""Replicates, patients and batches are no signal, whether or not the user names them."""

import numpy as np
import pandas as pd
import pytest

import genesel
from genesel.core.design import Design
from genesel.core.outcome import Classes
from genesel.datasets.catalogue import CATALOGUE
from genesel.datasets.design import numbered_samples
from genesel.datasets.replicates import components, identical, near_identical
from genesel.evaluation.splits import make_split, shuffled
from genesel.settings.estimators import Loocv
from tests.made_up import planted, saved

Y = np.repeat(["a", "b"], 40)


def table(X, y=Y, **columns):
    genes = pd.DataFrame(X.round(4)).add_prefix("g")
    samples = pd.DataFrame({"sample": [f"s{i}" for i in range(len(X))], "class": y, **columns})
    return pd.concat([samples, genes], axis=1)


def summary(tmp_path, tables, **keys):
    paths = [saved(each, tmp_path / f"{number}.csv") for number, each in enumerate(tables)]
    return genesel.run({"dataset": paths, **keys}).summary


def copies(seed, noise, n_genes=300):
    rng = np.random.default_rng(seed)
    return np.repeat(rng.normal(8, 1, (20, n_genes)), 4, 0) + rng.normal(0, noise, (80, n_genes))


@pytest.mark.parametrize("noise", [0.02, 0.4])
def test_unnamed_replicates_give_chance(tmp_path, caplog, noise):
    caplog.set_level("INFO")
    tables = [table(copies(seed, noise)) for seed in range(6)]
    assert summary(tmp_path, tables)["accuracy"].mean() <= 60
    assert "near-identical samples stay on one side of every split (60 repeats" in caplog.text


@pytest.mark.parametrize("name", ["patient", "Patient ID", "subject_id", "Donor"])
def test_a_patient_column_is_used_without_being_told(tmp_path, name):
    people = {name: np.repeat([f"p{i}" for i in range(20)], 4)}
    tables = [table(copies(seed, 1.0), **people) for seed in range(4)]
    assert summary(tmp_path, tables)["accuracy"].mean() <= 62
    told = {"path": saved(tables[0], tmp_path / "t.csv"), "groups": "none"}
    assert genesel.run({"dataset": told}).summary["accuracy"][0] > 65


@pytest.mark.parametrize("name", [name for name, entry in CATALOGUE.items() if entry.bundled])
def test_distinct_samples_of_the_real_sets_stay_apart(name):
    groups = numbered_samples(genesel.load_dataset(name))[0]
    assert len(groups) - groups.max() - 1 == {"srbct": 2, "11_tumors": 1}.get(name, 0)


def test_replicates_of_a_real_study_are_found_at_another_depth():
    study = genesel.load_dataset("leukemia")
    again = 3 * study.X[:10] * np.exp(np.random.default_rng(0).normal(0, 0.1, study.X[:10].shape))
    levels = study.outcome.codes[np.r_[:72, :10]]
    found = near_identical(np.vstack([study.X, again]), levels, None)
    assert found.tolist() == [*range(72), *range(10)]


def test_a_class_that_stands_apart_is_not_one_sample():
    X = np.repeat(np.random.default_rng(0).normal(0, 5, (4, 200)), 5, 0)
    X += np.random.default_rng(1).normal(size=X.shape)
    assert near_identical(X, np.repeat(np.arange(4), 5), None).max() == 19


def test_replicates_are_found_in_a_tall_table():
    rng = np.random.default_rng(0)
    X = np.tile(rng.normal(size=(2000, 60)), (2, 1)) + rng.normal(0, 0.03, (4000, 60))
    assert 2000 <= near_identical(X, np.zeros(4000, int), None).max() + 1 < 2010


def test_identical_samples_join_their_groups():
    values = np.array([[0.0, 1], [2, 3], [-0.0, 1], [4, 5], [6, np.nan], [6, np.nan]])
    assert identical(values).tolist() == [0, 1, 0, 2, 3, 3]
    named = np.array([0, 1, 1, 2, 3, 4])
    assert components(identical(values), named).tolist() == [0, 0, 0, 1, 2, 2]


def batched(seed, n_batches, shift=0.0):
    """The labels follow the batch in 85% of the samples."""
    rng, batch = np.random.default_rng(seed), np.arange(80) % n_batches
    y = (batch % 2) ^ (np.arange(80) // n_batches % 20 < 3)
    X = rng.normal(8, 1, (80, 300)) + rng.normal(0, 0.7, (n_batches, 300))[batch]
    X[:, :5] += shift * y[:, None]
    return table(X, np.array(["a", "b"])[y], batch=[f"run{number}" for number in batch])


@pytest.mark.parametrize("n_batches", [2, 4])
def test_labels_that_follow_a_batch_are_not_significant(tmp_path, n_batches):
    tables = [batched(seed, n_batches) for seed in range(4)]
    figures = summary(tmp_path, tables, permutations=9, n_genes=5)
    assert figures["balanced_accuracy"].mean() <= 60 and figures["p_value"].mean() > 0.25


def test_a_signal_is_found_across_batches(tmp_path):
    assert summary(tmp_path, [batched(seed, 4, 3) for seed in range(2)])["accuracy"].mean() > 85


@pytest.mark.parametrize("batches", [["x", "y"], ["w", "x", "y", "z"]])
def test_a_batch_that_is_the_class_is_refused(cli, batches):
    path = saved(table(copies(0, 5), Batch=np.repeat(batches, 80 // len(batches))), "t.csv")
    assert "coincides with the class" in cli("select", path, "--labels", "class", code=2).stderr
    cli("run", "leukemia_table2", "--dry-run", "--set", f"dataset={{path: {path}, cohort: none}}")


def test_a_column_of_train_and_test_is_no_cohort(tmp_path):
    path = saved(planted().assign(cohort=["train"] * 30 + ["test"] * 10), tmp_path / "t.csv")
    assert genesel.run({"dataset": path}).summary["accuracy"][0] > 90


def test_shuffles_stay_within_cohorts_and_a_patient_on_one_side():
    cohorts, groups = np.arange(30) // 10, np.r_[:29, 0]
    design = Design(Classes.of(np.arange(30) < 13), groups, cohorts, across_cohorts=True)
    before, after = design.outcome.codes, shuffled(design, 0, 1).outcome.codes
    assert (before != after).any() and (np.bincount(cohorts, after)[:2] >= [9, 3]).all()
    train, test = make_split(Loocv(), design, 0, 0, 2)
    assert test.tolist() == [*range(20, 30)] and train.tolist() == [*range(1, 20)]


@pytest.mark.parametrize("blank", [None, "", np.nan])
def test_blank_groups_stand_alone(blank):
    frame = planted(n=60, n_classes=3, shift=4)
    X, y = frame.iloc[:, 2:], frame["class"]
    selector = genesel.GeneSelector().fit(X, y, groups=pd.Series([blank] * 58 + ["p", "p"]))
    assert len(selector.genes_) >= 2 and selector.score(X, y) > 0.95
