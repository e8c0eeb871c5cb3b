"""Models that are trained on several cohorts, and tried on a new one."""

import numpy as np
import pytest

from genesel import GeneSelector, RegressionSelector, SurvivalSelector
from genesel.methods.preprocessing.levelling import FEWEST_ANCHORS, FINE, levelled
from genesel.methods.preprocessing.offsets import Cohorts

pytestmark = pytest.mark.filterwarnings("ignore:Do not trust")
seeds = pytest.mark.parametrize("seed", range(3))
SCALES = [lambda X: X, lambda X: 2**X, lambda X: X / 3 - 2, lambda X: 40 * 2**X, lambda X: X + 3]


class World:
    """The first genes rise with the outcome, and every cohort shifts every gene."""

    def __init__(self, seed, n_genes=200, effect=2.0, drift=1.0):
        self.rng, self.drift = np.random.default_rng(seed), drift
        self.levels = self.rng.uniform(5, 11, n_genes)
        self.effects = effect * (np.arange(n_genes) < 6)

    def cohort(self, y):
        offsets = self.rng.normal(0, self.drift, len(self.levels))
        noise = self.rng.normal(size=(len(y), len(self.levels)))
        return self.levels + offsets + np.outer(y, self.effects) + noise

    def study(self, outcomes, scales=SCALES):
        tables = [scale(self.cohort(y)) for y, scale in zip(outcomes, scales, strict=False)]
        cohorts = np.repeat(np.arange(len(outcomes)), list(map(len, outcomes)))
        return np.vstack(tables), np.concatenate(outcomes), cohorts


def mixed(share, n=40):
    return (np.arange(n) < share * n).astype(int)


def fitted(X, y, cohorts, n_genes=6):
    return GeneSelector(n_genes=n_genes).fit(X, y, cohorts=cohorts)


@seeds
@pytest.mark.parametrize("n_genes", [20, 200])
def test_a_new_cohort_is_classified_whatever_its_scale_and_mix(seed, n_genes):
    world = World(seed, n_genes)
    X, y, cohorts = world.study([mixed(0.5), mixed(0.3), mixed(0), mixed(0.7)])
    X[world.rng.random(X.shape) < 0.02] = np.nan
    X[cohorts == 0, -1] = np.nan
    selector = fitted(X, y, cohorts)
    assert selector.support_[:6].sum() >= 4
    for share, scale in zip((0.5, 0.15, 0.85), SCALES[1:], strict=False):
        truth = mixed(share, 60)
        assert np.mean(selector.predict(scale(world.cohort(truth)), together=True) == truth) > 0.85


@seeds
def test_a_lone_sample_is_classified_by_itself_and_on_any_scale(seed):
    world = World(seed, drift=0.5)
    selector = fitted(*world.study([mixed(0.5)] * 4))
    truth = mixed(0.5)
    new = world.cohort(truth)
    assert np.mean(selector.predict(2**new) == truth) > 0.85
    one_by_one = np.vstack([selector.predict_proba(row[None]) for row in new[:5]])
    np.testing.assert_allclose(one_by_one, selector.predict_proba(new)[:5], atol=1e-9)
    np.testing.assert_allclose(selector.predict_proba(3 * new + 1)[:5], one_by_one, atol=1e-6)


@seeds
@pytest.mark.parametrize("scales", [SCALES, SCALES[:1] * 4])
def test_a_cohorts_mix_of_classes_is_not_learned(seed, scales):
    """New samples of the very cohorts would reward a model that knew them by their offsets."""
    world = World(seed, effect=0)
    X, y, cohorts = world.study([mixed(share, 200) for share in (0.15, 0.85, 0.15, 0.85)], scales)
    train = np.arange(len(y)) % 5 == 0
    selector = fitted(X[train], y[train], cohorts[train])
    assert np.mean(selector.predict(X[~train]) == y[~train]) < 0.6


@seeds
def test_genes_that_keep_their_place_are_preferred(seed):
    world = World(seed, drift=0.2)
    world.effects[:12] = 2
    X, y, cohorts = world.study([mixed(0.5)] * 5, SCALES[:1] * 5)
    X[:, :6] += world.rng.normal(0, 3, (5, 6))[cohorts]
    assert fitted(X, y, cohorts, 4).support_[6:12].sum() >= 3


