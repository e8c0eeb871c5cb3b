import json
import subprocess
import sys

import pytest
import yaml
from jsonschema import Draft202012Validator

from genesel import InputError
from genesel.core.resources import CONFIGS
from genesel.spec import reference
from genesel.spec.loading import load_spec


@pytest.fixture
def load(tmp_path):
    def from_text(text, *assignments, encoding="utf-8"):
        (tmp_path / "s.yaml").write_bytes(text.encode(encoding))
        return load_spec(tmp_path / "s.yaml", assignments)

    return from_text


BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(9)
)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("serch: pso", r"s.yaml, line 2: unknown key 'serch'.*mean 'search'"),
        ("tabel: {}", r"line 2.*mean 'table'"),
        ("search:\n  algorithm: pso\n  populaton: 3", r"line 4.*'search.populaton'.*'population'"),
        ("search: {algorithm: pso, beta: 3}", r"'search.beta' for pso"),
        ("search: evolutonary", r"line 2.*mean 'evolutionary'"),
        ("ranking:\n  method:\n  - gini\n  - twoeing", r"line 5.*mean 'twoing'"),
        ("search: {algorithm: consensus, of: {algorithm: pso, c3: 1}}", r"'search.of.c3' for pso"),
        ("preprocess: [log2, {step: clip, lo: 1}]", r"'preprocess.lo'.*'low'"),
        ("preprocess: [{low: 1}]", r"needs 'step'"),
        ("preprocess: [log2, log_cpm]", r"line 2.*first"),
        ("trials: 1\ntrials: 2", r"line 3: 'trials' is repeated.*line 2"),
        ("search: {algorithm: pso}\nsearch.algorithm: none", r"line 3.*repeated"),
        ("trials: true", r"line 2: trials should be a valid integer"),
        ("trials: 0", r"trials should be greater than or equal to 1, not 0"),
        ("search: {algorithm: {a: 1}}", "unknown search.algorithm"),
        ("table: {only: {sede: 7}}", "mean 'seed'"),
        ("seed: []", "empty list"),
        ("seed: [1, 1]", "twice"),
        ("search:\n\talgorithm: pso", r"line 3.*tabs"),
        ("table: {rows: [ranking.methd]}", r"mean 'ranking.method'"),
        ("variants:\n  a: {clasifier: knn}", r"line 3.*mean 'classifier'"),
        ("force: [a]\nexclude: [a]", "also under exclude"),
        ("genes: &a [*a]", "too large"),
        (BOMB, "too large"),
        ("x: " + "[" * 5000, "s.yaml"),
        (f"seed: {list(range(999))}\ntrials: {list(range(1, 999))}", "997,002 cells"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_named_with_its_place(load, text, message):
    with pytest.raises(InputError, match=message):
        load(f"dataset: leukemia\n{text}\n")


def test_only_the_dataset_is_required(load):
    (cell,) = load("dataset: leukemia").cells
    assert [
        cell.value(key)
        for key in ("search", "classifier", "ranking", "estimator", "trials", "seed")
    ] == ["forward", "logistic", "none", "kfold", 1, 0]
    with pytest.raises(InputError, match="'dataset' is required"):
        load("trials: 2")


def test_a_papers_search_brings_its_papers_companions(load):
    cells = load("dataset: x\nsearch: [evolutionary, pso, {algorithm: consensus, of: pso}]").cells
    assert [(cell.value("ranking"), cell.value("classifier")) for cell in cells] == [
        ("information_gain", "knn"),
        ("none", "c45"),
        ("none", "c45"),
    ]


def test_gene_lists_and_chains_are_one_value_and_names_stay_as_typed(load):
    spec = load("dataset: x\ngenes: [007, 1e5, NO, SEPT2]\npreprocess: [[log2, standardize], []]")
    assert spec.varied == ["preprocess"]
    assert [cell.value("preprocess") for cell in spec.cells] == ["log2 + standardize", "none"]
    assert spec.cells[0].settings.genes == ["007", "1e5", "NO", "SEPT2"]
    assert spec.cells[0].value("search") == "none"


def test_the_order_of_set_does_not_matter(load):
    for order in (1, -1):
        (cell,) = load("dataset: x", *["classifier.k=7", "classifier=knn"][::order]).cells
        assert cell.value("classifier.k") == 7


def test_set_overrides_variants_and_can_switch_the_method(load):
    text = "dataset: x\nclassifier: {name: knn, k: 5}\nsearch: evolutionary\n"
    text += "variants: {a: {seed: 1}, b: {search.beta: 1e-3}}"
    spec = load(text, "classifier.name=c45", "search.population=[10,30]", "seed=7")
    assert spec.varied == ["variant", "search.population", "search.beta"]
    assert [cell.value("search.beta") for cell in spec.cells] == [5, 5, 0.001, 0.001]
    assert {(cell.value("classifier"), cell.value("seed")) for cell in spec.cells} == {("c45", 7)}
    with pytest.raises(InputError, match=r"--set search.populaton=3: .*'population'"):
        load(text, "search.populaton=3")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_spec_saved_on_windows_and_its_relative_paths(load, tmp_path, encoding):
    spec = load("title: TNF-α\r\ndataset: {path: t.csv, labels: no}\r\n", encoding=encoding)
    source = spec.cells[0].settings.dataset
    assert (spec.outputs.title, source.path, source.labels) == (
        "TNF-α",
        str(tmp_path / "t.csv"),
        "no",
    )


def test_a_mistake_is_reported_without_the_slow_imports():
    code = "import sys, genesel.cli, genesel.spec; assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_reference_and_the_schema_in_the_docs_are_current():
    docs = CONFIGS.parent / "docs"
    assert (docs / "spec-reference.md").read_text("utf-8") == reference.markdown()
    assert (docs / "spec.schema.json").read_text("utf-8") == reference.json_schema()


def test_the_schema_takes_the_shipped_configs_and_no_misspelt_key():
    schema = Draft202012Validator(json.loads(reference.json_schema()))
    for config in CONFIGS.glob("*.yaml"):
        schema.validate(yaml.safe_load(config.read_bytes()))
    assert not schema.is_valid({"dataset": "x", "search": {"algorithm": "pso", "populaton": 3}})
