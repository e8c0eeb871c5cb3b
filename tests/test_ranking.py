import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import datasets

from genesel import InputError, gene_scores
from genesel.methods.rankings.filters import rank_genes, top_genes


def entropy(counts):
    return stats.entropy(counts, base=2) if counts.any() else 0


def impurity(counts):
    return counts.sum() - (counts**2).sum() / max(counts.sum(), 1)


def squares(counts):
    codes = np.repeat(np.arange(len(counts)), np.sort(counts))
    return codes.var() * len(codes) if len(codes) else 0


def twoing(a, b):
    if not b.any():
        return 0
    return a.sum() * b.sum() / (a + b).sum() ** 2 * abs(a / a.sum() - b / b.sum()).sum() ** 2 / 4


NAIVE = {
    "information_gain": (
        max,
        lambda a, b: entropy(a + b) - (a.sum() * entropy(a) + b.sum() * entropy(b)) / (a + b).sum(),
    ),
    "twoing": (max, twoing),
    "gini": (min, lambda a, b: (impurity(a) + impurity(b)) / (a + b).sum()),
    "sum_minority": (min, lambda a, b: a.sum() - a.max() + b.sum() - b.max()),
    "max_minority": (min, lambda a, b: max(a.sum() - a.max(), b.sum() - b.max())),
    "sum_of_variances": (min, lambda a, b: squares(a) + squares(b)),
}


@pytest.mark.parametrize("method", NAIVE)
@pytest.mark.parametrize("n_classes", [2, 5])
def test_split_measures_equal_their_twins(method, n_classes):
    rng = np.random.default_rng(n_classes)
    y = rng.permutation(np.arange(23) % n_classes)
    X = np.c_[rng.normal(size=(23, 5)), rng.integers(0, 4, (23, 5)), np.ones(23), y]
    best, measure = NAIVE[method]
    expected = [
        best(
            measure(*(np.bincount(y[side], minlength=n_classes) for side in (x <= cut, x > cut)))
            for cut in x
        )
        for x in X.T
    ]
    np.testing.assert_allclose(gene_scores(X, y, method), expected, atol=1e-12)


def naive_svm(x, y):
    x, costs = (x - x.min()) / np.ptp(x), []
    for upper in (0, 1):
        u, v = np.sort(x[y == upper]), np.sort(x[y != upper])[::-1]
        for i in range(min(len(u), len(v))):
            if u[i] > v[i]:
                w = 2 / (u[i] - v[i])
                costs.append(w * w / 2 + w * sum(u[i] - u[j] + v[j] - v[i] for j in range(i)))
    return min(costs, default=np.inf)


def test_two_class_measures_and_f_equal_their_twins():
    X, y = np.random.default_rng(0).normal(size=(21, 30)) + 1e6, np.arange(21) % 3
    two = (y > 0).astype(int)
    welch = stats.ttest_ind(X[two == 0], X[two == 1], equal_var=False).statistic
    np.testing.assert_allclose(gene_scores(X, two, "t_statistic"), welch, atol=1e-7)
    np.testing.assert_allclose(
        gene_scores(X, two, "svm_1d"), [naive_svm(x, two) for x in X.T], rtol=1e-6
    )
    f = stats.f_oneway(*(X[y == c] for c in range(3))).statistic
    np.testing.assert_allclose(gene_scores(X, y, "f_test"), f, rtol=1e-5)


@pytest.mark.parametrize("method", [*NAIVE, "t_statistic", "svm_1d", "f_test"])
def test_a_marker_comes_first_and_a_constant_gene_last(method):
    y = np.arange(30) % 2
    X = np.c_[np.full(30, 0.1), np.random.default_rng(1).normal(size=(30, 8)), y]
    order, _ = rank_genes(X, y, method)
    assert (order[0], order[-1]) == (9, 0)


def test_information_gain_breaks_ties_and_then_the_column():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(30, 400)), np.arange(30) % 3
    minority, gain = (gene_scores(X, y, m).round(9) for m in ("max_minority", "information_gain"))
    expected = sorted(range(400), key=lambda gene: (minority[gene], -gain[gene], gene))
    assert top_genes(X, y, "max_minority", 50).tolist() == expected[:50]


def test_a_gap_is_the_genes_mean():
    X, y = np.array([[1.0], [2], [np.nan], [9], [4]]), list("aabba")
    assert gene_scores(X, y, "f_test") == gene_scores(np.nan_to_num(X, nan=4), y, "f_test")


@pytest.mark.parametrize(
    ("y", "method", "message"),
    [
        ("abc", "t_statistic", "exactly two"),
        ("aaa", "gini", "at least two"),
        ("aab", "twoeing", "'twoing'"),
        ("ab", "gini", "row per label"),
    ],
)
def test_refusals(y, method, message):
    with pytest.raises(InputError, match=message):
        gene_scores(np.eye(3), list(y), method)


def test_split_measures_equal_rankgene(reference):
    folder = reference / "reference"
    known = json.loads((folder / "j48_cases.json").read_text())["datasets"]
    for name, expected in pd.read_csv(folder / "rankgene_scores.csv").groupby("dataset"):
        if name in ("khan", "nci60"):
            with np.load(folder / "islp_arrays.npz") as arrays:
                X = arrays[name]
        else:
            X = getattr(datasets, f"load_{name}")().data
        for method in NAIVE:
            ours = gene_scores(X.astype(np.float32), known[name]["y"], method)
            np.testing.assert_allclose(ours, expected[method], rtol=1e-5, atol=2e-6)


@pytest.mark.parametrize("y", [np.arange(30) % 3 / 2, np.arange(30) + 40, [0, 1, np.nan] * 10])
def test_measurements_are_not_taken_for_classes(y):
    with pytest.raises(InputError, match="continuous"):
        gene_scores(np.eye(30), y, "f_test")
