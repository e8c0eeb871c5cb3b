import csv
import gzip
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from genesel.core.errors import InputError
from genesel.datasets.load import load_dataset
from tests.readers.example import (
    CLASSES,
    SAMPLES,
    VALUES,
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
    with pytest.raises(InputError, match=r"declares 7 genes, but there are 8\.$"):
        load_dataset(write(gct().replace("8\t6", "7\t6"), "a.gct"))
    with pytest.raises(InputError, match=r"declares 9 genes.*cut off"):
        load_dataset(write(gct().replace("8\t6", "9\t6"), "a.gct"))
    with pytest.raises(InputError, match=r"2 labels, but a\.gct has 6 samples"):
        load_dataset(write(gct(), "a.gct"), write("2 2 1\n# a b\n0 1\n", "b.cls"))


def test_all_that_a_gct_declares_are_genes(write):
    fly = ["y", "dx", "os", "row", "rin", "age", "run", "total"]
    frame = in_columns().set_axis(fly)
    frame.insert(0, "Description", "na")
    text = "#1.2\n8\t6\n" + frame.to_csv(sep="\t")
    assert load_dataset(write(text, "a.gct"), need_labels=False).genes.tolist() == fly


def test_a_sample_of_a_gct_can_be_ignored(write):
    data = load_dataset(write(gct(), "a.gct"), ignore=["s5"], need_labels=False)
    np.testing.assert_array_equal(data.values, np.delete(VALUES, 4, 0))


def test_values_in_a_gct_mean_what_they_mean_in_any_table(write):
    def values(*cells):
        rows = "".join(f"G{k}\tna\t{cell}\t31\t25\n" for k, cell in enumerate(cells))
        text = f"#1.2\n{len(cells)}\t3\nName\tDescription\ta\tb\tc\n{rows}"
        return load_dataset(write(text, "a.gct"), need_labels=False).values[0].tolist()

    assert values("28.5", "Undetermined") == [28.5, 40]
    with pytest.raises(InputError, match="thousands mark"):
        values("1,607", "237")


def test_cmap_marks_a_missing_label_with_a_number(write):
    frame = with_label_row()
    frame.iloc[0, 0] = -666
    frame.insert(0, "pr_gene_symbol", [-666, *"ABCDEFGH"])
    data = load_dataset(write("#1.3\n8\t6\t1\t1\n" + frame.to_csv(sep="\t"), "a.gct"))
    assert data.classes.tolist() == CLASSES[1:]
    assert data.gene_table["symbol"].tolist() == list("ABCDEFGH")


def test_a_class_name_may_hold_spaces_only_between_tabs(write):
    table = write(gct(), "a.gct")
    with pytest.raises(InputError, match="declares 2 classes, but names 3"):
        load_dataset(table, write("6 2 1\n# very ill well\n0 0 1 0 1 1", "b.cls"))
    data = load_dataset(table, write("6 2 1\n#\tvery ill\twell\n0 0 1 0 1 1", "b.cls"))
    assert data.outcome.names == ("very ill", "well")


def series_matrix(rows, values=True):
    head = "".join("\t".join([f"!Sample_{kind}", *texts]) + "\n" for kind, texts in rows)
    body = (in_columns() if values else in_columns()[:0]).to_csv(sep="\t")
    return f"{head}!series_matrix_table_begin\n{body}!series_matrix_table_end\n"


def test_a_repeated_characteristic_is_one_label(write):
    first, second = ["drug: A"] * 3 + ["drug: B"] + ["drug: no"] * 2, ["", "", "drug: B", "drug: A"]
    text = series_matrix([("characteristics_ch1", first), ("characteristics_ch1", second)])
    assert load_dataset(write(text), "drug").classes.tolist() == [
        "A",
        "A",
        "A+B",
        "A+B",
        "no",
        "no",
    ]


@pytest.mark.parametrize("name", ["description", "!Sample_description"])
def test_any_sample_row_can_be_the_labels(write, name):
    assert_same(load_dataset(write(series_matrix([("description", CLASSES)])), name))


@pytest.mark.parametrize("names_in", ["geo_accession", "title"])
def test_a_series_matrix_without_values_labels_a_table(write, names_in):
    rows = {"geo_accession": list("abcdef"), "title": list("uvwxyz"), "type": ["SRA"] * 6}
    rows |= {names_in: SAMPLES[::-1], "characteristics_ch1": [f"state: {c}" for c in CLASSES[::-1]]}
    labels = write(series_matrix(rows.items(), values=False), "GSE1_series_matrix.txt")
    for given in (labels, f"{labels}:state"):
        assert_same(load_dataset(write(in_columns().to_csv()), given))


def test_a_series_matrix_may_be_saved_as_a_workbook(write, tmp_path):
    states = [f"state: {label}" for label in CLASSES]
    text = series_matrix([("geo_accession", SAMPLES), ("characteristics_ch1", states)])
    rows, path = csv.reader(text.splitlines(), delimiter="\t"), tmp_path / "GSE1.xlsx"
    pd.DataFrame(list(rows)).to_excel(path, header=False, index=False)
    assert_same(load_dataset(path, "state"))
    assert_same(load_dataset(write(in_columns().to_csv()), f"{path}:state"))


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


def arff(attributes, rows):
    heads = "".join(f"@attribute {attribute}\n" for attribute in attributes)
    return f"@relation r\n{heads}@data\n{rows}\n"


@pytest.mark.parametrize(
    ("more", "rows"),
    [
        ([], "8.525,0,a, {1}\n2,3,b,{2.5}"),
        ([], "{0 8.525}, {1}\n{0 2, 1 3, 2 b}"),
        ([], "8.525\t0\ta % first\n2  '3'  \"b\""),
        (['when date "yyyy-MM-dd HH"'], "8.525,0,a,'2020-01-01 10'\n2,3,b,?"),
        (["slide string"], "8.525,0,a,100\n2,3,b,151"),
        (["'the note' string"], "8.525,0,a,'5%, it\\'s {so}'\n2,3,b,\"x\""),
    ],
)
def test_arff_follows_its_specification(write, more, rows):
    text = arff(["g1 integer", "g2 NUMERIC", "class{a, b}", *more], rows)
    data = load_dataset(write(text, "a.arff"))
    assert (data.genes.tolist(), data.classes.tolist()) == (["g1", "g2"], ["a", "b"])
    np.testing.assert_array_equal(data.values, [[8.525, 0], [2, 3]])
    assert ("weights" in data.describe()) == ("{1}" in rows)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("1,a\n2", r"row 6: 1 value for 2 attributes\. It may be cut off"),
        ("1,1,a\n2,3,b", r"row 5: 3 values for 2 attributes\.$"),
        ("1,a\n2,c", "'class' has 'c', which it does not declare"),
        ("{0 1}\n{2 b}", "row 6: expected pairs of an index below 2"),
    ],
)
def test_a_broken_arff_is_refused(write, rows, cause):
    with pytest.raises(InputError, match=cause):
        load_dataset(write(arff(["g numeric", "class {a,b}"], rows), "a.arff"))


