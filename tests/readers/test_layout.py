import os
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest

from genesel import select
from genesel.core.errors import InputError
from genesel.datasets.load import load_dataset
from tests.readers.example import (
    CLASSES,
    GENES,
    SAMPLES,
    VALUES,
    assert_same,
    in_columns,
    in_rows,
    label_lines,
    with_label_row,
)
from tests.readers.test_random_layouts import HUMAN

NUMBERED = [f"sample_{k}" for k in range(1, 7)]
SAMPLE_DATA = [
    "id", "ID", "Age", "AGE", "sex", "batch", "Batch2", "patient", "PatientID", "patient_id",
    "SAMPLE_ID", "age_at_diagnosis", "Age (years)", "os_months", "OS.time", "ER status", "label",
    "y", "is_tumor", "tumor_size", "BMI", "RIN", "Unnamed: 0", "Total", "__no_feature",
    "N_unmapped", "diagnosis_code", "survival_5y", "Age at diagnosis (years)",
]  # fmt: skip
LOOKALIKES = [
    "Id2", "STAG2", "STAGE1", "Set", "CALL", "BMI1", "OS9", "PID1", "RIN1",
    "age-1", "SEX1", "REST", "IMPACT", "TYMS", "CLASP1", "MAX", "SMS", "GC", "HR", "AR",
    "sex determining region Y", "HLA class II", "Y00787_s_at", "TIMELESS", "OS-9", "AGE-R1",
]  # fmt: skip


@pytest.fixture
def labels(write):
    return write(label_lines(), "labels.csv")


@pytest.mark.parametrize("transposed", [False, True])
def test_sample_data_is_no_gene_but_lookalikes_are(load, transposed):
    frame = in_rows()
    for name in SAMPLE_DATA + LOOKALIKES:
        frame[name] = [3.0, 9.0, 4.0, 4.0, 7.0, 8.0]
    data = load((frame.T if transposed else frame).to_csv(), "diagnosis")
    assert data.genes.tolist() == GENES + LOOKALIKES
    assert "Left out as not genes: 'id', 'ID', 'Age'" in data.describe()


def test_the_classes_as_numbers_are_no_gene_under_any_name(load):
    data = load(in_rows().assign(sick=[1, 1, 0, 1, 0, 0]).to_csv())
    assert_same(data)
    assert "not genes: 'sick'" in data.describe()


@pytest.mark.parametrize("name", ["", "X", "mouse", "tube"])
def test_a_leading_column_of_numbers_names_the_samples(load, name):
    frame = in_rows().set_axis(range(101, 107)).rename_axis(name)
    assert_same(load(frame.to_csv()), [str(k) for k in range(101, 107)])


def test_names_are_preferred_to_row_numbers(load, labels):
    assert_same(load(in_rows().reset_index().to_csv()))
    assert_same(load(in_rows().rename_axis("tube").reset_index().to_csv()))
    assert_same(load(in_columns().reset_index().to_csv(), labels))


@pytest.mark.parametrize("head", ["index", "Unnamed: 0", "Row.names"])
def test_row_names_that_were_saved_twice_name_the_samples(load, head):
    assert_same(load(in_rows().reset_index(names=head).to_csv()))


def test_row_numbers_get_no_note(load, labels):
    frame = in_rows().reset_index()
    for data in (load_dataset(frame[::-1], "diagnosis"), load(frame.to_csv(), "diagnosis")):
        assert "Left out" not in data.describe() and not data.sample_table
    assert "Left out" not in load(in_columns().reset_index().to_csv(), labels).describe()


@pytest.mark.parametrize("frame", [in_rows(), with_label_row()])
def test_tables_that_are_pasted_side_by_side_must_agree(load, frame):
    def pasted(right):
        halves = [frame.iloc[:, :3].reset_index(), right.reset_index()]
        return load(pd.concat(halves, axis=1).to_csv(index=False), "diagnosis")

    assert_same(pasted(frame.iloc[:, 3:]))
    with pytest.raises(InputError, match="columns 1 and 5 hold the same names in different rows"):
        pasted(frame.iloc[::-1, 3:])


def test_samples_without_names_are_numbered(load):
    assert_same(load(in_rows().to_csv(index=False)), NUMBERED)
    assert_same(load(in_rows()[["diagnosis", *GENES]].to_csv(index=False)), NUMBERED)


