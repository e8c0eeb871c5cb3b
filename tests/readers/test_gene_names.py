import numpy as np
import pandas as pd
import pytest

from genesel import load_model, select
from genesel.core.errors import InputError
from genesel.core.study import Study
from genesel.readers.names.symbols import named

PROBES = ["1007_s_at", "1053_at", "117_at", "121_at"]
PLATFORM = """^PLATFORM = GPL0
#ID = Probe set
!platform_table_begin
ID\tGB_ACC\tGene Title\tGene Symbol\tENTREZ_GENE_ID
1007_s_at\tU48705\ta receptor\tDDR1 /// MIR4640\t780 /// 100616237
1053_at\tM87338\ta factor\tRFC2\t5982
117_at\tX51757\t\t---\t
121_at\tX69699\ta box\tPAX8\t7849
!platform_table_end
"""


def study(genes):
    return Study("s", np.ones((1, len(genes))), np.array(genes), np.array(["a"]))


@pytest.mark.parametrize(
    "text",
    [
        PLATFORM,
        "121_at,PAX8\n1053_at,RFC2\n1007_s_at,DDR1\n1007_s_at,MIR4640\n1053_at,RFC2\n",
        '"","SYMBOL","PROBEID"\n"1","PAX8","121_at"\n"2","RFC2","1053_at"\n"3",NA,"117_at"\n'
        '"4","DDR1 /// MIR4640","1007_s_at"\n',
        "ID\tstart\tgene_assignment\n121_at\t5\tNM_1 // PAX8 // box /// NM_2 // PAX8 // box\n"
        "1053_at\t7\tNM_3 // RFC2\n1007_s_at\t9\tNM_4 // DDR1 // x /// NR_1 // MIR4640 // y\n",
    ],
)
@pytest.mark.parametrize("prefix", ["", "X"])
def test_probes_get_their_symbols(write, text, prefix):
    found = named(study([prefix + probe for probe in PROBES]), write(text))
    assert found.gene_table["symbol"].tolist() == ["DDR1 /// MIR4640", "RFC2", "", "PAX8"]
    assert found.notes == ("table.csv names 3 of the 4 genes.",)


def test_other_species(write):
    found = named(study(["ENSMUSG00000059552.3", "x"]), write("ENSMUSG00000059552\tTrp53\n"))
    assert found.gene_table["symbol"].tolist() == ["Trp53", ""]


def test_a_panel_of_probes_predicts_from_symbols_and_back(write, tmp_path):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(8, 1, (20, 4)), columns=PROBES).add_prefix("s", axis=0)
    table["121_at"] += [0, 9] * 10
    table["twin_at"] = rng.normal(8, 1, 20)
    names = write("121_at,PAX8\ntwin_at,PAX8\n1053_at,RFC2\n")
    labels = ["low", "high"] * 10
    by_symbol = table.drop(columns="twin_at").rename(columns={"121_at": "PAX8"})

    select(table, labels=labels, genes=1, out=tmp_path / "probes", jobs=1)
    model = load_model(tmp_path / "probes")
    assert model.predict(by_symbol, gene_names=names).predicted.tolist() == labels
    with pytest.raises(InputError, match="--gene-names"):
        model.predict(by_symbol)

    select(by_symbol, labels=labels, genes=1, out=tmp_path / "symbols", jobs=1)
    model = load_model(tmp_path / "symbols")
    assert model.predict(table, gene_names=names, ignore="twin_at").predicted.tolist() == labels
    with pytest.raises(InputError, match="'PAX8' could be '121_at', 'twin_at'"):
        model.predict(table, gene_names=names)


def test_a_file_for_other_genes_is_refused(write):
    with pytest.raises(InputError, match="names none of the genes"):
        named(study(["ILMN_1", "ILMN_2"]), write(PLATFORM))
    with pytest.raises(InputError, match="Head their column 'symbol'"):
        named(study(PROBES), write("ID\tstart\tend\n121_at\t5\t9\n"))


@pytest.mark.parametrize(
    "date", ["2-Sep", "1-Mar#2", "Sep-02", "X1.Dec", "2024-09-02", "9/2/2024", "45537"]
)
def test_names_that_became_dates_are_pointed_out(date):
    genes = ["SEPT2", "Sept2", "Mar1", "Oct4", *(f"G{number}" for number in range(30))]
    assert not named(study(genes), None).notes
    assert "1 gene name into dates" in named(study([*genes, date]), None).describe()
