"""A cell against its data, before any work: what cannot run, and what a reader should know."""

from collections.abc import Iterator

import numpy as np

from genesel.core.errors import InputError
from genesel.core.study import Study
from genesel.core.wording import listing
from genesel.evaluation.splits import Samples
from genesel.methods.preprocessing.steps import UnfitValue, fit_steps
from genesel.methods.rankings.filters import TWO_CLASSES_ONLY
from genesel.pipeline.fitting import Candidates, pool_size
from genesel.settings.cell import Cell
from genesel.settings.estimators import KFold

MOST_KNN_SAMPLES = 10_000  # its fitness holds a distance for every pair


def check_cell(
    cell: Cell, table: Study, samples: Samples, candidates: Candidates, check_values: bool
) -> None:
    name, n_classes, n_genes = table.name, samples.y.max() + 1, len(candidates.columns)
    if cell.n_genes and cell.n_genes > n_genes:
        raise InputError(
            f"{name}: n_genes asks for {cell.n_genes:,} genes, and there are {n_genes:,}."
        )
    if cell.ranking.method in TWO_CLASSES_ONLY and n_classes > 2:
        raise InputError(
            f"{name}: ranking.method {cell.ranking.method} needs two classes, and there are"
            f" {n_classes}. f_test takes any number."
        )
    if cell.classifier.name == "knn" and len(samples.y) > MOST_KNN_SAMPLES:
        raise InputError(
            f"{name}: knn takes at most {MOST_KNN_SAMPLES:,} samples, and there are"
            f" {len(samples.y):,}. Use the default classifier."
        )
    if cell.estimator.method != "none" and not samples.groups.any():
        raise InputError(
            f"{name}: all samples are one group or identical, so none can be held out."
        )
    if cell.estimator.method == "holdout" and samples.is_test is not None:
        _check_own_split(table, samples, samples.is_test)
    if check_values and candidates.steps:
        try:
            fit_steps(candidates.steps, table.values, candidates.columns)
        except UnfitValue as unfit:
            raise unfit.named(name, table.samples, table.genes) from None


def _check_own_split(table: Study, samples: Samples, is_test: np.ndarray) -> None:
    if is_test.all() or not is_test.any():
        raise InputError(f"{table.name}: holdout needs both train and test samples in the split.")
    if len(set(samples.y[~is_test])) < 2:
        raise InputError(f"{table.name}: the split's training samples are all of one class.")
    for group in np.intersect1d(samples.groups[is_test], samples.groups[~is_test])[:1]:
        trained, tested = (
            table.samples[(samples.groups == group) & side][0] for side in (~is_test, is_test)
        )
        raise InputError(
            f"{table.name}: training sample '{trained}' and test sample '{tested}' are identical"
            " or of one group. Put them on one side of the split."
        )


def remarks_on(cell: Cell, table: Study, samples: Samples, candidates: Candidates) -> Iterator[str]:
    name, estimator = table.name, cell.estimator
    n_named = len(samples.y) if table.groups is None else len(set(table.groups.tolist()))
    if merged := n_named - (samples.groups.max() + 1):
        yield f"{name}: identical samples stay on one side of every split (repeats: {merged})."
    if table.counts and not any(step.step == "log_cpm" for step in candidates.steps):
        yield f"{name}: preprocess has no log_cpm, so these counts are not normalised for depth."
    pool = min(pool_size(cell) or len(candidates.columns), len(candidates.columns))
    if (getattr(cell.search, "features", None) or 0) > pool:
        yield f"{name}: search.features is over the pool's {pool} genes: subsets start with all."
    if (cell.n_genes or 0) > pool:
        yield f"{name}: ranking.pool keeps only {pool} genes, so no panel reaches n_genes."
    if cell.dataset.split and estimator.method != "holdout":
        yield f"{name}: only holdout uses dataset.split; {estimator.method} ignores it."
    if cell.shuffle:
        yield f"{name}: the labels are shuffled, so these results show only what chance gives."
    if estimator.method != "none":
        yield from _small_classes(
            table, samples, estimator.folds if isinstance(estimator, KFold) else 2
        )
    if estimator.method == "bootstrap632" and not cell.circular:
        yield (
            "The plain .632 estimate is optimistic after a search, since 36.8% of it is accuracy on"
            " the samples that chose the genes. Publish bootstrap632plus or kfold."
        )
    if cell.circular:
        yield "A gene list was chosen with the test samples in view: its figures are apparent."


def _small_classes(table: Study, samples: Samples, n_folds: int) -> Iterator[str]:
    n_groups = samples.groups.max() + 1
    sizes = np.bincount(np.unique(samples.y * n_groups + samples.groups) // n_groups)
    names = np.unique(np.asarray(table.classes))
    if (sizes == 1).any():
        yield (
            f"{table.name}: a class with one independent sample cannot be learned while that is"
            f" held out, so its recall is 0: {listing(names[sizes == 1].tolist())}."
        )
    if (small := (sizes > 1) & (sizes < n_folds)).any():
        yield (
            f"{table.name}: a class with fewer independent samples than the {n_folds} folds is"
            f" tested in only some, and its recall is rough: {listing(names[small].tolist())}."
        )
