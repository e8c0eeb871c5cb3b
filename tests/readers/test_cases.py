"""Files as laboratories deliver them. The values are invented."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from genesel.core.errors import InputError
from genesel.datasets.load import load_dataset


@pytest.fixture(autouse=True)
def in_the_cases_folder(monkeypatch):
    monkeypatch.chdir(Path(__file__).parent / "cases")


def numbered(count):
    return {f"GEN{k}" for k in range(1, count + 1)}


@pytest.mark.parametrize(
    ("table", "labels", "n_genes", "sizes"),
    [
        ("nanostring.tsv", "labels.csv", 40, [12, 12]),
        ("controls.tsv", "labels.csv", 40, [12, 12]),
        ("clinical.csv", None, 60, [20, 20]),
        ("seurat.csv", "celltype", 80, [30, 30]),
        ("maxquant_whole.tsv", "maxquant_labels.csv", 60, [6, 6]),
        ("olink.csv", "Treatment", 30, [10, 10]),
        ("forty.tsv", "cbioportal.txt:ER_STATUS", 40, [15, 15]),
        ("forty.tsv", "gdc_clinical.tsv:er_status", 40, [15, 15]),
        ("on_off_marker.csv", None, 12, [5, 25]),
        ("undetermined.csv", None, 12, [12, 12]),
        ("few_counts.tsv", "few_labels.csv", 400, [3, 3]),
        ("date_format.xlsx", "labels.csv", 40, [12, 12]),
    ],
)
def test_genes_and_classes(table, labels, n_genes, sizes):
    data = load_dataset(table, labels)
    assert set(data.genes) == numbered(n_genes)
    assert data.outcome.sizes.tolist() == sizes


@pytest.mark.parametrize(
    ("table", "labels"),
    [
        ("bam.tsv", "labels.csv"),
        ("cel.tsv", "labels.csv"),
        ("tcga.tsv", "patients.csv"),
        ("dots.tsv", "patients.csv"),
        ("lower.tsv", "patients.csv"),
        ("bam.tsv", "fastq_sheet.csv:condition"),
    ],
)
def test_labels_reach_respelt_samples(table, labels):
    assert load_dataset(table, labels).classes.tolist() == ["case", "control"] * 12


def test_row_numbers_are_no_sample_names():
    data = load_dataset("numbered_samples.csv", "numbered_samples_labels.csv")
    right = pd.read_csv("numbered_samples_labels.csv", index_col="sample")["diagnosis"]
    assert data.classes.tolist() == right[data.samples.astype(int)].tolist()


def test_rows_in_another_order_give_the_same_genes():
    first, second = (
        load_dataset(name, need_labels=False, expected_genes=["GEN1"])
        for name in ("nanostring_new.tsv", "nanostring_reordered.tsv")
    )
    ordered = [data.values[:, data.genes.argsort()] for data in (first, second)]
    np.testing.assert_array_equal(*ordered)


def test_maxquant_has_decoys_and_zeros_that_are_no_values():
    data = load_dataset("maxquant.tsv", "maxquant_labels.csv")
    assert data.values.shape == (20, 208) and data.scale == "linear"
    assert np.isnan(data.values).any() and not (data.values == 0).any()


def test_undetermined_is_the_last_cycle():
    data = load_dataset("on_off_marker.csv")
    marker = data.values[:, data.genes == "GEN1"].ravel()
    assert data.scale == "ct" and ((marker == 40) == (data.classes == "control")).all()


@pytest.mark.parametrize(("name", "column"), [("gdc.tsv", "unstranded"), ("quant.sf", "NumReads")])
def test_a_quantifiers_file_is_one_sample(name, column):
    data = load_dataset(name, need_labels=False, expected_genes=["GEN1"])
    right = pd.read_csv(name, sep="\t", comment="#", index_col=0)[column]
    assert set(data.genes) == numbered(200)
    assert data.values.tolist() == [right[data.genes].tolist()]


def test_a_date_format_hides_no_number():
    data = load_dataset("date_format.xlsx", "labels.csv")
    assert data.values[0, data.genes == "GEN19"] == 1060  # 25 November 1902


@pytest.mark.parametrize(
    ("table", "labels", "message"),
    [("long.csv", "cell_type", "long table"), ("thousands.csv", None, "thousands mark")],
)
def test_refusals(table, labels, message):
    with pytest.raises(InputError, match=message):
        load_dataset(table, labels)
