"""Comparisons of methods over blocks, such as classifiers over data sets.

Each function takes runs: a table with the columns method, block and value, and a row per
replicate. Blocks that lack a method are left out. A block counts once in a method's mean, however
many replicates it has. What the runs cannot decide is NaN.
"""

from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from genesel.kernels.arrays import Floats

Model = Literal["full", "additive", "blocks"]

DECIMALS = 9  # a smaller difference is rounding: a tie


class BlockMeans(NamedTuple):
    methods: list[str]
    means: Floats  # methods by blocks
    counts: Floats
    within: float  # sum of squares about the cells' means


class LinearFit(NamedTuple):
    effects: Floats  # of the methods, up to a constant
    covariance: Floats  # of the effects, in units of the error variance
    error_ss: float
    error_df: int


def two_way_anova(runs: pd.DataFrame) -> pd.DataFrame:
    """source, ss, df, ms, f, p. Type III sums; without replicates the interaction is the error."""
    cells = _cells(runs)
    if not cells.methods:
        return pd.DataFrame(columns=["source", "ss", "df", "ms", "f", "p"])
    turned = cells._replace(means=cells.means.T, counts=cells.counts.T)
    full, additive = _full(cells), _additive(cells)
    error = full if full.error_df else additive
    sources = [
        ("method", _main_effect(cells), len(cells.means) - 1),
        ("block", _main_effect(turned), len(turned.means) - 1),
        ("interaction", additive.error_ss - error.error_ss, additive.error_df - error.error_df),
        ("error", error.error_ss, error.error_df),
    ]
    table = pd.DataFrame(sources, columns=["source", "ss", "df"])
    table["ms"] = table["ss"] / table["df"]
    table["f"] = table["ms"].where(table["source"] != "error") / _variance(error)
    table["p"] = stats.f.sf(table["f"], table["df"], error.error_df)
    return table[table["df"] > 0].reset_index(drop=True)


def fisher_lsd(runs: pd.DataFrame, model: Model) -> pd.DataFrame:
    """method_a, method_b, difference, p (uncorrected), for each pair of methods.

    The error is the spread of replicates (full), that pooled with the interaction (additive), or
    the interaction of the cell means (blocks). Only the last speaks of blocks not in the table.
    """
    cells = _cells(runs)
    if model == "blocks":
        cells = cells._replace(counts=np.ones_like(cells.counts), within=0.0)
    fit = _full(cells) if model == "full" else _additive(cells)
    rows = []
    for a, b in combinations(range(len(cells.methods)), 2):
        difference = fit.effects[a] - fit.effects[b]
        spread = fit.covariance[a, a] + fit.covariance[b, b] - 2 * fit.covariance[a, b]
        p = 2 * stats.t.sf(abs(difference) / np.sqrt(_variance(fit) * spread), fit.error_df)
        rows.append((cells.methods[a], cells.methods[b], difference, p))
    return pd.DataFrame(rows, columns=["method_a", "method_b", "difference", "p"])


def mean_intervals(runs: pd.DataFrame) -> pd.DataFrame:
    """method, mean, low, high: Student's 95% interval over each method's block means."""
    cells = _cells(runs)
    rows = []
    for method, means in zip(cells.methods, cells.means, strict=True):
        half = stats.t.ppf(0.975, len(means) - 1) * pd.Series(means).sem()
        rows.append((method, means.mean(), means.mean() - half, means.mean() + half))
    return pd.DataFrame(rows, columns=["method", "mean", "low", "high"])


def friedman(runs: pd.DataFrame) -> pd.DataFrame:
    """statistic, df, p, in one row: Friedman's test on the block means, corrected for ties."""
    means = _cells(runs).means.round(DECIMALS)
    n_methods, n_blocks = means.shape
    ranks = stats.rankdata(means, axis=0) - (n_methods + 1) / 2
    df = max(n_methods - 1, 0)
    statistic = np.nan
    if n_blocks > 1 and ranks.any():
        statistic = df * np.square(ranks.sum(axis=1)).sum() / np.square(ranks).sum()
    return pd.DataFrame({"statistic": [statistic], "df": df, "p": stats.chi2.sf(statistic, df)})


def wilcoxon_holm(runs: pd.DataFrame) -> pd.DataFrame:
    """method_a, method_b, wins, losses, p, p_holm: signed-rank tests on the block means."""
    cells = _cells(runs)
    rows = []
    for a, b in combinations(range(len(cells.methods)), 2):
        gaps = (cells.means[a] - cells.means[b]).round(DECIMALS)
        gaps = gaps[gaps != 0]
        p = stats.wilcoxon(gaps).pvalue if len(gaps) > 1 else np.nan
        rows.append((cells.methods[a], cells.methods[b], (gaps > 0).sum(), (gaps < 0).sum(), p))
    table = pd.DataFrame(rows, columns=["method_a", "method_b", "wins", "losses", "p"])
    ascending = table["p"].astype(float).sort_values()  # undecided pairs last, yet counted
    return table.assign(p_holm=(ascending * np.arange(len(table), 0, -1)).cummax().clip(upper=1))


def _cells(runs: pd.DataFrame) -> BlockMeans:
    runs = runs.dropna(subset="value")
    method, methods = pd.factorize(runs["method"], use_na_sentinel=False)
    block, blocks = pd.factorize(runs["block"], use_na_sentinel=False)
    values = runs["value"].to_numpy(float)
    counts, sums = np.zeros((2, len(methods), len(blocks)))
    np.add.at(counts, (method, block), 1)
    np.add.at(sums, (method, block), values)
    means = sums / np.maximum(counts, 1)
    complete = (counts == 0).sum(axis=0) == 0
    if not complete.any():
        return BlockMeans([], np.empty((0, 0)), np.empty((0, 0)), 0.0)
    within = np.square(values - means[method, block])[complete[block]].sum()
    return BlockMeans(list(methods), means[:, complete], counts[:, complete], within)


def _full(cells: BlockMeans) -> LinearFit:
    """A mean for every cell."""
    n_blocks = cells.means.shape[1]
    variances = (1 / cells.counts).sum(axis=1) / n_blocks**2
    error_df = int(cells.counts.sum()) - cells.counts.size
    return LinearFit(cells.means.sum(axis=1) / n_blocks, np.diag(variances), cells.within, error_df)


def _additive(cells: BlockMeans) -> LinearFit:
    """An effect for each method and each block, by least squares with the blocks eliminated."""
    means, counts = cells.means, cells.counts
    shares = counts / counts.sum(axis=0)
    centred = means - (shares * means).sum(axis=0)
    # Effects are known up to a constant; adding 1 makes them sum to 0, and the matrix invertible.
    covariance = np.linalg.inv(np.diag(counts.sum(axis=1)) - shares @ counts.T + 1)
    effects = covariance @ (counts * centred).sum(axis=1)
    residuals = centred - effects[:, None] + effects @ shares
    error_df = int(counts.sum()) - sum(counts.shape) + 1
    return LinearFit(effects, covariance, cells.within + (counts * residuals**2).sum(), error_df)


def _main_effect(cells: BlockMeans) -> float:
    """The sum of squares between the rows' unweighted means (Yates's weighted squares of means)."""
    fit = _full(cells)
    weights = 1 / fit.covariance.diagonal()
    return float(weights @ (fit.effects - np.average(fit.effects, weights=weights)) ** 2)


def _variance(fit: LinearFit) -> float:
    """The error's mean square, or NaN if there is no error to test against."""
    measured = fit.error_df > 0 and fit.error_ss > 10.0 ** (-2 * DECIMALS)
    return fit.error_ss / fit.error_df if measured else np.nan
