"""The search, the models and their last stage, for survival and for values."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import spearmanr

from genesel import RegressionSelector, SurvivalSelector
from genesel.core.errors import InputError
from genesel.core.outcome import Survival, Values
from genesel.core.training import Training
from genesel.evaluation.kaplan_meier import kaplan_meier
from genesel.methods.predictors import cox, linear
from genesel.methods.predictors.straightening import FENCE, REACH, Straightening
from genesel.methods.searches.forward import search
from genesel.methods.searches.problem import Problem
from genesel.settings.searches import Forward

PLANTED = {"gene_1", "gene_2", "gene_3"}


def genes(n=200, n_genes=200, seed=0):
    return np.random.default_rng(seed).normal(size=(n, n_genes))


def signal(X):
    return X[:, :3] @ [1, -0.8, 0.7]


def times(risks, seed=1):
    rng = np.random.default_rng(seed)
    event, visit = rng.exponential(np.exp(-risks)), rng.uniform(0, 4, len(risks))
    return Survival(np.minimum(event, visit), event < visit)


def values(means, seed=1):
    return Values(means + 0.5 * np.random.default_rng(seed).normal(size=len(means)))


both = pytest.mark.parametrize(
    ("selector", "outcome"), [(SurvivalSelector, times), (RegressionSelector, values)]
)


@both
@pytest.mark.parametrize("scale", [lambda X: X, lambda X: 100 * 4.0**X], ids=["log", "linear"])
def test_planted_genes_are_found_and_predict(selector, outcome, scale):
    X, new = genes(), genes(seed=5)
    fitted = selector().fit(scale(X), outcome(signal(X)).as_array())
    assert set(fitted.genes_[:3]) == PLANTED and len(fitted.genes_) <= 6
    assert np.corrcoef(fitted.predict(scale(new)), signal(new))[0, 1] > 0.95
    assert fitted.score(scale(new), outcome(signal(new), seed=6).as_array()) > 0.75


@both
def test_noise_gives_few_genes_and_timid_predictions(selector, outcome):
    X = genes()
    fitted = selector().fit(X, outcome(np.zeros(len(X))).as_array())
    assert len(fitted.genes_) == 1 and 0 < fitted.predict(X).std() < 0.15


def test_tied_times_do_not_hide_the_genes():
    X = genes()
    y = times(signal(X))
    assert (
        set(SurvivalSelector(3).fit(X, Survival(np.ceil(y.time), y.event).as_array()).genes_)
        == PLANTED
    )


def test_a_skewed_outcome_is_modelled_as_its_log():
    X, new = genes(), genes(seed=5)
    fitted = RegressionSelector(3).fit(X, np.exp(1.5 * values(signal(X)).values))
    assert set(fitted.genes_) == PLANTED and (fitted.predict(new) > 0).all()
    assert spearmanr(fitted.predict(new), signal(new)).statistic > 0.98


def test_one_outlier_neither_chooses_the_panel_nor_bends_the_model():
    X, new = genes(n=80), genes(seed=5)
    y = values(signal(X)).values
    y[0], X[0, 50:] = 1e6, 100
    fitted = RegressionSelector(3).fit(X, y)
    assert set(fitted.genes_) == PLANTED
    assert np.abs(fitted.predict(new) - signal(new)).mean() < 0.4


@both
def test_genes_are_chosen_for_what_they_add_to_covariates(selector, outcome):
    X, age = genes(), genes(n_genes=1, seed=2)
    X[:, 10:20] += 3 * age
    y = outcome(2 * age[:, 0] + X[:, 0]).as_array()
    assert selector(1).fit(X, y).genes_ != ["gene_1"]
    assert selector(1).fit(X, y, covariates=age).genes_ == ["gene_1"]


@both
def test_a_gene_that_only_marks_a_cohort_is_not_chosen(selector, outcome):
    X, site = genes(), np.arange(200) % 2
    X[:, 10:20] += 4 * site[:, None]
    y = outcome(3 * site + 0.7 * X[:, 0]).as_array()
    assert selector(1).fit(X, y, cohorts=site).genes_ == ["gene_1"]


@pytest.mark.parametrize(("model", "outcome"), [(cox, times), (linear, values)])
@pytest.mark.parametrize("n_genes", [0, 5, 80])
def test_replicates_weigh_as_one_sample(model, outcome, n_genes):
    X, rows = genes(n=40), np.arange(40)
    data = Training(X[:, 1 : n_genes + 1].copy(), outcome(signal(X)), rows, covariates=X[:, :1])
    copied = data.rows(np.append(rows, [0, 0, 0, 7, 9]))
    once, again = (model.fit(each, None, 0).scores(data.inputs) for each in (data, copied))
    assert_allclose(again, once, atol=1e-6)
    assert np.corrcoef(once[:, 0], signal(X))[0, 1] > 0.5


@pytest.mark.parametrize("outcome", [times, values])
def test_an_inner_folds_genes_owe_nothing_to_its_outcomes(outcome):
    X, rows = genes(n=60), np.arange(60)
    y, folds = outcome(signal(X)), rows % 3

    def found(y):
        data = Training(X, y, rows)
        return search(Problem(data, np.array([150, 0]), 1, 8, None, 0, folds), Forward())

    plain, mixed = found(y), found(y[np.where(folds == 0, 57 - rows, rows)])
    assert plain.inner[0].tolist() == mixed.inner[0].tolist()
    assert plain.inner[1].tolist() != mixed.inner[1].tolist() and plain.genes[0] == 150


def test_risk_groups_are_even_and_survival_is_calibrated():
    X, new = genes(n=400), genes(n=4000, seed=5)
    model = SurvivalSelector(3, horizon=1).fit(X, times(signal(X)).as_array()).model_
    _, high, survival = model.predict(new).scores.T
    assert abs(high.mean() - 0.5) < 0.06
    for rows in (high == 0, high == 1):
        observed = kaplan_meier(times(signal(new), seed=6)[rows], np.ones(rows.sum())).at(1)
        assert abs(survival[rows].mean() - observed.estimate) < 0.06


def test_a_horizon_beyond_the_follow_up_is_refused():
    with pytest.raises(InputError, match="horizon: 60 must lie between"):
        SurvivalSelector(horizon=60).fit(genes(), times(np.zeros(200)).as_array())


def test_tame_genes_are_fenced_by_their_moments():
    X, copies = np.random.default_rng(0).random((50, 20)), np.arange(50) % 3 + 1
    rows, fences = X.repeat(copies, axis=0), Straightening.of(X, copies.astype(float))
    assert_allclose(fences.high, rows.mean(axis=0) + FENCE * rows.std(axis=0))


def test_fences_follow_plain_quantiles_of_repeated_rows():
    X, copies = genes(n=50, n_genes=20).round(1), np.arange(50) % 3 + 1
    X[0] = 30
    ordered = np.sort(X.repeat(copies, axis=0), axis=0)
    low, high = ordered[(np.array([0.05, 0.95]) * len(ordered)).astype(int)]
    fences = Straightening.of(X, copies.astype(float))
    assert_allclose(
        [fences.low, fences.high], [low - REACH * (high - low), high + REACH * (high - low)]
    )
