"""The one fit: search the pool, fit the predictor, and calibrate it. No test sample comes here."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from genesel.core.folds import stratified_folds
from genesel.core.outcome import Classes
from genesel.core.seeds import seed_for
from genesel.core.training import Training
from genesel.kernels.arrays import Floats, Ints, Mask
from genesel.kernels.subsets import pack
from genesel.methods import registry
from genesel.methods.predictors.contract import Fitted, Narrowing
from genesel.methods.preprocessing.chain import Chain
from genesel.methods.preprocessing.steps import Filling, medians
from genesel.methods.searches.problem import Found, Problem
from genesel.pipeline.calibration import fit_decision
from genesel.pipeline.forecasts import fit_forecast, weighs_covariates
from genesel.pipeline.model import Model, Predictions
from genesel.pipeline.placing.contract import Placer
from genesel.pipeline.pool import Pool, make_pool, pool_size
from genesel.pipeline.sample_kinds import sample_kind
from genesel.settings.cell import Method


class Needs(NamedTuple):
    """What a model must be able to do. A grid's thousands of models need none of it."""

    calibration: bool = False
    gaps: bool = False  # it will meet missing values
    placement: bool = False  # it will meet other sources


EVERYTHING = Needs(True, True, True)


class Fit(NamedTuple):
    model: Model
    pool: Pool
    genes: Ints  # the panel, as columns of the pool
    found: Found
    method: Method
    seed: int
    unseen: Floats | None  # each training row's scores, from a fit without it

    @property
    def path(self) -> Ints:
        """The genes in the order that a stepwise search took them; for any other, by rank."""
        ranked, path = self.pool.ranked, self.found.path
        return ranked[np.isin(ranked, self.genes)] if path is None else path

    def by_size(
        self, sizes: list[int], needs: Needs, table: Any, covariates: Floats | None
    ) -> Iterator[Predictions]:
        """From models of the path's first genes, for ascending sizes.

        Each gets a threshold of its own. A forecast borrows this fit's slope.
        """
        pool, method, seed, path = self.pool, self.method, self.seed, self.path
        unseen = [self.unseen if weighs_covariates(pool.data) else None] * len(sizes)
        if method.sets_threshold and self.unseen is not None:
            unseen = list(_cross_fitted(pool, self.found, method, seed, sizes))
        placed = None
        if needs.placement and sizes:  # once, for all the genes
            largest = path[: sizes[-1]]
            chain = _chain(pool, largest, pool.panel(largest), needs)
            placed = _placement(pool, largest)(chain, table, "auto")
        unplaced = needs._replace(placement=False)
        for size, scores in zip(sizes, unseen, strict=True):
            model, used = model_on(pool, path[:size], method, seed, unplaced, scores)
            if placed is None:
                yield model.predict(table, covariates)
            else:
                values = placed.values[:, np.flatnonzero(np.isin(largest, used))]
                yield model.answer(placed._replace(values=values), covariates)

    def apparent_accuracy(self) -> float:
        """The search's own share of correct samples or, if it keeps none, its genes' fitness."""
        data, n_genes = self.pool.data, len(self.found.genes)
        if not isinstance(data.outcome, Classes) or not n_genes:
            return np.nan
        if self.found.correct is not None:
            return self.found.correct / len(data.y)
        own = replace(self.pool.panel(self.found.genes), covariates=None)
        fitness = registry.fitness(own, self.method.classifier, self.seed)
        return int(fitness.score(pack(np.arange(n_genes), n_genes)[None])[0]) / len(data.y)


def search_seed(seed: int, trial: int, split: int = -1) -> int:
    """The seed of one search. Without a split, it is the one that gives the trial's panel."""
    return seed_for(seed, "search", trial, split)


