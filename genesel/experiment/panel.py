"""The numbers behind a panel's report."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from genesel.core.cells import at_one_depth, logs_of
from genesel.core.matrix import Matrix, row_blocks
from genesel.core.outcome import Classes
from genesel.core.profiles import Profiles
from genesel.evaluation import genes
from genesel.evaluation.held_out import Question
from genesel.evaluation.metrics import PANEL, PERCENTAGES, WITHIN, Assessment, measures, unit
from genesel.experiment.results import CellResult
from genesel.kernels.arrays import Floats, Ints
from genesel.methods.preprocessing.cells import within_limits
from genesel.methods.preprocessing.chain import fit_chain
from genesel.methods.preprocessing.cohorts import has_offsets
from genesel.pipeline.model import Model
from genesel.pipeline.model_file import model_file
from genesel.pipeline.parts import from_plain
from genesel.settings.estimators import Bootstrap, KFold

MOST_DESCRIBED = 100  # genes that get an effect size, stand-ins and a row of the heat map
_MOST_DESCRIBING = 5000  # samples that show these
_CORRELATING = 500  # and those that show the stand-ins


class Panel:
    """The first trial's panel, and what the held-out predictions of all trials say about it."""

    def __init__(self, result: CellResult):
        self.result, self.data, self.final = result, result.planned.data, result.own.finals[0]
        self.settings = result.own.work.settings
        self.model: Model = from_plain(self.final["model"]["model"])
        self.columns, self.references = self.model.panel, self.model.chain.references
        self.question = Question.of(self.data.classes, dict(self.settings))

    @cached_property
    def model_file(self) -> bytes:
        return model_file(self.final["model"], self.data.study)

    def sizes(self) -> dict[str, float]:
        """The mean number of genes that the panel and each yardstick had in the splits."""
        works = {PANEL: self.result.own, **self.result.yardsticks}
        return {m: float(np.mean([r["n_genes"] for r in w.held_out])) for m, w in works.items()}

    @cached_property
    def assessment(self) -> Assessment | None:
        """None unless some samples were kept from the choice of genes."""
        result = self.result
        if not result.own.held_out or self.settings.circular:
            return None
        works = {PANEL: result.own, **result.yardsticks}
        works |= {WITHIN: result.within_cohorts} if result.within_cohorts else {}
        estimates = {
            (name, metric): float(by_trial.mean())
            for name, work in works.items()
            for metric, by_trial in work.estimates.items()
        }
        models = {name: work.held for name, work in works.items()}
        return Assessment(models, self.question, self.data.cohorts, estimates)

    @property
    def has_offsets(self) -> bool:
        """Whether the model takes each cohort's offsets out of a sample's values."""
        return has_offsets(self.data.study.values, self.data.design)

    def by_size(self) -> dict[str, list[float]]:
        """Held-out figures at the sizes that every split reached."""
        own = self.result.own
        sizes = [record["by_size"] for record in own.held_out]
        metrics = dict(measures(own.held.outcome).COMPARED)
        if is_class := isinstance(own.held.outcome, Classes):  # only the class was recorded
            metrics = {name: metrics[name] for name in sorted(PERCENTAGES & set(metrics))}
        curve: dict[str, list[float]] = {name: [] for name in ("n_genes", *metrics)}
        for size in (size for size in sizes[0] if all(size in each for each in sizes)):
            predicted = np.concatenate([each[size] for each in sizes])
            scores = own.held.scores if is_class else predicted[:, None]
            held = replace(own.held, predicted=predicted, scores=scores)
            curve["n_genes"].append(int(size))
            for name, metric in metrics.items():
                curve[name].append(unit(name) * metric(held).value)
        return curve

    def repeats_and_folds(self) -> tuple[Ints, Ints]:
        """Of each held-out prediction, from 1. The repeats of later trials count on."""
        own, estimator = self.result.own, self.settings.estimator
        trials, splits = np.array([(r["trial"], max(r["split"], 0)) for r in own.held_out]).T
        n_splits = max(own.work.splits.stop, 1)
        repeats = estimator.repeats if isinstance(estimator, KFold) else 1
        n_folds = 1 if isinstance(estimator, Bootstrap) else n_splits // repeats
        repeat, fold = np.divmod(trials * n_splits + splits, n_folds)
        return repeat[own.held.splits] + 1, fold[own.held.splits] + 1

    @cached_property
    def rows(self) -> Ints:
        """The samples that describe the genes."""
        return genes.representatives(self.data.design.outcome.strata, _MOST_DESCRIBING)

    @cached_property
    def values(self) -> Floats:
        """Those samples by the described genes, as the predictor takes them."""
        table, chain = self.data.study.values, self.model.chain
        blocks = (self.rows[block] for block in row_blocks(table))
        return np.vstack(
            [chain(table[rows])[:, :MOST_DESCRIBED].copy() for rows in blocks if len(rows)]
        )

    @cached_property
    def effects_by_cohort(self) -> dict[str, Floats]:
        """Without cohorts there is one entry."""
        design = self.result.own.work.design[self.rows]
        cohorts = np.zeros(len(design), np.int64) if design.cohorts is None else design.cohorts
        return {
            (self.data.cohorts or [""])[cohort]: self._effects(cohorts == cohort)
            for cohort in np.unique(cohorts)
        }

    @cached_property
    def effects(self) -> Floats:
        """The mean within cohorts, if two classes or none are compared and the cohorts allow."""
        each = np.array(list(self.effects_by_cohort.values()))
        known = np.count_nonzero(~np.isnan(each), axis=0)
        if len(each) > 1 and (len(self.data.classes) > 2 or not known.any()):
            return self._effects(slice(None))
        return np.nansum(each, axis=0) / np.where(known, known, np.nan)

    def _effects(self, rows: np.ndarray | slice) -> Floats:
        outcome = self.result.own.work.design.outcome[self.rows][rows]
        return measures(outcome).effects(self.values[rows], outcome, self.question)

    @cached_property
    def profiles(self) -> Profiles:
        """For cells: what each type expresses, of every gene."""
        return Profiles.of(logs_of(self._at_one_depth), self.data.design.outcome.levels)

    @property
    def spare_columns(self) -> Ints:
        """For cells: the genes that could still be added."""
        fit = within_limits(self._at_one_depth, self.data.design.outcome.levels, self.settings)
        columns = self.result.own.work.candidates.columns
        return np.setdiff1d(columns[fit[columns]], self.columns)

    @cached_property
    def _at_one_depth(self) -> Matrix:
        return at_one_depth(self.data.study.values, logged=not self.data.study.counts)

    def stand_ins(self) -> list[list[tuple[int, float]]]:
        """For each described gene, other columns that follow it, and how closely."""
        work, table = self.result.own.work, self.data.study.values
        if work.design.cells:  # a cell's counts are too few to correlate
            return []
        rows = genes.representatives(work.design.outcome.strata, _CORRELATING)
        candidates = work.candidates._replace(forced=self.columns)
        chain, X = fit_chain(table[rows], work.design[rows], candidates, self.settings)
        found = genes.stand_ins(X, np.searchsorted(chain.genes, self.columns), MOST_DESCRIBED)
        return [[(chain.genes[place], r) for place, r in each] for each in found]
