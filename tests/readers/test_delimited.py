import csv
import gzip

import pytest

from genesel.core.errors import InputError
from genesel.datasets.load import load_dataset
from genesel.readers import files
from tests.readers.example import assert_same, in_rows, with_label_row

SAVED_AS = {
    "plain": {},
    "tabs": {"sep": "\t"},
    "bars": {"sep": "|"},
    "spaces": {"sep": " ", "na_rep": "NA"},
    "decimal commas": {"sep": ";", "decimal": ","},
    "spaces and decimal commas": {"sep": " ", "decimal": ",", "na_rep": "NA"},
    "quoted decimal commas": {"decimal": ","},
    "all quoted": {"quoting": csv.QUOTE_ALL},
    "R's write.csv": {"quoting": csv.QUOTE_NONNUMERIC, "index_label": ""},
    "R's write.table": {"sep": " ", "index_label": False, "quoting": csv.QUOTE_NONNUMERIC},
    "short header": {"sep": "\t", "index_label": False},
    "Windows": {"lineterminator": "\r\n"},
    "old Mac": {"lineterminator": "\r"},
}
EDITS = {
    "titles": lambda text: "My study\nExported on Monday, by me\n\n" + text,
    "padded title": lambda text: "My study,,,,,,\n,,,,,,\n" + text,
    "comments": lambda text: "# made by: a, b; c\n" + text + "# end\n",
    "commented header": lambda text: "# a note\n#" + text,
    "empty rows": lambda text: text.replace("\n", "\n\n,,,\n"),
    "trailing delimiters": lambda text: text.replace("\n", ",,\n"),
    "trailing delimiters under the header": lambda t: t.replace("\n", ",\n").replace(
        ",\n", "\n", 1
    ),
    "empty first column": lambda text: "," + text.replace("\n", "\n,"),
    "padded cells": lambda text: text.replace(",", " , "),
    "footnote": lambda text: text + "\nValues are log ratios\n",
    "no last line end": str.rstrip,
    "typographic minus": lambda text: text.replace(",-", ",−"),
}


@pytest.fixture(params=[in_rows, with_label_row])
def frame(request):
    return request.param()


@pytest.mark.parametrize("way", SAVED_AS)
def test_ways_of_saving(load, frame, way):
    options = SAVED_AS[way]
    if "decimal" in options:
        frame = frame.map(lambda cell: str(cell).replace(".", ","), na_action="ignore")
    assert_same(load(frame.to_csv(**options), "diagnosis"))


@pytest.mark.parametrize("edit", EDITS)
def test_edits(load, frame, edit):
    assert_same(load(EDITS[edit](frame.to_csv()), "diagnosis"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(load, frame, encoding):
    assert_same(load(frame.to_csv().encode(encoding), "diagnosis"))


def test_gzip(write, frame):
    packed = gzip.compress(frame.to_csv().encode())
    assert_same(load_dataset(write(packed, "table.csv.gz")))
    with pytest.raises(InputError, match=r"cut\.csv\.gz: cannot be read"):
        load_dataset(write(packed[:-20], "cut.csv.gz"))


def test_quoted_cells_may_hold_anything(load):
    text = 'gene,description,a,b\nclass,,x,y\n"g,1","two\nlines, ""quoted""",1,2\ng2,5" UTR,3,4\n'
    data = load(text)
    assert data.genes.tolist() == ["g,1", "g2"]
    assert data.descriptions.tolist() == ['two lines, "quoted"', '5" UTR']


def test_a_row_that_is_commented_out_is_named(load):
    data = load("id,class,g\na,x,1\n#b,x,2\nc,y,3\n")
    assert data.samples.tolist() == ["a", "c"]
    assert "'#b'" in data.describe()


def test_names_may_all_start_with_a_hash(load):
    assert load("id,class,g\n#1,x,1\n#2,y,3\n").samples.tolist() == ["#1", "#2"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("id,class,g\n", "no table"),
        ("just\nsome\nwords\n", "one column"),
        (b"PK\x03\x04\x00\x00\x08", "not text"),
        ("id,class,g,h\na,x,1,2\nb,y,3,4\nc,y,5", r"row 4 \('c'\): 3 cells.*cut off"),
        ("id,class,g,h\na,x,1,2\nb,y,3,4\nc", r"row 4 \('c'\): 1 cell.*cut off"),
        ("id,class,g,h\na,x,1,2\nb,y,3,4,5\nc,y,5,6\n", r"row 3 \('b'\): 5 cells"),
        ('id,g,class\na,1,"x"\nb,2,"y', "cut off inside quotes"),
        ("id,class,g,h\na,x,1,2\nb,y,3,oops\nc,y,5,6\n", "sample 'b', gene 'h'.*'oops'"),
        ("id,class,g,h\na,x,1,2\nb,y,3,-Inf\n", "sample 'b', gene 'h'.*'-Inf'"),
        ("id,class,g,h\na,x,1,2%\nb,y,3,4%\n", "sample 'a', gene 'h'.*'2%'"),
        ("id;class;g;h\na;x;1,5;2,25\nb;y;3.5;4,5\n", r"'3\.5'"),
        ("id\tclass\tg\th\na\tx\t1,234\t567\nb\ty\t89\t2,000\n", "thousands mark"),
        ("id;class;g;h\na;x;1.234;567\nb;y;89;2.000\n", "thousands mark"),
        ("0.5,1.5,2.5\n3.5,4.5,5.5\n", "expected a header"),
    ],
)
def test_refusals(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text)


def test_a_table_past_the_limits_is_refused(write, monkeypatch):
    text = "id,class,g\n" + "a,x,1\n" * 1000
    monkeypatch.setattr(files, "MOST_VALUES", 100)
    with pytest.raises(InputError, match="more than 100 values"):
        load_dataset(write(text))
    monkeypatch.setattr(files, "MOST_BYTES", 1000)
    with pytest.raises(InputError, match="GB of text"):
        load_dataset(write(gzip.compress(text.encode()), "table.csv.gz"))


def test_text_under_the_name_of_a_workbook(write):
    assert_same(load_dataset(write(in_rows().to_csv(sep="\t"), "table.xls")))
    with pytest.raises(InputError, match="HTML or XML"):
        load_dataset(write(in_rows().to_html(), "table.xls"))


def test_names_that_are_shielded_from_excel(load):
    frame = with_label_row().rename(index='="{}"'.format)
    assert_same(load(frame.to_csv(quoting=csv.QUOTE_NONE, quotechar="'")))


def test_a_table_that_was_printed_in_blocks_is_not_cut_down_to_the_last(load):
    first = "gene,a,b,c,d\n" + "".join(f"G{k},1,2,3,4\n" for k in range(20))
    last = "gene,e,f\n" + "".join(f"G{k},5,6\n" for k in range(22))
    with pytest.raises(InputError, match="above row 22 have another length"):
        load(first + last, need_labels=False)
