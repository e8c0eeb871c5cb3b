import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.metrics import r2_score, root_mean_squared_error

from genesel.core.outcome import Values
from genesel.evaluation import values
from genesel.evaluation.held_out import HeldOut, Question


def figures(observed, predicted, splits=None):
    rows = np.arange(len(observed))
    folds = 0 * rows if splits is None else splits
    scores, locked = predicted[:, None], splits is None
    held = HeldOut(Values(observed), scores, predicted, rows, rows, None, folds, locked)
    return values.figures(held, Question())


def test_figures_agree_with_scipy_and_scikit_learn():
    predicted, noise = np.random.default_rng(0).normal(size=(2, 200)).round(1)
    observed = predicted + noise
    found = figures(observed, predicted)
    pearson = stats.pearsonr(observed, predicted)
    assert_allclose(found["r"].estimate, pearson.statistic)
    assert_allclose(found["r"][1:], pearson.confidence_interval(), atol=0.02)
    assert_allclose(found["spearman"].estimate, stats.spearmanr(observed, predicted).statistic)
    assert_allclose(found["r_squared"].estimate, r2_score(observed, predicted))
    assert_allclose(found["rmse"].estimate, root_mean_squared_error(observed, predicted))


def test_intervals_cover_the_truth():
    rng, truth = np.random.default_rng(0), {"r": 0.5**0.5, "r_squared": 0.5, "rmse": 1}
    trials = [figures(x + noise, x) for x, noise in rng.normal(size=(200, 2, 60))]
    for name, true in truth.items():
        assert np.mean([found[name].low <= true <= found[name].high for found in trials]) > 0.9


def test_the_training_mean_does_not_look_like_a_reversed_signal():
    rng, folds = np.random.default_rng(0), np.arange(200) % 20
    observed = rng.normal(size=200)
    means = np.array([observed[folds != fold].mean() for fold in folds])
    predicted = means + 1e-4 * rng.normal(size=200)
    assert np.corrcoef(observed, predicted)[0, 1] < -0.2
    assert abs(figures(observed, predicted, folds)["r"].estimate) < 0.12


@pytest.mark.filterwarnings("error")
def test_a_constant_has_no_correlation():
    found = figures(np.ones(9), np.arange(9.0))
    assert np.isnan([found[name].estimate for name in ("r", "spearman", "r_squared")]).all()
