"""A cell's figures, from the records of its tasks."""

from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from genesel.evaluation.held_out import HeldOut
from genesel.evaluation.metrics import main_metric, measures, values_by_trial
from genesel.evaluation.splits import FINAL, bootstrap_accuracies
from genesel.experiment.journal import Journal, Record
from genesel.experiment.plan import PlannedCell
from genesel.experiment.tasks import Work
from genesel.kernels.arrays import Floats, Ints
from genesel.methods.preprocessing.steps import Standardizing
from genesel.pipeline.pool import standardized
from genesel.settings.estimators import Bootstrap, Bootstrap632Plus, Holdout


def joined(records: list[Record], field: str) -> Ints:
    return np.fromiter(chain.from_iterable(record[field] for record in records), np.int64)


@dataclass(frozen=True)
class WorkResult:
    work: Work
    trials: list[list[Record]]  # by trial, then split

    @classmethod
    def of(cls, work: Work, journal: Journal) -> "WorkResult":
        trials = range(work.settings.trials)
        return cls(work, [[journal.records[work.key, t, s] for s in work.splits] for t in trials])

    @cached_property
    def finals(self) -> list[Record]:
        """The searches that gave the trials' panels."""
        return [records[0] for records in self.trials if records[0]["split"] == FINAL]

    @cached_property
    def held_out(self) -> list[Record]:
        """The tasks that predicted samples they had not seen."""
        first = 1 if isinstance(self.work.settings.estimator, Bootstrap) else 0
        return [record for records in self.trials for record in records[first:] if record["rows"]]

    @cached_property
    def held(self) -> HeldOut:
        """The held-out predictions of all trials. Splits are numbered as in `held_out`."""
        records, design, estimator = self.held_out, self.work.design, self.work.settings.estimator
        rows, trials = joined(records, "rows"), len(self.trials)
        covariates = None
        if design.covariates is not None:
            covariates = standardized(Standardizing.of(design.covariates), design.covariates[rows])
        return HeldOut(
            design.outcome[rows],
            np.array([row for record in records for row in record["scores"]], np.float64),
            np.concatenate([record["predicted"] for record in records]),
            rows,
            design.groups[rows],
            None if design.cohorts is None else design.cohorts[rows],
            np.repeat(np.arange(len(records)), [len(record["rows"]) for record in records]),
            isinstance(estimator, Holdout) and (trials == 1 or design.is_test is not None),
            covariates,
        )

    @cached_property
    def estimates(self) -> dict[str, Floats]:
        """Each trial's value of the metrics on which models are compared."""
        metrics = measures(self.work.design.outcome).COMPARED
        estimates = {name: np.full(len(self.trials), np.nan) for name in metrics}
        if not self.held_out:
            return estimates
        held = self.held
        trials = np.array([record["trial"] for record in self.held_out])[held.splits]
        tested, numbers = np.unique(trials, return_inverse=True)
        for name, values in values_by_trial(held, numbers).items():
            estimates[name][tested] = values
        if isinstance(self.work.settings.estimator, Bootstrap):
            for trial in tested:
                plain, balanced = self._bootstrapped(trial, held[trials == trial])
                estimates["accuracy"][trial] = 100 * plain
                estimates["balanced_accuracy"][trial] = 100 * balanced
        return estimates

    def _bootstrapped(self, trial: int, held: HeldOut) -> tuple[float, float]:
        y, refitted = self.work.design.outcome.levels, joined(self.trials[trial][:1], "predicted")
        plus = isinstance(self.work.settings.estimator, Bootstrap632Plus)
        return bootstrap_accuracies(y, refitted, held.samples, held.predicted, plus)

    def of_panels(self, field: str) -> Floats:
        """By trial: the final search's value or, without one, the mean over the splits."""
        if self.finals:
            return np.array([record.get(field, np.nan) for record in self.finals])
        return np.array(
            [np.mean([r.get(field, np.nan) for r in records]) for records in self.trials]
        )

    def total(self, field: str) -> Floats:
        return np.array([sum(record[field] for record in records) for records in self.trials])


@dataclass(frozen=True)
class CellResult:
    planned: PlannedCell
    own: WorkResult
    shuffles: list[WorkResult]
    yardsticks: dict[str, WorkResult]  # those that did not fail
    within_cohorts: WorkResult | None

    @classmethod
    def of(cls, planned: PlannedCell, journal: Journal, failed: Container[str]) -> "CellResult":
        done = {w: WorkResult.of(w, journal) for w in planned.works if w.key not in failed}
        return cls(
            planned,
            done[planned.work],
            [done[work] for work in planned.shuffles],
            {name: done[work] for name, work in planned.yardsticks.items() if work in done},
            done.get(planned.within_cohorts) if planned.within_cohorts else None,
        )

    def keys(self, names: list[str]) -> dict[str, Any]:
        return {name: self.planned.cell.value(name) for name in names}

    @cached_property
    def by_trial(self) -> dict[str, Floats]:
        own = self.own
        unknown, apparent = np.full(len(own.trials), np.nan), 100 * own.of_panels("apparent")
        estimates = {"accuracy": unknown, "balanced_accuracy": unknown} | own.estimates
        perfect = (apparent == 100) & ~(estimates["accuracy"] < 100)
        if self.planned.cell.settings.circular and own.held_out:
            estimates, apparent = dict.fromkeys(estimates, unknown), estimates["accuracy"]
        return {
            **estimates,
            "apparent_accuracy": apparent,
            "n_genes": own.of_panels("n_genes"),
            "evaluations": own.total("evaluations"),
            "subset_size": own.of_panels("subset_size"),
            "generations": own.of_panels("generations"),
            "perfect": perfect.astype(np.int64),
        }

    @cached_property
    def summary(self) -> dict[str, float]:
        row = {
            name: values.sum() if name in ("evaluations", "perfect") else values.mean()
            for name, values in self.by_trial.items()
        }
        row["trials"] = len(self.own.trials)
        for name in ("accuracy", "apparent_accuracy"):
            values = self.by_trial[name]
            row[f"{name}_sd"] = values.std(ddof=1) if len(values) > 1 else np.nan
            row[f"{name}_max"] = values.max()
        if self.shuffles:
            observed = _statistic(self.own)
            as_good = sum(not _statistic(shuffle) < observed - 1e-9 for shuffle in self.shuffles)
            row["p_value"] = (as_good + 1) / (len(self.shuffles) + 1)
        return row


def _statistic(result: WorkResult) -> float:
    """What a permutation test compares: the held-out figure or, failing that, the apparent one."""
    if not result.held_out:
        return float(result.of_panels("apparent").mean())
    main = result.estimates[main_metric(result.work.design.outcome)]
    return float(result.estimates.get("balanced_accuracy", main).mean())
