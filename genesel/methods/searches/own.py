"""A search function or a scikit-learn selector that a user has registered."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np

from genesel.core.errors import InputError
from genesel.core.seeds import seed_for
from genesel.kernels.arrays import Floats, Ints
from genesel.kernels.fitness import Fitness
from genesel.kernels.subsets import pack
from genesel.methods.own.calling import fitted_estimator, own_code, target
from genesel.methods.own.registering import last_step
from genesel.methods.searches.problem import Found, Problem
from genesel.settings.searches import OwnSearch


class SearchProblem:
    """What a search function is given: training samples only. A gene is a column of `X`.

    genes: those to choose from, best-ranked first. Forced genes are not among them: they are
        added to every subset.
    n_genes: the most that may be chosen, or None.
    X, y: the values, with samples in rows, and the outcome. Classes are numbered from 0.
    rng: a NumPy generator, seeded for this trial and split.
    """

    def __init__(self, problem: Problem):
        self._problem = problem
        self._forced = problem.ranked[: problem.n_forced]
        self.genes = problem.ranked[problem.n_forced :].copy()
        self.n_genes = problem.n_genes and problem.n_genes - problem.n_forced
        self.X = problem.data.X.view()
        self.X.flags.writeable = False
        self.y = target(problem.data.outcome)
        self.rng = np.random.default_rng(problem.seed)
        self.evaluations = 0

    def score(self, subsets: Iterable[Any]) -> Floats:
        """For each subset, the share of training samples classified correctly when left out.

        A subset is a list of genes, or a mask over the columns of `X`. An empty one scores 0.
        """
        panels = [self.panel(subset) for subset in subsets]
        self.evaluations += len(panels)
        scores, filled = np.zeros(len(panels)), [len(panel) > 0 for panel in panels]
        if any(filled):
            bits = np.array([pack(panel, self.X.shape[1]) for panel in panels if len(panel)])
            scores[filled] = self._fitness.score(bits) / len(self.X)
        return scores

    def panel(self, subset: Any) -> Ints:
        """The forced genes and then the subset's, each once."""
        width = self.X.shape[1]
        genes = np.asarray(sorted(subset) if isinstance(subset, set | frozenset) else subset)
        if genes.dtype == bool and genes.shape == (width,):
            genes = np.flatnonzero(genes)
        whole = genes.ndim == 1 and (genes.dtype.kind in "iu" or not len(genes))
        if not whole or ((genes < 0) | (genes >= width)).any():
            raise ValueError(f"a subset lists genes from 0 to {width - 1}; {subset!r:.60} does not")
        return np.array(list(dict.fromkeys([*self._forced.tolist(), *genes.tolist()])), np.int64)

    @cached_property
    def _fitness(self) -> Fitness:
        return self._problem.make_fitness(seed_for(self._problem.seed, "fitness"))


def search(problem: Problem, settings: OwnSearch) -> Found:
    name, method, given = settings.algorithm, settings.plugin.thing, SearchProblem(problem)
    with own_code(name, problem.seed):
        if given.n_genes == 0 or not len(given.genes):
            chosen: Any = []
        elif hasattr(method, "get_params"):
            chosen = _selected(problem, settings, np.sort(given.genes))[: given.n_genes]
        else:
            chosen = method(given, **settings.parameters)
        panel = given.panel(chosen)
    if not len(panel):
        raise InputError(f"{name} chose no gene.")
    if len(panel) > (problem.n_genes or len(panel)):
        raise InputError(f"{name} chose {len(panel)} genes, and n_genes is {problem.n_genes}.")
    return Found(np.sort(panel), given.evaluations, path=panel)


def _selected(problem: Problem, settings: OwnSearch, genes: Ints) -> Ints:
    """The selector's genes, those that it values most first."""
    data = problem.data.columns(genes)
    estimator = fitted_estimator(settings, data.X, data.outcome, problem.seed)
    selector = last_step(estimator)
    if selector is estimator:
        chosen = genes[selector.get_support()]
    else:  # earlier steps may have dropped genes
        chosen = estimator.get_feature_names_out(genes.astype(str)).astype(np.int64)
    merits = _merits(selector)
    if merits is not None:
        return chosen[np.argsort(-merits, kind="stable")]
    if problem.n_genes and problem.n_forced + len(chosen) > problem.n_genes:
        raise InputError(
            f"{settings.algorithm} chose {len(chosen)} genes and does not rank them, so they cannot"
            f" be cut to n_genes. Set its own size instead."
        )
    return chosen


def _merits(selector: Any) -> Floats | None:
    """Of the chosen genes: their scores, or their weights in the model that chose them."""
    support, model = selector.get_support(), getattr(selector, "estimator_", None)
    if hasattr(model, "coef_"):
        merits = np.abs(np.atleast_2d(model.coef_)).sum(axis=0)  # type: ignore[union-attr]
    else:
        merits = getattr(model, "feature_importances_", getattr(selector, "scores_", None))
    if np.shape(merits) == support.shape:
        return merits[support]
    return merits if np.shape(merits) == (support.sum(),) else None
