import numpy as np
import pandas as pd
import pytest

import genesel
from genesel.core.covariates import coded, covariates_of


def clinical(seed, n=120):
    """Five genes echo the age, which tells much; gene g9 alone adds to it."""
    rng = np.random.default_rng(seed)
    y = np.arange(n) % 2
    age = 60 + 10 * (rng.normal(size=n) + 1.5 * y)
    X = pd.DataFrame(rng.normal(size=(n, 100))).add_prefix("g")
    X.iloc[:, :5] = 0.3 * X.iloc[:, :5] + (age[:, None] - 60) / 10
    X["g9"] += 1.2 * y
    return X, y, pd.DataFrame({"age": age.round(1), "sex": rng.choice(["F", "M", None], n)})


@pytest.mark.parametrize("seed", range(4))
def test_genes_are_chosen_for_what_they_add(seed):
    X, y, covariates = clinical(seed)
    assert genesel.GeneSelector(1).fit(X, y, covariates=covariates).genes_ == ["g9"]


def test_a_saved_model_needs_its_covariates_and_uses_them():
    X, y, covariates = clinical(0)
    table = pd.concat([covariates, X], axis=1).assign(status=np.array(["ctl", "case"])[y])
    model = genesel.select(table, labels="status", covariate=["age", "sex"], genes=1).model
    older = model.predict(table.assign(age=table["age"] + 10))
    assert model.genes == ["g9"] and (older["p_case"] > model.predict(table)["p_case"]).all()
    with pytest.raises(genesel.InputError, match="age"):
        model.predict(X)


def test_texts_become_terms():
    columns = {
        "stage": np.array(["I", "ii", "", "II", "III", "I"]),
        "age": np.array([*"12345", ""]),
    }
    covariates = covariates_of(columns)
    assert [c.terms for c in covariates] == [["stage = ii", "stage = III"], ["age"]]
    expected = [[0, 0, 1], [1, 0, 2], [np.nan, np.nan, 3], [1, 0, 4], [0, 1, 5], [0, 0, np.nan]]
    np.testing.assert_array_equal(coded(covariates, columns), expected)
    with pytest.raises(genesel.InputError, match="'IV'"):
        coded(covariates, {"stage": np.array(["IV"]), "age": np.array(["1"])})
