"""survival_from_r.json is what survival_from_r.R gave with survival 3.5."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from genesel.core.hazards import RiskSets
from genesel.core.outcome import Survival
from genesel.evaluation import survival
from genesel.evaluation.held_out import HeldOut, Question
from genesel.evaluation.kaplan_meier import kaplan_meier
from genesel.evaluation.pairs import concordance

_FILE = Path(__file__).with_name("survival_from_r.json")
R = {name: np.array(values) for name, values in json.loads(_FILE.read_text()).items()}
OUTCOME, ROWS = Survival(R["time"], R["event"] > 0), np.arange(len(R["time"]))
SCORES = np.column_stack([R["risk"], R["high"], R["predicted"]])
HELD = HeldOut(OUTCOME, SCORES, R["risk"], ROWS, ROWS, None, 0 * ROWS, True, R["age"][:, None])
QUESTION = Question(horizon=R["horizon"][0])
FIGURES = survival.figures(HELD, QUESTION)


@pytest.mark.parametrize("metric", FIGURES)
def test_figures_and_intervals_agree_with_r(metric):
    assert_allclose(FIGURES[metric][: len(R[metric])], R[metric], rtol=1e-6)


def test_folds_are_compared_only_within_themselves():
    moved = SCORES + np.outer(R["site"], [5, 0, 0])
    held = replace(HELD, splits=R["site"], scores=moved)
    assert_allclose(survival.c_index(held).value, R["c_within_sites"])
    assert_allclose(survival.log_rank_p(held), R["log_rank_p_within_sites"], rtol=1e-6)


def test_folds_of_one_sample_are_pooled():
    assert_allclose(survival.c_index(replace(HELD, splits=ROWS)).value, R["c_index"][0])


def test_kaplan_meier_agrees_with_r():
    curve = kaplan_meier(OUTCOME, np.ones(len(ROWS)))
    assert_allclose(curve.at(QUESTION.horizon), R["survival"], rtol=1e-6)


def test_a_weighted_and_stratified_cox_model_agrees_with_r():
    sets, X = (
        RiskSets(OUTCOME, R["weight"], ROWS, R["site"]),
        np.column_stack([R["risk"], R["age"]]),
    )
    coefficients, information = sets.fit(X, np.zeros(2))
    assert_allclose(coefficients, R["coefficients"], rtol=1e-6)
    assert_allclose(np.linalg.inv(information).ravel(), R["covariance"], rtol=1e-5)
    assert_allclose(sets.log_likelihood(X @ coefficients), R["log_likelihood"])
    residuals = (sets.events - sets.expected(X @ coefficients)) / R["weight"]
    assert_allclose(residuals, R["martingale"], atol=1e-6)


def test_expected_events_are_those_of_each_risk_set_in_turn():
    hazards, expected = np.exp(R["risk"]), np.zeros(len(ROWS))
    for site, time in set(zip(R["site"][OUTCOME.event], R["time"][OUTCOME.event], strict=True)):
        at_risk = (R["site"] == site) & (R["time"] >= time)
        dying = at_risk & OUTCOME.event & (R["time"] == time)
        for gone in np.arange(dying.sum()) / dying.sum():
            left = hazards * (at_risk - gone * dying)
            expected += left / left.sum()
    sets = RiskSets(OUTCOME, np.ones(len(ROWS)), ROWS, R["site"])
    assert_allclose(sets.expected(R["risk"]), expected)


@pytest.mark.parametrize("as_repeats", [True, False], ids=["repeats", "replicates"])
def test_copies_add_no_evidence(as_repeats):
    thrice, copy = HELD[np.tile(ROWS, 3)], np.repeat(np.arange(3), len(ROWS))
    changes = {"splits": copy} if as_repeats else {"samples": np.arange(len(copy))}
    for metric, figure in survival.figures(replace(thrice, **changes), QUESTION).items():
        assert_allclose(figure, FIGURES[metric], rtol=0.02, err_msg=metric)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rows", [~OUTCOME.event, ROWS == 0], ids=["no events", "one patient"])
def test_too_little_gives_no_figure(rows):
    found = survival.figures(HELD[rows], QUESTION)
    assert np.isnan([found[name].estimate for name in found if name != "brier"]).all()


def test_a_group_without_events_has_no_hazard_ratio():
    assert np.isnan(survival.hazard_ratio(HELD[(R["high"] > 0) | ~OUTCOME.event]).estimate)


@pytest.mark.parametrize("seed", range(5))
def test_concordance_is_that_of_all_pairs(seed):
    rng = np.random.default_rng(seed)
    block, stages, risks = rng.integers(0, [[3], [8], [6]], (3, 50))
    first, then = rng.random((2, 50)) * (rng.random((2, 50)) < 0.7)
    pairs = np.outer(first, then) * (block[:, None] == block) * (stages[:, None] < stages)
    right = (np.sign(risks[:, None] - risks) + 1) / 2
    value = (pairs * right).sum() / pairs.sum()
    parts = pairs * (right - value) / pairs.sum()
    estimate = concordance(block, stages, risks.astype(float), first, then)
    assert_allclose(estimate.value, value)
    assert_allclose(estimate.influence, parts.sum(axis=0) + parts.sum(axis=1), atol=1e-12)
