"""The training rows of one split, prepared and ranked. Searches with any seed can share them."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from genesel.core.design import Design
from genesel.core.errors import InputError, did_you_mean
from genesel.core.outcome import Classes
from genesel.core.scales import log_floor, logged_above
from genesel.core.study import Study
from genesel.core.training import Training
from genesel.kernels.arrays import Floats, Ints
from genesel.methods.preprocessing.chain import Candidates, Chain
from genesel.methods.preprocessing.steps import Standardizing
from genesel.methods.rankings.filters import top_genes
from genesel.pipeline.placing.survey import Survey, surveyed
from genesel.pipeline.sample_kinds import sample_kind
from genesel.readers.names.genes import match_genes
from genesel.settings.cell import DEFAULT_POOL, Method


class Pool(NamedTuple):
    table: Any  # the training rows as they were read, with all columns
    design: Design
    candidates: Candidates
    chain: Chain  # from the table to the pool's genes
    covariates: Standardizing | None
    data: Training  # from which `panel` takes what the predictor sees
    searched: Training  # as the ranking and the search do
    ranked: Ints  # columns of `data`, forced ones first and then best first
    survey: Callable[[], Survey]  # made when the first placement needs it

    @property
    def n_forced(self) -> int:
        return len(self.candidates.forced)

    def panel(self, genes: Ints) -> Training:
        """These columns as their predictor sees them."""
        data, step = self.data.columns(genes), self.chain.joint_step
        return replace(data, X=step(data.X, None)) if step else data


def candidates_of(method: Method, study: Study) -> Candidates:
    genes = study.genes.tolist()
    named_references = method.reference if isinstance(method.reference, list) else []

    def columns(key: str, given: list[str]) -> Ints:
        names = list(dict.fromkeys(given))
        places = match_genes(names, genes, None, study.gene_table.get("symbol"))
        if (places < 0).any():
            name = names[places.argmin()]
            hint = " A list is written [A, B]." if "," in name else did_you_mean(name, genes)
            raise InputError(f"{key}: the data have no gene '{name}'.{hint}")
        return places

    forced = columns("force", method.force)
    allowed = np.full(len(genes), not method.genes)
    allowed[columns("genes", method.genes or [])] = allowed[forced] = True
    allowed[columns("exclude", method.exclude)] = False
    references = columns("reference", named_references)
    if shared := np.intersect1d(references, forced).tolist():
        raise InputError(f"reference: '{genes[shared[0]]}' is also under force.")
    allowed[references] = False
    if isinstance(method.reference, int) and method.reference >= len(genes) - len(forced):
        raise InputError(f"reference: {method.reference} genes leave none to choose from.")
    if not allowed.any():
        raise InputError("exclude: no gene is left to choose from.")
    return Candidates(np.flatnonzero(allowed), forced, study.scale, references)


def pool_size(method: Method) -> int | None:
    """The genes that the ranking keeps, or None for all."""
    if not method.ranking.filters:
        return None
    return max(method.ranking.pool or max(DEFAULT_POOL, method.n_genes or 0), len(method.force))


def make_pool(table: Any, design: Design, candidates: Candidates, method: Method) -> Pool:
    chain, X, logs = sample_kind(design).prepared(table, design, candidates, method)
    scaling = None if design.covariates is None else Standardizing.of(design.covariates)
    # Classes are numbered among these rows alone: even their count must not come from a test row.
    outcome, covariates = design.outcome.narrowed(), standardized(scaling, design.covariates)
    data = Training(X, outcome, design.groups, design.cohorts, covariates)
    searched = _beyond_covariates(data if logs is None else replace(data, X=logs, cells=True))

    forced = np.searchsorted(chain.genes, candidates.forced)
    size, order = pool_size(method), np.arange(X.shape[1])
    if size and data.n_classes > 1:
        order = top_genes(searched.X, data.y, method.ranking.method, size)
    ranked = np.concatenate([forced, order[~np.isin(order, forced)]])[:size]
    if len(ranked) < X.shape[1]:
        kept = np.sort(ranked)
        chain, data, searched = chain.columns(kept), data.columns(kept), searched.columns(kept)
        ranked = np.searchsorted(kept, ranked)
    survey = cache(partial(surveyed, table, design, chain))
    return Pool(table, design, candidates, chain, scaling, data, searched, ranked, survey)


def standardized(scaling: Standardizing | None, covariates: Floats | None) -> Floats | None:
    """A gap gets the training mean."""
    return None if scaling is None or covariates is None else np.nan_to_num(scaling(covariates))


def _beyond_covariates(data: Training) -> Training:
    """Each gene less what the covariates tell of it within a class: what is left, it adds."""
    if data.covariates is None or not isinstance(data.outcome, Classes) or not data.X.size:
        return data
    X = logged_above(data.X, log_floor(data.X))
    members = np.eye(data.n_classes)[data.y]
    within = data.covariates - members @ (members.T @ data.covariates / members.sum(0)[:, None])
    slopes = np.linalg.solve(within.T @ within + np.eye(within.shape[1]), within.T @ X)
    return replace(data, X=X - data.covariates @ slopes, covariates=None)
