"""A held-out sample moves neither its split's genes nor the other samples' predictions."""

import json

import numpy as np
import pandas as pd
import pytest

import genesel
from genesel.datasets.cells import as_atlas
from genesel.settings.cell import Method
from tests.cells.atlas import atlas
from tests.made_up import planted, saved
from tests.test_methods import names, small

STEPS = [
    "standardize",
    "impute",
    "log_cpm",
    {"step": "log2", "offset": 1},
    {"step": "clip", "low": 90},
]
METHODS = [
    *({"search": small(name), "preprocess": "standardize"} for name in names("search")),
    *({"classifier": name} for name in names("classifier")),
    *({"preprocess": [step], "classifier": "knn"} for step in STEPS),
    {"reference": 2},
    {"sensitivity": 90, "ranking": "f_test"},
    {"dataset": {"counts": True}},
    {"dataset": {"covariate": ["age"]}},
]


@pytest.mark.parametrize("method", METHODS, ids=str)
def test_a_held_out_sample_moves_nothing(tmp_path, method):
    table = planted(n=30, n_genes=40, shift=1).assign(age=np.arange(30) % 7)
    table.iloc[:, 2:-1] = 100 + 10 * table.iloc[:, 2:-1]
    table.iloc[3, 5] = table.iloc[27, 2] = np.nan
    table["part"] = ["train"] * 24 + ["test"] * 6
    changed = table.copy()
    changed.iloc[29, 2:-1], changed.loc[29, "class"] = np.arange(41) + 300, "c0"
    found = []
    for number, each in enumerate((table, changed)):
        dataset = {
            "path": saved(each, tmp_path / f"{number}.csv"),
            "labels": "class",
            "split": "part",
        }
        dataset |= method.get("dataset", {"ignore": ["age"]})
        spec = method | {"dataset": dataset, "n_genes": 8, "estimator": "holdout"}
        genesel.run(spec | {"figures": []}, out := tmp_path / f"out{number}")
        record = json.loads((out / "journal.jsonl").read_text())
        found.append((record["genes"], record["scores"][:-1], record["predicted"][:-1]))
    assert found[0] == found[1] and len(found[0][1]) == 5


@pytest.mark.parametrize(("fold", "most_cells"), [(25, 120), (1, 1000)], ids=["sampled", "thinned"])
def test_the_types_of_test_cells_move_nothing(fold, most_cells):
    X, y = atlas(0, [150, 150], fold=fold)
    X = np.random.default_rng(0).binomial(X.astype(int), 1 - 0.6 * y[:, None])
    split, found = np.repeat(["train", "test"], [200, 100]), []
    for types in (y, np.append(y[:200], 1 - y[200:])):
        study = genesel.load_dataset(pd.DataFrame(X).add_prefix("g"), labels=types, split=split)
        cells = as_atlas(study, Method(most_cells=most_cells))
        found.append(cells.values[cells.split == "train"].toarray())
    assert found[0].sum() < X[:200].sum()
    np.testing.assert_array_equal(*found)
