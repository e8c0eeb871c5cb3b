"""Preprocess, rank, search and fit. Nothing here ever sees a test sample."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from genesel.core.errors import InputError, did_you_mean
from genesel.core.seeds import seed_for
from genesel.core.training import Training
from genesel.kernels.arrays import Floats, Ints
from genesel.kernels.subsets import pack
from genesel.methods import registry
from genesel.methods.predictors.contract import Fitted
from genesel.methods.preprocessing.steps import FittedStep, apply_steps, fit_step, fit_steps
from genesel.methods.rankings.filters import top_genes
from genesel.methods.searches.problem import Found, Problem
from genesel.settings.cell import DEFAULT_POOL, Method
from genesel.settings.preprocessing import Impute, LogCpm, Step


class Candidates(NamedTuple):
    """The columns that a method may choose, and how their values are prepared."""

    columns: Ints  # ascending
    forced: Ints
    steps: list[Step]


class Pool(NamedTuple):
    """Training rows after preprocessing and ranking. Searches with any seed can share it."""

    data: Training
    columns: Ints  # of the table, ascending
    ranked: Ints  # columns of `data`, forced ones first and then best first
    n_forced: int
    steps: list[FittedStep]
    classes: Ints  # the table's number for each class among these rows


@dataclass(frozen=True)
class Model:
    """A classifier on some of a pool's genes."""

    pool: Pool
    genes: Ints  # columns of the pool
    classifier: Fitted

    @property
    def columns(self) -> Ints:
        return self.pool.columns[self.genes]

    @cached_property
    def steps(self) -> list[FittedStep]:
        return [step.columns(self.genes) for step in self.pool.steps]

    @cached_property
    def gap_filler(self) -> FittedStep:
        return fit_step(Impute(), self.pool.data.X[:, self.genes])

    def scores(self, table: Floats) -> Floats:
        """Samples by the pool's classes, for rows with all of the table's columns."""
        X = apply_steps(self.steps, table, self.columns)
        if np.isnan(X.sum()):
            X = apply_steps([self.gap_filler], X, np.arange(X.shape[1]))
        return self.classifier.scores(X)

    def predict(self, table: Floats) -> Ints:
        return self.pool.classes[self.scores(table).argmax(axis=1)]

    def detached(self) -> Model:
        """The same model on a pool of its own genes, which is small enough to keep."""
        own = np.arange(len(self.genes))
        pool = Pool(
            self.pool.data.columns(self.genes), self.columns, own, 0, self.steps, self.pool.classes
        )
        return Model(pool, own, self.classifier)


def search_seed(seed: int, trial: int, split: int = -1) -> int:
    """The seed of one search. Without a split, it is the one that gives the trial's panel."""
    return seed_for(seed, "search", trial, split)


def candidates_of(method: Method, genes: Sequence[str], counts: bool) -> Candidates:
    column_of = {gene: column for column, gene in enumerate(genes)} if _names_genes(method) else {}

    def columns(key: str, names: list[str]) -> Ints:
        for name in names:
            if name not in column_of:
                hint = " A list is written [A, B]." if "," in name else did_you_mean(name, genes)
                raise InputError(f"{key}: the data have no gene '{name}'.{hint}")
        return np.array([column_of[name] for name in dict.fromkeys(names)], np.int64)

    forced = columns("force", method.force)
    allowed = np.full(len(genes), not method.genes)
    allowed[columns("genes", method.genes or [])] = allowed[forced] = True
    allowed[columns("exclude", method.exclude)] = False
    if not allowed.any():
        raise InputError("exclude: no gene is left to choose from.")
    default: list[Step] = [LogCpm()] if counts else []
    steps = default if method.preprocess is None else method.preprocess
    return Candidates(np.flatnonzero(allowed), forced, steps)


def _names_genes(method: Method) -> bool:
    return bool(method.genes or method.force or method.exclude)


def pool_size(method: Method) -> int | None:
    """The genes that the ranking keeps, or None for all."""
    if method.ranking.method == "none":
        return None
    return max(method.ranking.pool or max(DEFAULT_POOL, method.n_genes or 0), len(method.force))


def make_pool(table: Floats, y: Ints, groups: Ints, candidates: Candidates, method: Method) -> Pool:
    # Classes are numbered among these rows alone: even their count must not come from a test row.
    classes, y = np.unique(y, return_inverse=True)
    steps, X = fit_steps(candidates.steps, table, candidates.columns)
    data = Training.of_classes(X, y, groups, len(classes))
    forced = np.searchsorted(candidates.columns, candidates.forced)
    size, order = pool_size(method), np.arange(X.shape[1])
    if size and len(classes) > 1:
        order = top_genes(X, y, method.ranking.method, size)
    ranked = np.concatenate([forced, order[~np.isin(order, forced)]])[:size]
    if len(ranked) == X.shape[1]:
        return Pool(data, candidates.columns, ranked, len(forced), steps, classes)
    kept = np.sort(ranked)
    steps = [step.columns(kept) for step in steps]
    ranked = np.searchsorted(kept, ranked)
    return Pool(data.columns(kept), candidates.columns[kept], ranked, len(forced), steps, classes)


def select(pool: Pool, method: Method, seed: int) -> tuple[Model, Found]:
    """Search the pool, and fit the classifier on what the search found."""
    n_genes = method.n_genes and min(method.n_genes, len(pool.ranked))
    make_fitness = partial(registry.fitness, pool.data, method.classifier)
    problem = Problem(pool.data, pool.ranked, pool.n_forced, n_genes, make_fitness, seed)
    found = registry.search(problem, method.search)
    return fit_model(pool, found.genes, method, seed), found


def fit_model(pool: Pool, genes: Ints, method: Method, seed: int) -> Model:
    classifier: Any = registry.fit(pool.data.columns(genes), method.classifier, seed)
    if hasattr(classifier, "used_genes"):  # the panel of a tree is the genes that it tests
        used = np.isin(genes, pool.ranked[: pool.n_forced])
        used[classifier.used_genes()] = True
        used[0] |= not used.any()
        classifier, genes = classifier.narrowed(np.flatnonzero(used)), genes[used]
    return Model(pool, genes, classifier)


def apparent_correct(pool: Pool, found: Found, method: Method, seed: int) -> int:
    """The search's own count or, where it keeps none, the classifier's fitness for its genes."""
    if found.correct is not None:
        return found.correct
    n_genes = len(found.genes)
    fitness = registry.fitness(pool.data.columns(found.genes), method.classifier, seed)
    return int(fitness.score(pack(np.arange(n_genes), n_genes)[None])[0])