@seeds
def test_cohorts_of_counts_keep_their_normaliser(seed):
    world = World(seed, 300)
    as_counts = [lambda X: world.rng.poisson(2**X * world.rng.uniform(0.3, 3, (len(X), 1)))] * 3
    selector = fitted(*world.study([mixed(0.4)] * 3, as_counts))
    assert "counts per million" in selector.model_.chain.normaliser.describe()
    truth = mixed(0.8)
    assert np.mean(selector.predict(as_counts[0](world.cohort(truth)), True) == truth) > 0.85


@seeds
def test_values_and_survival_travel_too(seed):
    world = World(seed, effect=1)
    X, values, cohorts = world.study([world.rng.normal(mean, 1, 50) for mean in (0, 1, -1)])
    truth = world.rng.normal(0, 1, 60)
    new = 2 ** world.cohort(truth)
    guessed = RegressionSelector(n_genes=6).fit(X, values, cohorts=cohorts).predict(new, True)
    assert np.mean((guessed - truth) ** 2) < 0.5
    times = world.rng.exponential(np.exp(-1.5 * values))
    y = np.rec.fromarrays([times < 3, times.clip(0, 3)], [("event", "?"), ("time", "f8")])
    risks = SurvivalSelector(n_genes=6).fit(X, y, cohorts=cohorts).predict(new, True)
    assert np.corrcoef(risks, truth)[0, 1] > 0.75


@seeds
def test_the_panel_alone_serves_a_cohort_but_not_a_lone_sample(seed):
    world = World(seed)
    selector = fitted(*world.study([mixed(0.5)] * 4))
    truth = mixed(0.4)
    new = np.where(selector.support_, world.cohort(truth), np.nan)
    answers = selector.model_.predict(new)
    assert np.mean((answers.predicted == truth) & (answers.flags == "")) > 0.8
    assert "too few genes" in selector.model_.predict(new[:1]).flags[0]


@seeds
def test_the_panel_alone_serves_a_lone_sample_if_the_cohorts_shared_a_scale(seed):
    world = World(seed, 600, drift=0.3)
    selector = fitted(*world.study([mixed(0.5)] * 3, SCALES[:1] * 3))
    truth = mixed(0.4)
    new = np.where(selector.support_, world.cohort(truth), np.nan)
    answers = selector.model_.predict(new, None, "alone")
    assert np.mean((answers.predicted == truth) & (answers.flags == "")) > 0.85


@seeds
def test_offsets_are_those_of_least_squares(seed):
    rng = np.random.default_rng(seed)
    cohorts, y = np.arange(60) % 4, rng.integers(0, 3, 60)
    y[cohorts == 0] = 1
    X = rng.normal(size=(60, 5)) + rng.normal(0, 3, (4, 5))[cohorts] + 100 * y[:, None]
    design = np.hstack([np.eye(4)[cohorts], np.eye(3)[y]])
    offsets = np.linalg.lstsq(design, X)[0][:4]
    offsets -= offsets.mean(axis=0)
    settled = Cohorts(cohorts, y, np.ones(4), np.ones(4)).settled(X)
    np.testing.assert_allclose(settled.offsets, offsets, atol=1e-6)
    np.testing.assert_allclose(settled.values, X - offsets[cohorts], atol=1e-6)


def slowly_levelled(values, anchors, levels):
    present = ~np.isnan(anchors)
    if present.sum() < FEWEST_ANCHORS:
        return values * np.nan
    cuts = np.arange(1, len(FINE)) + ((present.sum() - len(FINE)) * FINE[:-1]).astype(int)
    knots, heights = (
        [block.mean() for block in np.split(np.sort(part[present]), cuts)]
        for part in (anchors, levels)
    )
    slope = (heights[-1] - heights[0]) / (knots[-1] - knots[0])
    return np.interp(values, knots, heights) + slope * (values - values.clip(knots[0], knots[-1]))


@seeds
def test_levelling_follows_its_slow_twin(seed):
    rng = np.random.default_rng(seed)
    X, anchors, levels = rng.normal(0, 2, (6, 40)), rng.normal(size=(6, 90)), rng.normal(size=90)
    anchors[1, :20] = anchors[2, :70] = X[0, 0] = np.nan
    expected = [slowly_levelled(*row, levels) for row in zip(X, anchors, strict=True)]
    np.testing.assert_allclose(levelled(X, anchors, levels), expected, atol=1e-9)
