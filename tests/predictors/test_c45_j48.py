"""Trees, thresholds and predictions against those that Weka's J48 gave."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from genesel.core.resources import DATA
from genesel.core.training import Training
from genesel.methods.predictors import c45
from genesel.settings.classifiers import C45

HERE = Path(__file__).parent


def nested(tree, columns, node=0):
    if tree.gene[node] < 0:
        counts = tree.counts[node]
        return {"class": counts.argmax(), "n": counts.sum(), "errors": counts.sum() - counts.max()}
    return {
        "feature": columns[tree.gene[node]],
        "threshold": tree.threshold[node],
        "left": nested(tree, columns, tree.left[node]),
        "right": nested(tree, columns, tree.right[node]),
    }


def check(case, X, y, n_classes):
    columns = np.arange(X.shape[1]) if case["features"] == "all" else case["features"]
    train = case.get("train") or np.setdiff1d(np.arange(len(y)), case["test"])
    data = Training.of_classes(X, y, np.arange(len(y)), n_classes).columns(columns)
    tree = c45.fit(data.rows(train), C45(), 0)
    assert nested(tree, columns) == case["tree"]
    assert tree.scores(data.X[case["test"]]).argmax(axis=1).tolist() == case["predictions"]


def check_file(path, values_of):
    content = json.loads(path.read_text())
    for case in content["cases"]:
        about = content["datasets"][case["dataset"]]
        X = np.array(about["X"]) if "X" in about else values_of(case["dataset"])
        check(case, X, np.array(about["y"]), len(about["class_order"]))
    return len(content["cases"])


BUNDLED = json.loads((HERE / "j48_bundled.json").read_text())["cases"]


@pytest.mark.parametrize("name", sorted({case["dataset"] for case in BUNDLED}))
def test_bundled_sets(name):
    with np.load(DATA / f"{name}.npz") as arrays:
        X = arrays["values"].astype(np.float64)
        classes, y = np.unique(arrays["classes"], return_inverse=True)
    for case in (case for case in BUNDLED if case["dataset"] == name):
        check(case, X, y, len(classes))


def test_close_values_ties_and_the_cap_on_the_least_side():
    assert check_file(HERE / "j48_small.json", None) > 0


def test_all_reference_cases(reference):
    from sklearn import datasets

    @cache
    def values_of(name):
        with np.load(reference / "reference" / "islp_arrays.npz") as arrays:
            return arrays[name] if name in arrays else getattr(datasets, f"load_{name}")().data

    assert check_file(reference / "reference" / "j48_cases.json", values_of) == 560
