import numpy as np
import pandas as pd
import pytest

from genesel.core.resources import DATA
from genesel.core.study import Study
from genesel.readers.names.genes import known_genes, match_genes, symbols_of, with_symbols

TP53, ESR1 = "ENSG00000141510", "ENSG00000091831"


@pytest.fixture(scope="module")
def human():
    table = pd.read_csv(DATA / "hgnc.tsv.gz", sep="\t", dtype=str, na_filter=False)
    alone = ~table.ensembl.duplicated(keep=False) & ~table.entrez.duplicated(keep=False)
    return table[alone].sample(300, random_state=0)


@pytest.mark.parametrize(
    ("wanted", "available", "places"),
    [
        (["b", "a", "c"], ["a", "b"], [1, 0, -1]),
        (["ENSMUSG00000059552.13"], ["x", "ENSMUSG00000059552.14"], [1]),
        ([f"{TP53}.1"], [f"{TP53}.2_PAR_Y", f"{TP53}.2"], [1]),
        (["1007_s_at", "mt-Co1", "a#2"], ["a.1", "mt.Co1", "X1007_s_at"], [2, 1, 0]),
        (["a-b"], ["a.b", "a b"], [-1]),
        (["AC004.1"], ["AC004.2"], [-1]),
        (["TP53", "SEPT9", "HLA.A"], ["ENSG00000206503", "SEPTIN9", f"{TP53}.17"], [2, 1, 0]),
        ([TP53, ESR1], ["ESR1 (2099)", "TP53|7157"], [1, 0]),
        ([TP53], ["TP53", "TP53#2"], [-1]),
        (["SEPT9", "SEPTIN9"], ["SEPTIN9"], [-1, 0]),
        (["Actb"], ["ACTB"], [-1]),
        ([], ["a"], []),
        (["a"], [], [-1]),
    ],
)
def test_genes_match_where_it_is_unambiguous(wanted, available, places):
    assert match_genes(wanted, available).tolist() == places


@pytest.mark.parametrize("ours", ["symbol", "ensembl", "entrez"])
@pytest.mark.parametrize("theirs", ["symbol", "ensembl", "entrez"])
def test_any_kind_of_identifier_finds_any_other(human, ours, theirs):
    places = match_genes(human[ours][:40], human[theirs][::-1])
    assert places.tolist() == list(range(299, 259, -1))


@pytest.mark.parametrize("first", [1, 1000, 7892501])
def test_row_numbers_and_numeric_probes_are_no_entrez_ids(first):
    numbers = np.arange(first, first + 5000)
    for count in (5000, 500, 20):
        some = np.random.default_rng(0).choice(numbers, count, replace=False)
        assert not any(symbols_of(some.astype(str)))


def test_given_symbols_stand_in_for_probes_on_either_side():
    probes, symbols = ["1_at", "2_at", "3_at", "4_at"], ["SEPT9", "Trp53", "ESR1", "ESR1"]
    others = ["Trp53", "SEPTIN9", ESR1]
    assert match_genes(probes, others, symbols).tolist() == [1, 0, -1, -1]
    assert match_genes(others, probes, None, symbols).tolist() == [1, 0, -1]


def test_of_two_probes_of_a_gene_the_panel_has_the_first_claim():
    probes, symbols = ["1_at", "2_at"], ["ESR1", "ESR1"]
    assert match_genes(probes, [ESR1], symbols, first=np.array([1])).tolist() == [-1, 0]


def test_exact_names_need_no_table(monkeypatch):
    monkeypatch.delattr("genesel.readers.names.genes._human_genes")
    assert match_genes(["TP53", ESR1], [f"{ESR1}.3", "TP53"]).tolist() == [1, 0]


def test_known_genes():
    names = ["TP53", "SEPT9", "ENSMUSG00000059552", "PSA", "age", "t.dmfs", ""]
    assert known_genes(names).tolist() == [True] * 3 + [False] * 4


def test_symbols_are_added_only_beside_identifiers():
    def table(*genes):
        return with_symbols(
            Study("s", np.ones((1, 2)), np.array(genes), np.array(["a"]))
        ).gene_table

    assert table(f"{TP53}.4", "ENSG00000000000")["symbol"].tolist() == ["TP53", ""]
    assert table("TP53", "ESR1") == table("1", "2") == {}
