import pandas as pd
import pytest

from genesel.core.errors import InputError
from genesel.datasets.load import load_dataset
from tests.readers.example import CLASSES, SAMPLES, assert_same, in_columns, in_rows, label_lines


def table(*labels, name="class"):
    return f"id,{name},g\n" + "".join(f"s{k},{label},{k}.5\n" for k, label in enumerate(labels))


def test_labels_stay_as_typed_but_for_outer_spaces(load):
    assert load(table("0", "1", " 1 ", "None", "007")).y.tolist() == ["0", "1", "1", "None", "007"]


def test_words_for_unknown_are_no_class(load):
    labels = ["NAT", "[Not Available]", "Not Reported", "unknown", "--", "+", "-"]
    assert load(table(*labels)).classes.tolist() == ["NAT", "+", "-"]


@pytest.mark.parametrize("code", ["-666", "(666)", "666-", "−666", "-999.0", '"-99,00"'])
def test_a_code_for_unknown_is_no_class_however_it_is_shown(load, code):
    assert load(table("x", code, "y")).classes.tolist() == ["x", "y"]


def test_a_code_for_unknown_is_a_value_among_its_like(load):
    data = load(table(-99, -80, 12, -999, 30, name="change"), outcome="change")
    assert data.y.tolist() == [-99, -80, 12, 30]


def test_an_invisible_character_makes_no_class(load):
    assert load(table("x", "x\u200b", "\ufeffy")).classes.tolist() == ["x", "x", "y"]


def test_a_header_is_not_the_name_of_a_sample_that_the_file_lacks(load, write):
    labels = write("sample,state\nsample_1,x\nsample_2,y\n", "labels.csv")
    for named in (labels, f"{labels}:state"):
        data = load("gene,sample_1,sample_2,sample_3\ng,1,2,3\nh,4,5,6\n", named)
        assert data.classes.tolist() == ["x", "y"]


def test_labels_reach_the_names_that_star_gives(load, write):
    text = "gene,S11Aligned.sortedByCoord.out.bam,S1Aligned.sortedByCoord.out.bam\ng,1,2\nh,4,5\n"
    assert load(text, write("S1,x\nS11,y\n", "labels.csv")).classes.tolist() == ["y", "x"]


def test_labels_as_a_dict_or_a_frame_of_one_column():
    frame = in_rows()
    labels = frame.pop("diagnosis")[::-1]
    assert_same(load_dataset(frame, labels.to_dict()))
    assert_same(load_dataset(frame, labels.to_frame()))


def test_unlabelled_samples_are_left_out_unless_labels_are_optional(load):
    text = table("x", "", "NA", "y")
    assert "2 samples, 1 gene, 2 classes (x 1, y 1)" in load(text).describe()
    assert "Left out 2 samples without a label: 's1', 's2'" in load(text).describe()
    assert load(text, need_labels=False).classes.tolist() == ["x", "", "", "y"]


@pytest.mark.parametrize(
    ("text", "labels", "message"),
    [
        (table("x", "x"), None, "only one class, 'x'"),
        (table("", "NA"), "class", "gives no sample a class"),
        (table("ill", "Ill", "well"), None, "both 'ill' and 'Ill'"),
        (table("1", "1.0", "2"), None, r"both '1' and '1\.0'"),
        (table(*range(20), name="dose"), "dose", "not classes"),
        (table("x", "y"), "clas", "Did you mean 'class'"),
        (table("x", "y"), "labels.csv", "no such label file"),
        (table("x", "y", "x", name="kind"), None, "Candidates: 'kind'"),
        ("id,class,group,g\na,x,u,1\nb,y,v,2\nc,y,v,3\n", None, "Candidates: 'class', 'group'"),
        ("id,class,class,g\na,x,y,1\nb,y,x,2\n", "class", "two columns"),
    ],
)
def test_refusals(load, text, labels, message):
    with pytest.raises(InputError, match=message):
        load(text, labels)


def test_groups_and_split_from_the_table(load):
    text = "id,class,who,part,g\na,x,07,Train,1\nb,y,07,train,2\nc,y,,TEST,3\nd,x,,test,4\n"
    data = load(text, groups="who", split="part")
    assert data.genes.tolist() == ["g"]
    assert data.groups.tolist() == ["07", "07", "", ""]
    assert data.split.tolist() == ["train", "train", "test", "test"]
    with pytest.raises(InputError, match="sample 'a' has '07', not 'train' or 'test'"):
        load(text, split="who")


