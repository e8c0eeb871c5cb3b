import gzip
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from genesel.core.errors import InputError
from genesel.datasets.load import load_dataset
from tests.readers.example import (
    CLASSES,
    assert_same,
    in_columns,
    in_rows,
    with_label_row,
)


def gct():
    frame = in_columns().rename_axis("Name")
    frame.insert(0, "Description", "na")
    return "#1.2\n8\t6\n" + frame.to_csv(sep="\t")


@pytest.mark.parametrize(
    "cls",
    [
        "# ill well\n0 0 1 0 1 1",
        "#well ill\n1 1 0 1 0 0",
        "# ill well\n1 1 2 1 2 2",
        "# well ill\n" + " ".join(CLASSES),
    ],
)
def test_gct_finds_its_cls(write, cls):
    write(f"6 2 1\n{cls}\n", "a.cls")
    assert_same(load_dataset(write(gct(), "a.gct")))


def test_gct_13_has_sample_data(write):
    frame = pd.concat([in_columns()[:1].rename(index={"NA": "dust"}), with_label_row()])
    frame.insert(0, "weird", 5)
    assert_same(load_dataset(write("#1.3\n8\t6\t1\t2\n" + frame.to_csv(sep="\t"), "a.gct")))


def test_gct_and_cls_must_have_their_declared_sizes(write):
    with pytest.raises(InputError, match="declares 9 genes"):
        load_dataset(write(gct().replace("8\t6", "9\t6"), "a.gct"))
    with pytest.raises(InputError, match=r"2 labels, but a\.gct has 6 samples"):
        load_dataset(write(gct(), "a.gct"), write("2 2 1\n# a b\n0 1\n", "b.cls"))


def test_series_matrix(write):
    pairs = [[f'"state: {label}"', '"age: 5"'] for label in CLASSES]
    pairs[2].reverse()
    head = "".join(
        "\t".join(["!Sample_characteristics_ch1", *row]) + "\n" for row in zip(*pairs, strict=True)
    )
    body = in_columns().rename_axis("ID_REF").to_csv(sep="\t", quoting=2, na_rep="null")
    start = f'!Series_title\t"T"\n\n{head}!series_matrix_table_begin\n'
    text = f"{start}{body}!series_matrix_table_end\n"
    path = write(gzip.compress(text.encode()), "GSE1_series_matrix.txt.gz")
    assert_same(load_dataset(path, "state"))
    with pytest.raises(InputError, match="Candidates: 'state'"):
        load_dataset(path)
    with pytest.raises(InputError, match="cut off"):
        load_dataset(write(start + body))
    with pytest.raises(InputError, match="holds no values"):
        load_dataset(write(f'{start}"ID_REF"\t"GSM1"\n!series_matrix_table_end\n'))


@pytest.mark.parametrize(
    "rows", ["1.5,0,1,'a b'\n% note\n?, 2, 0, c", "{0 1.5,2 1}\n{0 ?,1 2,3 c}"]
)
def test_arff(write, rows):
    text = (
        "% note\n@RELATION r\n@attribute 'g 1' numeric\n@attribute g2 real\n"
        f"@attribute flag {{0,1}}\n@attribute kind {{'a b',c}}\n@DATA\n{rows}\n"
    )
    data = load_dataset(write(text, "a.arff"))
    assert (data.genes.tolist(), data.classes.tolist()) == (["g 1", "g2"], ["a b", "c"])
    np.testing.assert_array_equal(data.values, [[1.5, 0], [np.nan, 2]])


def test_workbook(tmp_path):
    path = tmp_path / "a.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"Read me": ["A note"]}).to_excel(book, sheet_name="notes", index=False)
        in_rows().to_excel(book, sheet_name="rows", startrow=2, startcol=1)
    assert_same(load_dataset(path))
    with pd.ExcelWriter(path, mode="a") as book:
        with_label_row().to_excel(book, sheet_name="columns")
    assert_same(load_dataset(path, sheet="columns"))
    with pytest.raises(InputError, match=r"'rows', 'columns'\. Name one with --sheet"):
        load_dataset(path)
    with pytest.raises(InputError, match="no sheet 'x'"):
        load_dataset(path, sheet="x")


@pytest.mark.parametrize("name", ["a.xlsx", "a.mat", "a.npz", "a.arff", "a.csv.gz"])
def test_a_damaged_file_is_named(write, name):
    with pytest.raises(InputError, match=f"{name}: cannot be read"):
        load_dataset(write("not what its name says\n" * 20, name))


def test_a_missing_file_gets_a_suggestion(write):
    with pytest.raises(InputError, match=r"Did you mean 'table\.csv'"):
        load_dataset(write("").with_name("tabel.csv"))


@pytest.mark.parametrize(
    ("name", "labels", "genes", "sizes"),
    [
        ("all_aml_train.gct", None, 7129, [11, 27]),
        ("all_aml_test.gct", None, 7129, [14, 21]),
        ("Leukemia_hgu95av2.gct", "Leukemia.cls", 12564, [24, 24]),
        ("GSE20986_series_matrix.txt.gz", "tissue", 54675, [3, 3, 3, 3]),
        ("GSE285754_series_matrix.txt.gz", "ev treatment", 757, [8, 10]),
        ("02_SRBCT.arff", None, 2308, [11, 18, 25, 29]),
        ("9_Tumors.mat", None, 5726, [2, 6, 6, 6, 7, 8, 8, 8, 9]),
        ("Leukemia2.mat", None, 11225, [20, 24, 28]),
        ("data_set_ALL_AML_train.csv", "all-aml-class.txt", 7129, [11, 27]),
        ("../all-aml.txt", "all-aml-class.txt", 7129, [25, 47]),
    ],
)
def test_published_files(reference, monkeypatch, name, labels, genes, sizes):
    monkeypatch.chdir(reference / "data/outside/formats")
    data = load_dataset(name, labels)
    assert data.values.shape == (sum(sizes), genes), data.describe()
    assert sorted(Counter(data.classes).values()) == sizes
    assert not data.counts
