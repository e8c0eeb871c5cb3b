"""Panels for survival and for continuous outcomes. The survival peers need scikit-survival.

python benchmarks/outcomes.py accuracy [--peers] STUDY.npz...   C or r at 5, 10 and 20 genes
python benchmarks/outcomes.py speed [--no-peer]                 a nested select against Coxnet
python benchmarks/outcomes.py noise [--studies N]               C and p-values without a signal

A study has `values` (samples in rows), `outcome` or else `time` and `event`, and perhaps `cohort`.
"""

import argparse
import time
from pathlib import Path

import measuring  # noqa: F401
import numpy as np
import pandas as pd
from scipy.stats import kstest
from sklearn.linear_model import Ridge, enet_path
from sklearn.model_selection import KFold, RepeatedKFold
from sklearn.preprocessing import StandardScaler

import genesel
from genesel.core.outcome import Survival
from genesel.evaluation.survival import harrells_c

SIZES = (5, 10, 20)


def read_study(path):
    """On a log scale, standardised within cohorts, and with gaps at the gene's median."""
    study = np.load(path)
    table = pd.DataFrame(study["values"], dtype=float)
    if np.nanpercentile(table, 99) > 100:
        table = np.log2(1 + table.clip(lower=0))
    if "cohort" in study:
        cohorts = table.groupby(study["cohort"])
        table = (table - cohorts.transform("mean")) / (cohorts.transform("std", ddof=0) + 1e-6)
    X = table.fillna(table.median().fillna(0)).to_numpy()
    if "outcome" in study:
        return X, study["outcome"].astype(float)
    followed = study["time"] > 0
    return X[followed], Survival(study["time"], study["event"] > 0)[followed].as_array()


def merit(y, predicted):
    if y.dtype.names:
        return harrells_c(Survival(y["time"], y["event"]), predicted)
    return np.nan_to_num(np.corrcoef(y, predicted)[0, 1])


def ours(X, y):
    selector = genesel.SurvivalSelector if y.dtype.names else genesel.RegressionSelector
    return [selector(size).fit(X, y).predict for size in SIZES]


def signed_sum(X, y):
    """The best genes alone, each with a weight of 1 or -1 (Zhao 2014)."""
    if y.dtype.names:
        risk_sets = y["time"] >= y["time"][y["event"], None]
        averaging = risk_sets / risk_sets.sum(axis=1, keepdims=True)
        means = averaging @ X
        variances = (averaging @ X**2 - means**2).sum(axis=0)
        z = (X[y["event"]] - means).sum(axis=0) / np.sqrt(variances + 1e-9)
    else:
        z = (y - y.mean()) @ X
    best = np.argsort(-abs(z))
    return [lambda new, genes=best[:size]: new[:, genes] @ np.sign(z[genes]) for size in SIZES]


def coxnet(**settings):
    from sksurv.linear_model import CoxnetSurvivalAnalysis

    return CoxnetSurvivalAnalysis(**{"n_alphas": 40, "alpha_min_ratio": 0.35} | settings)


def refitted_net(l1_ratio):
    """The genes where the path first has as many, refitted under a ridge penalty."""

    def refit(X, y, genes):
        if y.dtype.names:
            from sksurv.linear_model import CoxPHSurvivalAnalysis
        model = CoxPHSurvivalAnalysis(alpha=30) if y.dtype.names else Ridge(10)
        model.fit(X[:, genes], y)
        return lambda new: model.predict(new[:, genes])

    def peer(X, y):
        if y.dtype.names:
            path = coxnet(l1_ratio=l1_ratio).fit(X, y).coef_
        else:
            target = (y - y.mean()) / y.std()
            path = enet_path(X, target, l1_ratio=l1_ratio, eps=0.05, alphas=50)[1]
        reached = np.maximum.accumulate(np.count_nonzero(path, axis=0))
        steps = np.searchsorted(reached, SIZES).clip(max=len(reached) - 1)
        return [
            refit(X, y, np.argsort(-abs(path[:, step]))[:size])
            for step, size in zip(steps, SIZES, strict=True)
        ]

    return peer


PEERS = {"signed sum": signed_sum, "lasso": refitted_net(1.0), "elastic net": refitted_net(0.5)}


