"""A cell against its data, before any work: what cannot run, and what a reader should know."""

from collections.abc import Iterator

import numpy as np

from genesel.core.balance import groups_by_class
from genesel.core.errors import InputError
from genesel.core.outcome import Classes
from genesel.core.wording import listing
from genesel.experiment.data import Data
from genesel.methods.preprocessing.chain import Candidates, fit_chain, normalises_depth
from genesel.methods.preprocessing.steps import UnfitValue
from genesel.pipeline.feasibility import refuse_unfeasible
from genesel.pipeline.pool import pool_size
from genesel.settings.cell import Cell
from genesel.settings.estimators import Bootstrap, Bootstrap632, Holdout, KFold, NoEstimate


def check_cell(cell: Cell, data: Data, candidates: Candidates, check_values: bool) -> None:
    study, design, estimator = data.study, data.design, cell.estimator
    try:
        refuse_unfeasible(cell, design)
        if (cell.n_genes or 0) > (n_genes := len(candidates.columns)):
            raise InputError(f"n_genes asks for {cell.n_genes:,} genes, and there are {n_genes:,}.")
        if not isinstance(estimator, NoEstimate) and not design.groups.any():
            raise InputError("all samples are one group or identical, so none can be held out.")
        if isinstance(estimator, Bootstrap) and not isinstance(design.outcome, Classes):
            raise InputError(f"estimator {estimator.method} is for classes. Use kfold.")
        if isinstance(estimator, Holdout) and design.is_test is not None:
            _check_own_split(data, design.is_test)
        if check_values and (cell.preprocess or (study.counts and not study.cells)):
            fit_chain(study.values, design, candidates, cell)
    except UnfitValue as unfit:
        raise unfit.named(study.name, study.samples, study.genes) from None
    except InputError as error:
        raise InputError(f"{study.name}: {error}") from None


def _check_own_split(data: Data, is_test: np.ndarray) -> None:
    groups = data.design.groups
    if is_test.all() or not is_test.any():
        raise InputError("holdout needs both train and test samples in the split.")
    if len(np.unique(data.design.outcome[~is_test].as_array())) < 2:
        raise InputError("the split's training samples are all of one class.")
    if (shared := np.intersect1d(groups[is_test], groups[~is_test])).size:
        sides = (~is_test, is_test)
        trained, tested = (data.study.samples[(groups == shared[0]) & side][0] for side in sides)
        raise InputError(
            f"training sample '{trained}' and test sample '{tested}' are identical"
            " or of one group. Put them on one side of the split."
        )


def remarks_on(cell: Cell, data: Data, candidates: Candidates) -> Iterator[str]:
    name, estimator = data.study.name, cell.estimator
    if data.study.counts and not normalises_depth(cell, candidates.scale) and not cell.reference:
        yield f"{name}: preprocess has no log_cpm, so these counts are not normalised for depth."
    pool = min(pool_size(cell) or len(candidates.columns), len(candidates.columns))
    if (dict(cell.search).get("features") or 0) > pool:
        yield f"{name}: search.features is over the pool's {pool} genes: subsets start with all."
    if (cell.n_genes or 0) > pool:
        yield f"{name}: ranking.pool keeps only {pool} genes, so no panel reaches n_genes."
    if cell.dataset.split and not isinstance(estimator, Holdout):
        yield f"{name}: only holdout uses dataset.split; {estimator.method} ignores it."
    if cell.shuffle:
        yield f"{name}: the labels are shuffled, so these results show only what chance gives."
    if data.design.cohorts is not None and not data.design.across_cohorts:
        yield (
            f"{name}: cohorts are not held out whole, since too little would be left to learn from:"
            " one has nearly all samples, or most groups span several."
        )
    if data.classes and not isinstance(estimator, NoEstimate):
        n_folds = estimator.folds if isinstance(estimator, KFold) else 2
        yield from _small_classes(data, 2 if data.design.across_cohorts else n_folds)
    if isinstance(estimator, Bootstrap632) and not cell.circular:
        yield (
            "The plain .632 estimate is optimistic after a search, since 36.8% of it is accuracy on"
            " the samples that chose the genes. Publish bootstrap632plus or kfold."
        )
    if cell.circular:
        yield "A gene list was chosen with the test samples in view: its figures are apparent."


def _small_classes(data: Data, n_folds: int) -> Iterator[str]:
    y, groups, names = data.design.outcome.levels, data.design.groups, np.array(data.classes)
    sizes = groups_by_class(y, groups, len(names))
    if (sizes == 1).any():
        yield (
            f"{data.study.name}: a class with one independent sample cannot be learned while that"
            f" is held out, so its recall is 0: {listing(names[sizes == 1].tolist())}."
        )
    if (small := (sizes > 1) & (sizes < n_folds)).any():
        yield (
            f"{data.study.name}: a class with fewer independent samples than the {n_folds} folds"
            f" is tested in only some, and its recall is rough: {listing(names[small].tolist())}."
        )
