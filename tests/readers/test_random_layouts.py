"""A known study, written in any way, comes back as it was or is refused."""

import numpy as np
import pandas as pd
import pytest

from genesel.core.errors import InputError
from genesel.datasets.load import load_dataset

HUMAN = """TP53 ESR1 EGFR MYC ACTB GAPDH HLA-A C1orf21 CD8A IL6 AGER SET MAX BMI1 ID1 REST VIM KRT5
MKI67 ERBB2 CDH1 PTEN KRAS BRAF MT-CO1 CD4 FOXP3 GZMB SOX2 NANOG TNF IFNG CXCL8 MMP9 COL1A1 FN1
XIST STAT1 JUN FOS APOE PGR AR CCND1 BCL2"""
FLY = "run y dx os w dpp hh Act5C Adh l(2)gl Su(H) alpha-Spec"
GENES = [
    HUMAN.split(),
    [f"GEN{k}" for k in range(45)],
    [f"ENSG{k:011}.{k % 7}" for k in range(45)],
    [f"{200_000 + k}_{'s_' * (k % 3 == 0)}at" for k in range(45)],
    [*FLY.split(), *(f"CG{k}" for k in range(33))],
]
# A sample's name in the label file, and in the table.
SPELLINGS = [
    ("S{}", "S{}"),
    ("{}", "{}"),
    ("P-{}", "p.{}"),
    ("{}_a", "X{}_a"),
    ("S{}", "/data/run_2/S{}.sorted.bam"),
    ("GSM{}", "GSM{}_liver.CEL.gz"),
    ("TCGA-AB-{:04}", "TCGA.AB.{:04}.01A"),
]
CLINICAL = {
    "age": lambda rng, n: rng.integers(30, 80, n),
    "sex": lambda rng, n: rng.choice(["F", "M"], n),
    "Tumor size (cm)": lambda rng, n: rng.uniform(1, 5, n).round(1),
    "t.dmfs": lambda rng, n: rng.uniform(100, 5000, n).round(1),
    "PSA": lambda rng, n: rng.lognormal(1.5, 1, n).round(1),
    "nCount_RNA": lambda rng, n: rng.integers(2000, 9000, n),
    "hospital": lambda rng, n: rng.choice(["Oslo", "Lyon", None], n),
    "albumin g/L": lambda rng, n: rng.normal(40, 4, n).round(1),
}
ANNOTATION = {
    "Description": lambda rng, table: "a protein, of a kind",
    "Length": lambda rng, table: rng.integers(200, 9000, len(table)),
    "biotype": lambda rng, table: rng.choice(["coding", "lncRNA"], len(table)),
    "log2FoldChange": lambda rng, table: rng.normal(0, 1, len(table)).round(3),
    "pvalue": lambda rng, table: rng.random(len(table)),
    "mean_ill": lambda rng, table: rng.normal(8, 1, len(table)).round(2),
}
SAVING = [
    {},
    {"sep": "\t"},
    {"sep": ";", "decimal": ","},
    {"quoting": 2},
    {"lineterminator": "\r\n"},
]


def pick(rng, items):
    return items[rng.integers(len(items))]


def with_columns(rng, table, makers, argument):
    """Some of the columns, each before or after the others."""
    for name in rng.permutation(list(makers))[: rng.integers(5)]:
        table.insert(pick(rng, [0, table.shape[1]]), name, makers[name](rng, argument))
    return table


def known_study(rng):
    n, genes = rng.integers(8, 25), rng.permutation(pick(rng, GENES))
    values = rng.normal(rng.normal(8, 1.5, len(genes)), 1, (n, len(genes)))
    values = pick(rng, [values.round(2), np.exp2(values).round(), (values - 8).round(4)])
    values[rng.random(values.shape) < pick(rng, [0, 0.02])] = np.nan
    frame = pd.DataFrame(values, rng.permutation(n) + 1, genes)
    return frame, rng.permutation(np.resize(["ill", "well"], n))


def written(rng, folder, frame, classes):
    """The table and its `labels`, and the samples' names in the table."""
    listed, spelt = ([form.format(k) for k in frame.index] for form in pick(rng, SPELLINGS))
    table = frame.set_axis(spelt).rename_axis("sample")
    layout = pick(rng, ["rows", "rows", "columns", "columns", "long"])
    own_labels = layout != "columns" and rng.random() < 0.5
    if layout == "long":
        table = table.rename_axis(columns="gene").melt(ignore_index=False)
        table = table.assign(diagnosis=pd.Series(classes, spelt)) if own_labels else table
        table = table.sample(frac=1, random_state=rng)
    elif layout == "rows":
        table = with_columns(rng, table, CLINICAL, len(table))
        if own_labels:
            table.insert(rng.integers(table.shape[1] + 1), "diagnosis", classes)
    else:
        table = table.T.rename_axis("gene")
        if rng.random() < 0.3:
            table.loc["ERCC-00002"] = table.iloc[0] * 2
        table = with_columns(rng, table, ANNOTATION, table)
    table = pick(
        rng, [table, table.reset_index(), table.rename_axis(None)][: 3 - (layout == "long")]
    )
    table.to_csv(folder / "table.csv", **pick(rng, SAVING))
    if own_labels:
        return pick(rng, [None, "diagnosis"]), spelt
    sheet = pd.DataFrame({"sample": listed, "diagnosis": classes}, np.arange(len(listed)) + 1)
    sheet = with_columns(rng, sheet, CLINICAL, len(sheet))
    sheet = pd.concat([sheet] * pick(rng, [1, 1, 2])).sample(frac=1, random_state=rng)
    sheet.to_csv(folder / "labels.csv", index=rng.random() < 0.5, **pick(rng, SAVING))
    return f"{folder / 'labels.csv'}{pick(rng, ['', ':diagnosis'])}", spelt


def comes_back(seed, folder):
    rng = np.random.default_rng(seed)
    frame, classes = known_study(rng)
    labels, samples = written(rng, folder, frame, classes)
    try:
        data = load_dataset(folder / "table.csv", labels)
    except InputError:
        return False
    assert sorted(data.genes) == sorted(frame.columns), (seed, data.describe())
    assert sorted(data.samples) == sorted(samples), (seed, data.describe())
    rows = [samples.index(sample) for sample in data.samples]
    np.testing.assert_array_equal(data.values, frame.iloc[rows][data.genes], f"seed {seed}")
    assert data.classes.tolist() == classes[rows].tolist(), seed
    return True


@pytest.mark.parametrize("start", [0, 60])
def test_a_study_comes_back_or_is_refused(tmp_path, start):
    assert sum(comes_back(seed, tmp_path) for seed in range(start, start + 60)) >= 57