LABEL_FILES = {
    "headed": "sample,anything\n" + label_lines(),
    "headless": label_lines("\t"),
    "pandas": ",x\n" + label_lines(),
    "R": "diagnosis\n" + label_lines("\t"),
    "more samples": "other,ill\n" + label_lines() + "extra,well\n",
    "names second": in_rows().reset_index()[["diagnosis", "sample"]].to_csv(index=False),
    "row numbers": in_rows().reset_index()[["sample", "diagnosis"]].to_csv(),
    "lying down": in_rows()[["diagnosis"]].T.to_csv(),
    "more columns": in_rows().assign(age=50)[["age", "diagnosis"]].to_csv(),
    "descriptions": in_rows().assign(description="text")[["diagnosis", "description"]].to_csv(),
    "R with more columns": in_rows().assign(age=50)[["diagnosis", "age"]].to_csv(index_label=False),
}


@pytest.mark.parametrize("transposed", [False, True])
@pytest.mark.parametrize("kind", LABEL_FILES)
def test_label_files_are_joined_by_name(load, write, kind, transposed):
    frame = in_columns().rename_axis(None)
    text = (frame.T if transposed else frame.assign(description="a protein")).to_csv()
    assert_same(load(text, write(LABEL_FILES[kind], "labels.txt")))


def test_a_label_file_gives_a_named_column_and_groups(load, write):
    known = in_rows().assign(a=CLASSES, b=list("uuuvvv"), who=list("ppqqrr"))[["a", "b", "who"]]
    labels = write(known[::-1].to_csv(), "labels.csv")
    data = load(in_columns().to_csv(), f"{labels}:a", groups="who")
    assert_same(data)
    assert data.groups.tolist() == list("ppqqrr")
    with pytest.raises(InputError, match=r"labels\.csv:COLUMN.*Candidates: 'a', 'b'"):
        load(in_columns().to_csv(), labels, groups="who")


def test_a_sample_that_the_label_file_lacks_is_named(load, write):
    data = load(in_columns().to_csv(), write(label_lines().replace("s5,well\n", ""), "l.csv"))
    assert "Left out 1 sample without a label: 's5'" in data.describe()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n".join(CLASSES), "matched by sample name"),
        ("u,ill\nv,well\n", "no sample name matches"),
        (label_lines() + "s5,ill\n", "sample 's5' has two rows"),
    ],
)
def test_label_files_that_do_not_fit(load, write, content, message):
    with pytest.raises(InputError, match=message):
        load(in_columns().to_csv(), write(content, "labels.csv"))


def test_labels_go_by_position_where_nothing_has_names(load, write):
    text = in_columns().T.to_csv(index=False)
    data = load(text, write("\n".join(["class", *CLASSES]), "labels.txt"))
    assert_same(data, [f"sample_{k + 1}" for k in range(len(SAMPLES))])


def test_a_catalogue_set_takes_other_labels_and_ignores_genes(write):
    labels = write("1,a\n2,b\n3,a\n", "labels.csv")
    data = load_dataset("leukemia", labels, ignore=["M23197"])
    assert data.values.shape == (3, 5301)
    assert data.split.tolist() == ["train"] * 3


def test_a_letter_encoded_in_two_ways_is_one_letter(load):
    data = load(table("b\u00e9nin", "be\u0301nin", "x"))
    assert data.classes.tolist() == ["b\u00e9nin", "b\u00e9nin", "x"]


@pytest.mark.parametrize("first", ["sample", "diagnosis"])
@pytest.mark.parametrize(("above", "named"), [("V", "S"), ("", "S"), ("V", ""), ("", "")])
def test_a_label_file_may_be_turned_by_r(load, write, first, above, named):
    samples = [f"{named}{k}" for k in range(1, 7)]
    sheet = pd.DataFrame({first: ""} | {"sample": samples, "diagnosis": CLASSES})[::-1]
    turned = sheet.T.set_axis([f"{above}{k}" for k in range(1, 7)], axis=1)
    table = in_columns().set_axis(samples, axis=1)
    assert_same(load(table.to_csv(), write(turned.to_csv(quoting=2), "labels.csv")), samples)
