import numpy as np
import pandas as pd
import pytest

from genesel.core.errors import InputError
from genesel.datasets.load import load_dataset

DIED = np.arange(12) % 2 == 0
TIMES = np.arange(12) * 2.5 + 1
AGES = [31, 45, 52, 67, 70, 38, 59, 61, 44, 73, 66, 50]


def study(event=1, censored=0, **more):
    values = np.random.default_rng(0).normal(8, 1, (12, 4)).round(2)
    frame = pd.DataFrame(values, [f"s{k}" for k in range(12)], ["G1", "G2", "G3", "G4"])
    known = {"T2": TIMES, "E2": np.where(DIED, event, censored)}
    return frame.rename_axis("sample").assign(**known | more)


@pytest.mark.parametrize(
    "coding",
    [(1, 0), (2, 1), ("TRUE", "FALSE"), ("Dead", "Alive"), ("1:DECEASED", "0:LIVING"),
     ("yes", "no"), (1.0, 0.0), ("relapse", "no relapse")],
)  # fmt: skip
def test_events_as_people_code_them(load, coding):
    data = load(study(*coding).to_csv(), survival="T2,E2")
    assert data.outcome.event.tolist() == DIED.tolist()
    assert data.outcome.time.tolist() == TIMES.tolist()
    assert data.genes.tolist() == ["G1", "G2", "G3", "G4"]
    assert "Read 6 events from 'E2'" in data.describe()


@pytest.mark.parametrize(
    ("frame", "survival", "message"),
    [
        (study("A", "B"), "T2,E2", "which value of 'E2' is the event"),
        (study(E2=[0, 1, 2] * 4), "T2,E2", "which value"),
        (study(censored=1).rename(columns={"E2": "censored"}), "T2,censored", "which value"),
        (study(T2=TIMES - 2), "T2,E2", r"'s0' has a negative time \(-1"),
        (study(E2=[1] + [0] * 11), "T2,E2", "too few events"),
        (study(), "E2,T2", "time first"),
        (study(), "T2", "two columns"),
        (study(), "T2,E3", "no column 'E3'"),
    ],
)
def test_survival_refusals(load, frame, survival, message):
    with pytest.raises(InputError, match=message):
        load(frame.to_csv(), survival=survival)


def test_the_event_can_be_named(load):
    assert load(study("A", "B").to_csv(), survival="T2,E2=A").outcome.event.tolist() == list(DIED)


def test_outcomes_and_design_from_a_file(load, write):
    frame = study(site=list("uv") * 6, age=[None, *AGES[1:]], note="x")
    frame.loc["s3", "T2"] = None
    sheet = write(frame.iloc[::-1, 4:].to_csv(sep=";", decimal=","), "clinic.csv")
    table = frame.iloc[:, :4].T.to_csv()
    data = load(table, survival=f"{sheet}:T2,E2", cohort="site", covariate=["age", "G4"])
    assert data.outcome.time.tolist() == np.delete(TIMES, 3).tolist()
    assert "1 sample without an outcome: 's3'" in data.describe()
    assert data.cohorts[:2].tolist() == ["u", "v"] and list(data.sample_table) == ["note"]
    assert data.covariates["age"][:2].tolist() == ["", "45.0"] and "G4" not in data.genes
    assert load(table, outcome=f"{sheet}:age").outcome.values.tolist() == AGES[1:]


def test_labels_point_to_the_right_option(load):
    with pytest.raises(InputError, match="--outcome age"):
        load(study(age=AGES).to_csv(), "age")
    data = load(study().rename(columns={"T2": "os_months"}).to_csv(), "E2")
    assert "--survival os_months,E2" in data.describe()
    with pytest.raises(InputError, match="For classes, use --labels"):
        load(study("a", "b").to_csv(), outcome="E2")


def test_frames_take_names_series_and_arrays():
    frame = study()
    genes = frame.iloc[:, :4]
    structured = np.rec.fromarrays([DIED, TIMES], names=["event", "time"])
    for table, survival in [
        (frame, "T2,E2"),
        (frame, (frame["T2"][::-1], frame["E2"])),
        (genes.T, frame[["T2", "E2"]][::-1]),
        (genes.to_numpy(), structured),
    ]:
        data = load_dataset(table, survival=survival)
        np.testing.assert_array_equal(data.values, genes)
        assert (data.outcome.time == TIMES).all() and (data.outcome.event == DIED).all()
    with pytest.raises(InputError, match="12 samples, but 'labels' has 2 values"):
        load_dataset(genes, ["a", "b"])


def test_several_files_are_cohorts_on_their_shared_genes(write):
    first = study("a", "b").rename(columns={"E2": "class"}).drop(columns="T2")
    second = first.rename(columns={"class": "diagnosis"}).iloc[:, :0:-1]
    data = load_dataset([write(first.to_csv(), "x.csv"), write(second.T.to_csv(), "y.csv")])
    assert data.genes.tolist() == ["G2", "G3", "G4"]
    assert data.cohorts.tolist() == ["x"] * 12 + ["y"] * 12 and data.samples[12] == "y:s0"
    np.testing.assert_array_equal(data.values[:12], data.values[12:])
    assert data.classes.tolist() == ["a", "b"] * 12


def test_a_catalogue_study_has_columns_to_name():
    assert load_dataset("tuberculosis", cohort="none").cohorts is None
    data = load_dataset("lymphoma", survival="time,event", cohort="treatment")
    assert len(set(data.cohorts)) == 2 and "treatment" not in data.sample_table