def test_the_header_may_hold_the_classes(load):
    frame = in_columns().set_axis(CLASSES, axis=1).rename_axis("class")
    assert_same(load(frame.to_csv()), NUMBERED)
    above = ",".join(["diagnosis", *CLASSES]) + "\n"
    assert_same(load(above + in_columns().to_csv(), "diagnosis"))


def test_annotation_columns_are_no_samples(load):
    frame = with_label_row()
    extras = {"Length": 900, "Strand": "+", "End": 99, "Start": 1, "Chr": 7, "Entrez ID": 5}
    for name, value in (extras | {"Description": "a protein", "remark": "fine"}).items():
        frame.insert(0, name, [None] + [value] * len(GENES))
    data = load(frame.assign(call="P", **{"s6 Detection Pval": 0.01}).to_csv(), need_labels=False)
    assert_same(data)
    assert set(data.descriptions) == {"a protein"}
    assert "Left out as not samples: 'remark', 'Entrez ID', 'Chr'" in data.describe()


def test_a_row_of_descriptions_is_no_sample(load):
    header, body = in_rows().to_csv().split("\n", 1)
    data = load(f"{header}\ndescription{',a protein' * len(GENES)},\n{body}")
    assert_same(data)
    assert set(data.descriptions) == {"a protein"}


def test_ignore_names_columns_and_rows(load, labels):
    assert_same(
        load(in_rows().assign(dust=["1", "2", "x", "4", "5", "6"]).to_csv(), ignore=["dust"])
    )
    assert_same(load(in_columns().assign(dust=1.5).to_csv(), labels, ignore=["dust"]))
    assert "SET" not in load(in_columns().to_csv(), labels, ignore=["SET"]).genes
    with pytest.raises(InputError, match=r"'SEPT3' to ignore\. Did you mean 'SEPT2'"):
        load(in_rows().to_csv(), ignore=["SEPT3"])


def test_repeated_genes_stay_apart(load):
    data = load("id,class,A,A,A#2,A\na,x,1,2,3,4\nb,y,5,6,7,8\n")
    assert data.genes.tolist() == ["A", "A#3", "A#2", "A#4"]
    assert data.values[0].tolist() == [1, 2, 3, 4]


@pytest.mark.parametrize("text", ["sample,class,g\na,x,1\na,y,2\n", "gene,a,a\nclass,x,y\ng,1,2\n"])
def test_repeated_samples_are_refused(load, text):
    with pytest.raises(InputError, match="more than one sample is named 'a'"):
        load(text)


def test_what_has_no_values_is_left_out(load):
    data = load("id,class,g,h\na,x,1,\nb,y,2,NA\nc,y,,\n")
    assert data.values.tolist() == [[1], [2]]
    assert "1 sample without values: 'c'" in data.describe()


def test_an_open_orientation_is_asked_for(load):
    text = ",a,b\nc,1,2\nd,3,4\n"
    with pytest.raises(InputError, match=r"--samples-in rows\|columns"):
        load(text, need_labels=False)
    assert load(text, need_labels=False, samples_in="columns").genes.tolist() == ["c", "d"]


@pytest.mark.parametrize("index_label", ["", False])
@pytest.mark.parametrize("transposed", [False, True])
@pytest.mark.parametrize("n_genes", [1, 2, 8])
@pytest.mark.parametrize("n_samples", [1, 2])
def test_a_tiny_table_to_predict(load, n_samples, n_genes, transposed, index_label):
    frame = in_columns().iloc[-n_genes:, -n_samples:]
    text = (frame if transposed else frame.T).to_csv(index_label=index_label, na_rep="NA")
    data = load(text, need_labels=False, expected_genes=GENES[-n_genes:])
    kept = len(data.samples)  # the last but one has no value of the last gene
    assert (data.samples.tolist(), data.genes.tolist()) == (SAMPLES[-kept:], GENES[-n_genes:])
    assert kept == (1 if n_genes == 1 else n_samples) and data.classes is None
    np.testing.assert_array_equal(data.values, VALUES[-kept:, -n_genes:])