def fit(pool: Pool, method: Method, seed: int, needs: Needs) -> Fit:
    cross_fits = method.sets_threshold or (needs.calibration and method.classifier.calibrated)
    folds = _inner_folds(pool, seed) if cross_fits or pool.design.across_cohorts else None
    n_genes = method.n_genes and min(method.n_genes, len(pool.ranked))
    make_fitness = partial(registry.fitness, pool.searched, method.classifier)
    problem = Problem(pool.searched, pool.ranked, pool.n_forced, n_genes, make_fitness, seed, folds)
    found = registry.search(problem, method.search)
    unseen = None
    if cross_fits and folds is not None and folds.any():
        (unseen,) = _cross_fitted(pool, found, method, seed, [None])
    model, genes = model_on(pool, found.genes, method, seed, needs, unseen)
    return Fit(model, pool, genes, found, method, seed, unseen)


def model_on(
    pool: Pool, genes: Ints, method: Method, seed: int, needs: Needs, unseen: Floats | None = None
) -> tuple[Model, Ints]:
    """The model of these columns of the pool, and those of them that it uses."""
    data = pool.panel(genes)
    predictor = registry.fit(data, method.classifier, seed)
    if method.classifier.narrows and not pool.chain.joint_step:
        predictor, genes = _narrowed(predictor, genes, pool)  # type: ignore[arg-type]
        data = pool.panel(genes)
    chain = _chain(pool, genes, data, needs)
    placement = _placement(pool, genes) if needs.placement and len(genes) else None
    if isinstance(pool.data.outcome, Classes):
        decision = fit_decision(pool, method, unseen)
    else:
        predictor, decision = fit_forecast(data, predictor, unseen, method.horizon)
    return Model(chain, pool.covariates, predictor, decision, placement), genes


def _chain(pool: Pool, genes: Ints, data: Training, needs: Needs) -> Chain:
    chain = pool.chain.columns(genes)
    return chain.then(Filling(medians(data.X))) if needs.gaps else chain


def _placement(pool: Pool, genes: Ints) -> Placer:
    placer = sample_kind(pool.design).placer
    return placer(pool.table, pool.design, pool.chain.columns(genes), pool.survey)


def _narrowed(predictor: Narrowing, genes: Ints, pool: Pool) -> tuple[Fitted, Ints]:
    used = np.isin(genes, pool.ranked[: pool.n_forced])
    used[predictor.used_genes()] = True
    used[0] |= not used.any()
    return predictor.narrowed(np.flatnonzero(used)), genes[used]


def _inner_folds(pool: Pool, seed: int) -> Ints:
    """By whole cohorts, as the outer splits, if each fold then leaves several to learn from."""
    design = pool.design
    blocks = design.blocks if len(np.unique(design.blocks)) >= 3 else design.groups
    n_folds = sample_kind(design).inner_folds
    return stratified_folds(design.outcome.strata, blocks, n_folds, seed)


def _cross_fitted(
    pool: Pool, found: Found, method: Method, seed: int, sizes: Sequence[int | None]
) -> Floats:
    """By size, each row's scores from genes and a predictor that were chosen without its fold.

    A size of None is the search's own.
    """
    data, folds = pool.data, _inner_folds(pool, seed)
    unseen = np.full((len(sizes), len(folds), data.n_classes), np.nan)
    for fold in range(folds.max() + 1):
        held = folds == fold
        if len(np.unique(data.y[~held])) < data.n_classes:
            continue
        if found.inner is None or pool_size(method):
            unseen[:, held] = list(_scores_of_a_new_fit(pool, held, method, seed, sizes))
            continue
        for scores, size in zip(unseen, sizes, strict=True):
            own = pool.panel(found.inner[fold][: size or len(found.genes)])
            predictor = registry.fit(own.rows(~held), method.classifier, seed)
            scores[held] = predictor.scores(own.rows(held).inputs)
    return unseen


def _scores_of_a_new_fit(
    pool: Pool, held: Mask, method: Method, seed: int, sizes: Sequence[int | None]
) -> Iterator[Floats]:
    method = method.model_copy(update={"sensitivity": None, "specificity": None})
    inner = make_pool(pool.table[~held], pool.design[~held], pool.candidates, method)
    needs = Needs(gaps=True)
    fitted = fit(inner, method, seed, needs)
    for size in sizes:
        model = (
            model_on(inner, fitted.path[:size], method, seed, needs)[0] if size else fitted.model
        )
        yield model.raw_scores(model.chain(pool.table[held]), pool.design[held].covariates)
