"""Sequencing depth is no signal, in whatever form the counts come."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from genesel import GeneSelector, SurvivalSelector
from genesel.api.ranking import ranked_genes
from genesel.core.scales import judged_scale
from genesel.methods.preprocessing.counts import PerMillion
from genesel.methods.preprocessing.depth import Reads, reads_behind

N_GENES = 1500
Y = np.arange(160) % 2
TRAIN, TEST = slice(80), slice(80, None)


def sequenced(seed, ratio, fold=1.0):
    """The second class is so many times deeper, and has six genes raised by `fold`."""
    rng = np.random.default_rng(seed)
    means = np.tile(np.exp(rng.normal(1.5, 3, N_GENES)).clip(0, 5e4), (len(Y), 1))
    means[np.ix_(Y == 1, np.flatnonzero((means[0] > 30) & (means[0] < 500))[:6])] *= fold
    depths = np.where(Y, ratio, 1) * np.exp(rng.normal(0, 0.15, len(Y)))
    return rng.poisson(rng.gamma(10, 0.1, means.shape) * means * depths[:, None]).astype(float)


def per_million(values):
    return values / values.sum(axis=1, keepdims=True) * 1e6


LENGTHS = np.exp(np.random.default_rng(0).normal(0, 0.7, N_GENES))
FORMS = {
    "raw": lambda counts: counts,
    "filtered": lambda counts: counts[:, (counts >= 10).mean(axis=0) >= 0.5],
    "fractional": lambda counts: (counts * np.resize(LENGTHS, counts.shape[::-1]).T ** 0.05).round(
        2
    ),
    "plus one": lambda counts: counts + 1,
    "logged": lambda counts: np.log2(counts + 1).round(3),
    "cpm": per_million,
    "log cpm": lambda counts: np.log2(per_million(counts) + 1).round(3),
    "tpm": lambda counts: per_million(counts / LENGTHS).round(2),
    "log tpm": lambda counts: np.log2(per_million(counts / LENGTHS) + 1).round(3),
}


def held_out(X, model=None):
    return (model or GeneSelector()).fit(X[TRAIN], Y[TRAIN]).score(X[TEST], Y[TEST])


@pytest.mark.filterwarnings("ignore:Do not trust")
@pytest.mark.parametrize("ratio", [1.5, 4])
@pytest.mark.parametrize("form", FORMS)
def test_depth_alone_gives_chance_and_a_signal_is_found(form, ratio):
    assert np.mean([held_out(FORMS[form](sequenced(seed, ratio))) for seed in range(4)]) <= 0.6
    assert held_out(FORMS[form](sequenced(0, ratio, fold=2.5))) >= 0.9


@pytest.mark.filterwarnings("ignore:Do not trust")
@pytest.mark.parametrize("form", ["cpm", "log cpm"])
def test_depth_that_goes_with_the_time_gives_chance(form):
    rng, found = np.random.default_rng(0), []
    for seed in range(4):
        X, times = FORMS[form](sequenced(seed, 4)), rng.exponential(np.where(Y, 10, 1))
        y = np.rec.fromarrays([np.full(len(Y), True), times])
        found.append(SurvivalSelector(10).fit(X[TRAIN], y[TRAIN]).score(X[TEST], y[TEST]))
    assert np.mean(found) <= 0.57


LOGS = {
    "raw": FORMS["raw"],
    "log cpm": FORMS["log cpm"],
    "filtered log cpm": lambda counts: FORMS["log cpm"](FORMS["filtered"](counts)),
    "voom": lambda counts: np.log2(per_million(counts + 0.5)).round(3),
}


@pytest.mark.filterwarnings("ignore:Do not trust")
@pytest.mark.parametrize("form", LOGS)
def test_a_large_panel_does_not_add_up_the_noise_of_counting(form):
    tables = (LOGS[form](sequenced(seed, 10)) for seed in range(6))
    assert abs(np.mean([held_out(X, GeneSelector(60)) for X in tables]) - 0.5) < 0.06


@pytest.mark.filterwarnings("ignore:Do not trust")
def test_failed_libraries_neither_hide_the_depth_nor_thin_a_signal_away():
    counts = sequenced(0, 3, fold=2.5)
    counts[1] = 0
    assert PerMillion.of(counts, "counts").reads(counts, np.arange(N_GENES)).goes_with(Y)
    counts[:20:2] = 0
    assert held_out(counts) >= 0.8


@pytest.mark.parametrize("form", ["raw", "log cpm"])
def test_rank_scores_no_gene_for_its_depth(tmp_path, form):
    frame = pd.DataFrame(FORMS[form](sequenced(0, 10))).add_prefix("G").assign(status=Y)
    frame.to_csv(path := tmp_path / "t.csv", index=False)
    assert ranked_genes(str(path), "information_gain", 1, {"labels": "status"})["score"][0] < 0.2


def test_samples_are_thinned_to_the_depth_of_a_rare_class():
    bands = np.arange(100) // 95
    reads = Reads(np.empty((100, 0)), np.where(bands, 1e5, 1e6), None)
    assert bands[reads.shallow_sample(bands)] == 1


@pytest.mark.parametrize("n_shallow", [12, 80])
def test_depth_is_seen_where_only_shallow_samples_have_many_zeros(n_shallow):
    rng, deep = np.random.default_rng(0), np.arange(160) < 160 - n_shallow
    means = np.exp(rng.normal(2, 1.8, N_GENES)) * np.where(deep, 10, 1)[:, None]
    values = FORMS["log cpm"](rng.poisson(means * rng.gamma(8, 1 / 8, means.shape)))
    depths = reads_behind(values, np.arange(N_GENES), "log", deep * 1).depths
    assert 7 < np.median(depths[deep]) / np.median(depths[~deep]) < 14


def test_logs_of_floored_intensities_are_no_logs_of_counts():
    intensities = np.random.default_rng(0).lognormal(4, 1.5, (len(Y), N_GENES)).round()
    assert judged_scale(np.log2(np.maximum(intensities, 20))) == "log"


def test_reads_are_seen_in_filtered_logs_whose_deep_samples_repeat_no_value():
    rng = np.random.default_rng(0)
    counts = rng.poisson(np.outer(50.0**Y, rng.lognormal(4, 1, N_GENES) + 20))
    values = FORMS["log cpm"](counts)
    assert reads_behind(values, np.arange(N_GENES), "log", Y).goes_with(Y)


def test_rounded_intensities_are_no_reads_and_even_depths_are_not_thinned():
    values = (np.random.default_rng(0).normal(8, 1, (len(Y), N_GENES)) + Y[:, None]).round(1)
    assert reads_behind(values, np.arange(N_GENES), "log", Y) is None
    counts = sequenced(0, 1)
    assert not PerMillion.of(counts, "counts").reads(counts, np.arange(N_GENES)).goes_with(Y)


def test_a_ratio_to_references_takes_no_dim_gene_where_depth_goes_with_the_class():
    counts = sequenced(0, 4)
    panel = GeneSelector(20, reference=3).fit(counts, Y).get_support()
    assert counts[Y == 0][:, panel].mean(axis=0).min() > 30


def held_out_cohort(X):
    model = GeneSelector(10).fit(X[TRAIN], Y[TRAIN], cohorts=np.arange(80) // 40)
    return model.score(X[TEST], Y[TEST], together=True)


@pytest.mark.filterwarnings("ignore:Do not trust")
@pytest.mark.parametrize("first", ["log cpm", "cpm", "raw"])
def test_depth_within_ranked_cohorts_gives_chance_and_a_signal_is_found(first):
    def table(seed, fold=1.0):
        counts = sequenced(seed, 4, fold)
        return np.vstack([FORMS[first](counts[:40]), FORMS["log cpm"](counts[40:])])

    assert np.mean([held_out_cohort(table(seed)) for seed in range(4)]) <= 0.58
    assert held_out_cohort(table(0, fold=2.5)) >= 0.9


@pytest.mark.filterwarnings("ignore:Do not trust")
def test_ranked_cohorts_do_not_add_up_the_noise_of_counting():
    def accuracy(seed):
        rng, y = np.random.default_rng(seed), np.arange(550) % 2
        depths = 10.0**y * np.exp(rng.normal(-1, 0.15, len(y)))
        means = np.outer(depths, np.exp(rng.normal(2, 2.5, 3000)).clip(0, 5e4))
        X = FORMS["log cpm"](rng.poisson(rng.gamma(50, 0.02, means.shape) * means))
        model = GeneSelector(40).fit(X[:150], y[:150], cohorts=np.arange(150) // 50)
        return model.score(X[150:], y[150:], together=True)

    assert np.mean([accuracy(seed) for seed in range(6)]) <= 0.57


def test_one_uneven_cohort_among_many_does_not_cost_a_dim_marker():
    rng, first = np.random.default_rng(0), np.arange(len(Y)) < 32
    counts = np.where(first[:, None], sequenced(0, 4), sequenced(0, 1))
    counts[:, 0] = rng.poisson(np.where(Y, 8, 6) * np.where(first & (Y == 1), 4, 1))
    counts[~first, 0] = rng.poisson(np.where(Y, 30, 6))[~first]
    model = GeneSelector(1).fit(FORMS["log cpm"](counts), Y, cohorts=np.arange(len(Y)) // 32)
    assert model.genes_ == ["gene_1"]


@pytest.mark.filterwarnings("ignore:Do not trust")
def test_gaps_that_go_with_the_class_give_chance_and_a_signal_is_found():
    def table(seed, shift):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(len(Y), 300)) + shift * np.outer(Y, np.arange(300) < 6)
        return np.where(rng.random(X.shape) < 0.5 * Y[:, None], np.nan, X)

    assert np.mean([held_out(table(seed, 0), GeneSelector(20)) for seed in range(4)]) <= 0.58
    assert np.mean([held_out_cohort(table(seed, 0)) for seed in range(4)]) <= 0.56
    assert held_out(table(0, 3), GeneSelector(6)) >= 0.9


@pytest.mark.parametrize("stray", [-1, 0.5, 1e9, np.nan])
def test_no_single_cell_decides_whether_values_are_counts(stray):
    counts = sequenced(0, 1)
    counts[3, 7] = stray
    assert judged_scale(counts) == "counts"


def test_a_marker_that_is_only_faintly_on_is_found():
    counts = sequenced(0, 1)
    counts[:, 0] = np.random.default_rng(0).poisson(3 * Y)
    assert GeneSelector(1).fit(counts, Y).genes_ == ["gene_1"]


def test_a_pipeline_gets_the_values_that_the_selector_judged():
    depths = np.exp(np.random.default_rng(0).normal(0, 0.8, (len(Y), 1)))
    steps = make_pipeline(GeneSelector(6), StandardScaler(), LogisticRegression())
    assert held_out((sequenced(0, 1, fold=2) * depths).round(), steps) > 0.95