def test_expected_genes_are_genes_and_choose_their_column(load):
    data = load("Time,g\n1,2\n", need_labels=False, expected_genes=["Time", "g"])
    assert data.values.tolist() == [[1, 2]]
    data = load("probe,symbol,a\np1,A,1\np2,B,2\n", need_labels=False, expected_genes=["B"])
    assert data.genes.tolist() == ["A", "B"]


def test_a_few_plain_words_among_many_symbols_are_no_genes(load):
    def genes(names):
        rows = (f"{label},{','.join([value] * len(names))}\n" for label, value in ["x1", "y5"])
        return load(f"class,{','.join(names)}\n{''.join(rows)}").genes.tolist()

    symbols = [f"G{k}" for k in range(200)]
    assert genes([*symbols, "alcohol", "pack_count", "psa"]) == symbols
    flies = [*symbols[:20], "white", "hedgehog"]
    assert genes(flies) == flies


def test_numbers_may_name_the_genes_of_a_count_table(load):
    data = load(
        "NCBI,a,b\nclass,x,y\n71,0,1\n5,0,2\n9,3,3\n12,4,0\n", "class", samples_in="columns"
    )
    assert data.genes.tolist() == ["71", "5", "9", "12"]


def test_gene_names_may_stand_last(load):
    assert_same(
        load(with_label_row().reset_index()[[*SAMPLES, "gene"]].to_csv(index=False), "diagnosis")
    )


def forty_genes():
    values = np.random.default_rng(0).normal(8, 1.5, (6, 40)).round(2)
    return pd.DataFrame(values, pd.Index(SAMPLES, name="sample")).add_prefix("G")


@pytest.mark.parametrize(
    ("name", "place", "like_a_gene", "is_gene"),
    [
        ("TSH", 20, True, False),
        ("CRP (mg/L)", 20, True, False),
        ("Glucose", 20, False, False),
        ("Glucose", 45, True, False),
        ("QRISK", 45, False, False),
        ("QRISK", 20, False, False),
        ("pfs", 20, True, False),
        ("DSS", 20, True, False),
        ("EGFP", 45, True, True),
        ("mCherry", 45, True, True),
        ("ALB", 20, False, True),
    ],
)
def test_a_column_among_human_symbols(load, labels, name, place, like_a_gene, is_gene):
    values = np.random.default_rng(0).normal(8, 1.5, (6, 46)).round(2)
    frame = pd.DataFrame(values[:, 1:], pd.Index(SAMPLES, name="sample"), HUMAN.split())
    frame.insert(place, name, values[:, 0] if like_a_gene else [91, 140, 77, 102, 85, 120])
    assert set(load(frame.to_csv(), labels).genes) == {*HUMAN.split(), *[name][:is_gene]}


@pytest.mark.parametrize("place", [0, 150, 300])
def test_clinical_columns_are_no_genes_wherever_they_stand(load, labels, place):
    rng = np.random.default_rng(0)
    names = np.resize(HUMAN.split(), 300)
    frame = pd.DataFrame(rng.normal(8, 1.5, (6, 300)).round(2), SAMPLES, names)
    # Real genes: silent or abundant under names that HGNC lacks, or named as tests are.
    for name, values in {"SELV": 0, "CYTB": 19.25, "ALB": 21.75, "KIT": [5, 6, 7, 8, 9, 4]}.items():
        frame.insert(75, name, values)
    clinical = ["CRP", "OS", "TTP", "WBC", "AFP", "AGE", "PACKYRS"]
    for name in clinical:
        frame.insert(place + 4 * (place > 75), name, rng.integers(20, 90, 6))
    data = load(frame.to_csv(), labels)
    assert len(data.genes) == 304 and set(data.sample_table) == set(clinical)


def test_a_small_panel_may_measure_a_test_but_no_finding(load, labels):
    frame = (
        forty_genes()
        .iloc[:, :8]
        .set_axis(["AR", "MET", "PSA", "WBC", "SET", "KIT", "PGR", "CRP"], axis=1)
    )
    assert load(frame.to_csv(), labels).genes.tolist() == frame.columns.drop("WBC").tolist()


def test_a_gene_in_words_may_lead_the_rows(load, labels):
    frame = forty_genes().rename(columns={"G0": "Serum albumin", "G39": "Weight (kg)"})
    assert load(frame.T.to_csv(), labels).genes.tolist() == frame.columns.tolist()[:-1]


