"""A cell's figures, from the records of its tasks."""

from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from genesel.evaluation.splits import FINAL, accuracies, bootstrap_accuracies
from genesel.experiment.journal import Journal
from genesel.experiment.plan import PlannedCell
from genesel.experiment.tasks import Record, Work
from genesel.kernels.arrays import Floats, Ints
from genesel.settings.estimators import Bootstrap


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
    def estimates(self) -> tuple[Floats, Floats]:
        """Each trial's accuracy and balanced accuracy, in percent."""
        y, estimator, records = (
            self.work.design.outcome.levels,
            self.work.settings.estimator,
            self.held_out,
        )
        if not records:
            shares: Any = np.full((2, len(self.trials)), np.nan)
        elif isinstance(estimator, Bootstrap):
            plus = estimator.method == "bootstrap632plus"
            shares = np.transpose(
                [
                    bootstrap_accuracies(
                        y,
                        joined([final], "predicted"),
                        joined(rest, "rows"),
                        joined(rest, "predicted"),
                        plus,
                    )
                    for final, *rest in self.trials
                ]
            )
        else:
            trial = np.repeat([r["trial"] for r in records], [len(r["rows"]) for r in records])
            shares = accuracies(
                y[joined(records, "rows")], joined(records, "predicted"), trial, len(self.trials)
            )
        return 100 * shares[0], 100 * shares[1]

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
        (accuracy, balanced), apparent = own.estimates, 100 * own.of_panels("apparent")
        perfect = (apparent == 100) & ~(accuracy < 100)
        if self.planned.cell.settings.circular and own.held_out:
            accuracy, balanced, apparent = accuracy * np.nan, balanced * np.nan, accuracy
        return {
            "accuracy": accuracy,
            "balanced_accuracy": balanced,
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
            as_good = sum(_statistic(shuffle) >= observed - 1e-9 for shuffle in self.shuffles)
            row["p_value"] = (as_good + 1) / (len(self.shuffles) + 1)
        return row


def _statistic(result: WorkResult) -> float:
    """What a permutation test compares: balanced accuracy or, failing that, the apparent one."""
    return float(np.mean(result.estimates[1] if result.held_out else result.of_panels("apparent")))