def cross_validated(method, X, y):
    """The mean over two repeats of five folds. The peers get standardised genes."""
    merits = []
    for train, test in RepeatedKFold(n_splits=5, n_repeats=2, random_state=0).split(X):
        Z = X if method is ours else StandardScaler().fit(X[train]).transform(X)
        merits.append([merit(y[test], predict(Z[test])) for predict in method(Z[train], y[train])])
    return 100 * np.mean(merits, axis=0)


def accuracy(studies, peers):
    methods, rows = {"genesel": ours} | (PEERS if peers else {}), {}
    for path in studies:
        X, y = read_study(path)
        for name, method in methods.items():
            rows["C" if y.dtype.names else "r", name, path.stem] = cross_validated(method, X, y)
    table = pd.DataFrame(rows, index=SIZES).T
    print(table.round(1).to_string(), table.groupby(level=[0, 1]).mean().round(1), sep="\n\n")


def made_up(n, n_genes, effect, seed):
    """Genes in ten correlated modules. Ten genes of different modules may raise the hazard."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, n_genes)) + 0.5 * np.tile(rng.normal(size=(n, 10)), n_genes // 10)
    event, visit = rng.exponential(np.exp(-effect * X[:, :10].sum(axis=1))), rng.uniform(0, 3, n)
    return X, Survival(np.minimum(event, visit), event < visit).as_array()


def panel_metrics(X, y):
    metrics = genesel.select(X, survival=y, jobs=1).metrics
    return metrics[metrics["model"] == "panel"].set_index("metric")


def tuned_coxnet(X, y):
    scaler = StandardScaler().fit(X)
    Z = scaler.transform(X)
    model = coxnet(l1_ratio=1.0).fit(Z, y)
    merits = np.zeros(len(model.alphas_))
    for train, test in KFold(5, shuffle=True, random_state=0).split(Z):
        inner = coxnet(l1_ratio=1.0, alphas=model.alphas_).fit(Z[train], y[train])
        merits[: len(inner.alphas_)] += [
            merit(y[test], risks) for risks in (Z[test] @ inner.coef_).T
        ]
    return lambda new: scaler.transform(new) @ model.coef_[:, merits.argmax()]


def nested_coxnet(X, y):
    """As `select` nests: 3 x 5 folds and a final fit, each with five inner folds."""
    tuned_coxnet(X, y)
    splits = RepeatedKFold(n_splits=5, n_repeats=3, random_state=0).split(X)
    return np.mean([merit(y[b], tuned_coxnet(X[a], y[a])(X[b])) for a, b in splits])


def speed(peer):
    panel_metrics(*made_up(60, 100, 0.3, seed=0))  # compiles the kernels
    X, y = made_up(500, 20_000, 0.3, seed=0)
    runs = {"genesel select": lambda: panel_metrics(X, y).loc["c_index", "estimate"]}
    for name, run in (runs | ({"Coxnet": lambda: nested_coxnet(X, y)} if peer else {})).items():
        started = time.process_time()
        print(f"{name}: C {run():.3f} in {time.process_time() - started:.1f} s of CPU")


def noise(studies):
    found = pd.concat(panel_metrics(*made_up(100, 300, 0, seed)) for seed in range(studies))
    c, ratio, p = (found.loc[name] for name in ("c_index", "hazard_ratio", "log_rank_p"))
    print(f"Mean C: {c['estimate'].mean():.3f}")
    for name, figure, truth in (("C", c, 0.5), ("the hazard ratio", ratio, 1)):
        covered = (figure["low"] <= truth) & (truth <= figure["high"])
        print(f"The interval of {name} covers {truth} in {covered.mean():.1%}")
    for level in (0.01, 0.05, 0.25, 0.5):
        print(f"Log-rank p under {level}: {(p['estimate'] < level).mean():.1%}")
    print(f"Kolmogorov-Smirnov p of uniformity: {kstest(p['estimate'], 'uniform').pvalue:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    commands = parser.add_subparsers(required=True)
    command = {run: commands.add_parser(run.__name__) for run in (accuracy, speed, noise)}
    command[accuracy].add_argument("studies", nargs="+", type=Path)
    command[accuracy].add_argument("--peers", action="store_true")
    command[speed].add_argument("--no-peer", dest="peer", action="store_false")
    command[noise].add_argument("--studies", type=int, default=200)
    for run, own in command.items():
        own.set_defaults(run=run)
    arguments = vars(parser.parse_args())
    arguments.pop("run")(**arguments)