def test_markers_stay_genes(load, labels):
    ill = np.array(CLASSES) == "ill"
    frame = forty_genes().assign(G20=1 * ill, XIST=9.1 * ill, MARKER=lambda f: f["G1"] + 6 * ill)
    frame = frame.rename(columns={"G0": "run", "G9": "y"})
    for table in (frame, frame.T):
        assert load(table.to_csv(), labels).genes.tolist() == frame.columns.tolist()


def test_a_copy_of_the_outcome_is_no_gene(load):
    frame = forty_genes().assign(G40=[1, 1, 0, 1, 0, 0], diagnosis=CLASSES)
    assert "holding the outcome as numbers: 'G40'" in load(frame.to_csv()).describe()


def test_statistics_get_no_prediction(load):
    frame = forty_genes().set_axis(NUMBERED).T
    frame = frame.assign(logFC=0.3, t=2.5, Overall=frame.mean(axis=1), avg_ill=8.1, chance=0.02)
    data = load(frame.to_csv(), need_labels=False, expected_genes=["G1"])
    assert data.samples.tolist() == NUMBERED


def test_one_samples_counts_need_no_header(load):
    data = load("G1\t5\nG2\t7\n__no_feature\t90\n", need_labels=False, expected_genes=["G2"])
    assert data.genes.tolist() == ["G1", "G2"] and data.values.tolist() == [[5, 7]]


def test_a_layer_chooses_among_a_samples_measures(load, write):
    frame = forty_genes().iloc[3:].T
    text = pd.concat([frame.add_suffix("_count"), 2 * frame.add_suffix("_fpkm")], axis=1).to_csv()
    labels = write(label_lines(), "labels.csv")
    with pytest.raises(InputError, match=r"fits more than one sample.*--layer"):
        load(text, labels)
    np.testing.assert_array_equal(load(text, labels, layer="count").values, frame.T)


@pytest.mark.parametrize("n_genes", [3, 40])
def test_a_stack_without_the_names_of_its_rows_is_refused(load, n_genes):
    long = forty_genes().iloc[:, :n_genes].melt(var_name="ind", value_name="values")
    with pytest.raises(InputError, match=r"stack\(\), which drops"):
        load(long.assign(diagnosis=CLASSES * n_genes).to_csv())


@pytest.mark.parametrize("n_genes", [5, 40])
def test_a_long_table_needs_no_heads_over_its_names(load, labels, n_genes):
    frame = forty_genes().iloc[:, :n_genes].rename_axis(None)
    np.testing.assert_array_equal(load(frame.stack().to_csv(), labels).values, frame)


def test_wells_of_a_long_qpcr_table_are_averaged(load):
    rows = ["a,A,20", "a,A,21", "a,B,Undetermined", "a,B,Undetermined", "b,A,25", "b,B,30"]
    text = "\n".join(["Sample Name,Target Name,CT", *rows])
    data = load(text, need_labels=False)
    assert data.values.tolist() == [[20.5, 40], [25, 30]] and data.scale == "ct"
    with pytest.raises(InputError, match="more than one row for 'A'"):
        load(text.replace("CT", "count"), need_labels=False)


def test_thousands_marks_that_leave_one_reading_are_read(load):
    data = load("id\tclass\tg\th\na\tx\t1,234.5\t567\nb\ty\t8.25\t2,000\n")
    assert data.values.tolist() == [[1234.5, 567], [8.25, 2000]]


def test_a_workbook_with_a_stray_cell(tmp_path):
    path = tmp_path / "stray.xlsx"

    def with_note(place):
        in_rows().to_excel(path)
        book = openpyxl.load_workbook(path)
        book.active[place] = "note"
        book.save(path)
        return load_dataset(path)

    assert_same(with_note("Z30"))
    with pytest.raises(InputError, match="column ALL and row 90,000"):
        with_note("ALL90000")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_file_name_that_is_no_utf8(tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.xlsx")
    in_rows().to_excel(path)
    select(path, out=tmp_path / "out", jobs=1)
    assert "caf\ufffd.xlsx: 6 samples" in (tmp_path / "out" / "report.html").read_text("utf-8")