def test_res(write):
    frame = in_columns().astype(str) + "\tP"
    rows = "".join(
        f"about it\t{gene}\t" + "\t".join(row) + "\n" for gene, *row in frame.itertuples()
    )
    head = "Description\tAccession\t" + "\t\t".join(SAMPLES) + "\n\tchip 1\t\tchip 2\n8\n"
    labels = write("6 2 1\n# ill well\n0 0 1 0 1 1\n", "a.cls")
    assert_same(load_dataset(write(head + rows, "a.res"), labels))


def test_gds(write):
    names = [f"GSM{number}" for number in range(6)]
    frame = in_columns().set_axis(names, axis=1).rename_axis("ID_REF")
    frame.insert(0, "IDENTIFIER", list("ABCDEFGH"))
    subsets = "".join(
        f"^SUBSET = GDS1_1\n!subset_description = {name}\n!subset_sample_id = {members}\n"
        "!subset_type = disease state\n"
        for name, members in [("ill", "GSM0,GSM1,GSM3"), ("well", "GSM2,GSM4,GSM5")]
    )
    body = frame.assign(**{"Gene ID": range(8)}).to_csv(sep="\t", na_rep="null")
    text = f"^DATASET = GDS1\n{subsets}!dataset_table_begin\n{body}!dataset_table_end\n"
    data = load_dataset(write(text, "GDS1.soft"), "disease state")
    assert_same(data, names)
    assert data.gene_table["symbol"].tolist() == list("ABCDEFGH")


