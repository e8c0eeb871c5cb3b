"""Predictions for samples that the model had not seen: what every figure is computed from."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from genesel.core.outcome import Classes, Outcome
from genesel.core.positive import positive_class
from genesel.kernels.arrays import Floats, Ints

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class HeldOut:
    """A row for each prediction. A sample has a row for every time that it was held out."""

    outcome: Outcome
    # Classes: their probabilities. Survival: risk, risk group, survival at the horizon.
    # Values: one column.
    scores: Floats
    predicted: np.ndarray  # after any threshold; a class of -1 is no answer, and counts as wrong
    samples: Ints
    groups: Ints
    cohorts: Ints | None
    splits: Ints
    locked: bool  # one fixed model on an independent test set
    covariates: Floats | None = None  # without gaps: a hazard ratio is adjusted for them
    foreign_classes: range = range(0)  # of a new table, that a locked model was never meant for

    def __len__(self) -> int:
        return len(self.samples)

    def __getitem__(self, rows: Any) -> HeldOut:
        return HeldOut(
            self.outcome[rows],
            self.scores[rows],
            self.predicted[rows],
            self.samples[rows],
            self.groups[rows],
            None if self.cohorts is None else self.cohorts[rows],
            self.splits[rows],
            self.locked,
            None if self.covariates is None else self.covariates[rows],
            self.foreign_classes,
        )

    @property
    def codes(self) -> Ints:
        """The true classes."""
        assert isinstance(self.outcome, Classes)
        return self.outcome.codes

    def estimate(self, metric: Callable[[HeldOut], Result]) -> Result:
        """The metric's result, computed only once."""
        if metric not in self._results:
            self._results[metric] = metric(self)
        return self._results[metric]

    @cached_property
    def _results(self) -> dict[Callable, Any]:
        return {}

    @cached_property
    def weights(self) -> Floats:
        """Each row's share of its sample."""
        return 1 / np.bincount(self.samples)[self.samples]

    @cached_property
    def even_weights(self) -> Floats:
        """Likewise, but every cohort counts alike."""
        if self.cohorts is None:
            return self.weights
        return self.weights / np.bincount(self.cohorts, self.weights)[self.cohorts]

    @cached_property
    def by_cohort(self) -> dict[int, tuple[Ints, HeldOut]]:
        """Each cohort's rows and predictions. Empty unless there are several."""
        if self.cohorts is None or np.ptp(self.cohorts) == 0:
            return {}
        rows = {int(c): np.flatnonzero(self.cohorts == c) for c in np.unique(self.cohorts)}
        return {cohort: (own, self[own]) for cohort, own in rows.items()}


@dataclass(frozen=True)
class Question:
    """What the user asks of the predictions."""

    positive: int | None = None  # the class that a test is to find, if there are two
    prevalence: float | None = None  # its share where the test will be used, if not the study's
    horizon: float | None = None  # the time at which survival is predicted

    @classmethod
    def of(cls, classes: Sequence[str], settings: Mapping[str, Any]) -> Question:
        """From a method's settings, where the prevalence is in percent."""
        positive, percent = settings.get("positive"), settings.get("prevalence")
        share = percent and percent / 100
        return cls(positive_class(classes, positive), share, settings.get("horizon"))