def test_an_olink_export(write):
    frame = in_rows().assign(deviation=0.1)
    text = (
        f"study,NPX Manager\nNPX data\nPanel{',A' * 10}\nAssay,{','.join(frame)}\n"
        f"OlinkID{',OID1' * 8},,\n\n{frame.to_csv(header=False)}\n"
        f"LOD{',1' * 8},,\nMissing Data freq.{',2%' * 8},,\n"
    )
    assert_same(load_dataset(write(text), "diagnosis"))


def test_a_nanostring_collector_export(write):
    frame = in_columns()
    frame.insert(0, "Accession", [f"NM_{number}" for number in range(8)])
    probes = "".join(f"Endogenous,{line}\n" for line in frame.to_csv(header=False).split())
    text = (
        f"File Attributes{',' * 8}\nFile name,,,{','.join('abcdef')}\n"
        f"Sample ID,,,{','.join(SAMPLES)}\nLane Attributes{',' * 8}\nLane ID,,,1,2,3,4,5,6\n"
        f"Comments,,,{','.join(CLASSES)}\nCode Class,Name,Accession{',' * 6}\n{probes}"
    )
    assert_same(load_dataset(write(text), "Comments"))


@pytest.mark.parametrize(
    ("name", "text", "way_out"),
    [
        ("a.rds", "", "write.csv"),
        ("a.CEL.gz", "", "RMA"),
        ("a.RCC", "<Header>", "nSolver"),
        ("GSE1_family.soft", "^DATABASE = GeoMiame\n^SERIES = GSE1\n", "matrix file"),
    ],
)
def test_what_is_not_read_is_told_the_way_out(write, name, text, way_out):
    with pytest.raises(InputError, match=way_out):
        load_dataset(write(text, name))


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
        ("all_aml_train.gct", None, 7070, [11, 27]),
        ("all_aml_test.gct", None, 7070, [14, 21]),
        ("Leukemia_hgu95av2.gct", "Leukemia.cls", 12515, [24, 24]),
        ("GSE20986_series_matrix.txt.gz", "tissue", 54613, [3, 3, 3, 3]),
        ("GSE285754_series_matrix.txt.gz", "ev treatment", 757, [8, 10]),
        ("02_SRBCT.arff", None, 2308, [11, 18, 25, 29]),
        ("9_Tumors.mat", None, 5726, [2, 6, 6, 6, 7, 8, 8, 8, 9]),
        ("Leukemia2.mat", None, 11225, [20, 24, 28]),
        ("data_set_ALL_AML_train.csv", "all-aml-class.txt", 7070, [11, 27]),
        ("../all-aml.txt", "all-aml-class.txt", 7070, [25, 47]),
    ],
)
def test_published_files(reference, monkeypatch, name, labels, genes, sizes):
    monkeypatch.chdir(reference / "data/outside/formats")
    data = load_dataset(name, labels)
    assert data.values.shape == (sum(sizes), genes), data.describe()
    assert sorted(Counter(data.classes).values()) == sizes
    assert not data.counts
