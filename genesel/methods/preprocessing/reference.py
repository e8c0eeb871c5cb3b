"""Values relative to reference genes, as an assay of a few genes can measure them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from genesel.core.design import Design
from genesel.core.errors import InputError
from genesel.core.matrix import dense, has_gaps, means
from genesel.core.scales import Scale, is_linear, log_floor
from genesel.kernels.arrays import Floats, Ints, Mask
from genesel.methods.preprocessing.steps import Filling, Step, medians

WELL_EXPRESSED = 0.8  # references come from the genes above this quantile of level
MEASURABLE = 0.3  # a marker must lie above this quantile, at least where it is high
TARGETED = 1000  # a table of fewer genes is an assay already, and all of them are measurable
DEEPEST = -12.0  # log2 against the references: an assay sees nothing below it
SURELY_LINEAR = 45.0  # no log, and no count of cycles, is larger
_SHORTLIST = 50


@dataclass(frozen=True, eq=False)
class Relative(Step):
    """log2 of each value, less the mean of the references'. The input amount cancels."""

    normalises: ClassVar[bool] = True
    per_gene: ClassVar[bool] = True
    genes: Ints  # the references
    levels: Floats  # theirs against their mean, so that some may be missing
    scale: Scale | None  # of the training table; None if its cohorts differ
    usual: float  # the references' median there
    squares: Floats  # each gene's mean square there, after this step
    is_assay: bool  # the references belong to the panel; else they are all that was measured

    @property
    def references(self) -> Ints:
        return self.genes if self.is_assay else self.genes[:0]

    def __call__(self, X: Floats, table: Any) -> Floats:
        """Each sample is read as linear or as logs, whichever it evidently is."""
        own = dense(table, self.genes)
        if not own.size:
            return _logs(X, self.scale)
        level, was_linear = medians(own.T), self.scale in ("counts", "linear")
        surely_linear = level > max(SURELY_LINEAR, 0 if was_linear else 3 * self.usual)
        if was_linear and surely_linear.all():
            return self._against(X, own, "linear")
        as_logs = self._against(X, own, "log" if was_linear else self.scale)
        surely_logs = (own < 0).any(axis=1)
        if self.scale and not was_linear:
            surely_logs |= level < 2 * abs(self.usual) + 10
        if surely_logs.all():
            return as_logs
        as_linear = self._against(X, own, "linear")
        leaning = 0 if self.scale is None else 1 if was_linear and self.usual < 200 else -1
        fits = self._misfit(as_linear) < self._misfit(as_logs) + leaning
        return np.where((surely_linear | fits & ~surely_logs)[:, None], as_linear, as_logs)

    def _against(self, X: Floats, references: Floats, scale: Scale | None) -> Floats:
        amounts = _logs(references, scale) - self.levels
        amounts[np.isinf(amounts)] = np.nan
        amounts = np.where(np.isnan(amounts).all(axis=1), np.nan, means(amounts.T))
        return np.maximum(_logs(X, scale) - amounts[:, None], DEEPEST)

    def _misfit(self, relative: Floats) -> Floats:
        """The wrong reading makes the genes' distances from the references too wide or narrow."""
        return abs(np.log(means(np.square(relative).T / self.squares[:, None]) + 1e-9)) / 2

    def columns(self, kept: Ints) -> Relative:
        return replace(self, squares=self.squares[kept])

    def check_table(self, present: Mask) -> None:
        if 2 * present[self.genes].sum() <= len(self.genes) and len(self.genes):
            absent = (~present[self.genes]).sum()
            raise InputError(f"it lacks {absent:,} of the {len(self.genes):,} reference genes")

    def describe(self) -> str:
        if not len(self.genes):
            return "taken as minus Ct"
        against = "the reference genes" if self.is_assay else "all genes that were always detected"
        return f"taken as log2 ratios to the geometric mean of {against}"


@dataclass(frozen=True, eq=False)
class Levels:
    """The training rows as logs, to choose references and markers by."""

    values: Floats
    logs: Floats  # finite, and free of each sample's amount
    scale: Scale | None

    @classmethod
    def of(cls, table: Any, design: Design, scale: Scale | None) -> Levels:
        values, logs, scales = dense(table), np.empty(table.shape), set()
        cohorts = np.zeros(len(design), int) if design.cohorts is None else design.cohorts
        for rows in (cohorts == cohort for cohort in np.unique(cohorts)):
            own, own_scale = values[rows], scale
            if scale == "log" or (design.cohorts is not None and scale == "linear"):
                some = own[:20][~np.isnan(own[:20])]
                own_scale = "linear" if is_linear(some) or some.mean() > SURELY_LINEAR else "log"
            if own_scale in ("counts", "linear"):
                own = np.maximum(own, log_floor(own) or 0.5)
            logs[rows] = _logs(own, own_scale)
            scales.add(own_scale)
        logs = Filling(medians(logs))(logs) if has_gaps(logs) else logs
        logs -= np.median(logs[:, _above(logs.mean(axis=0), 0.5)], axis=1, keepdims=True)
        return cls(values, logs, scales.pop() if len(scales) == 1 else None)

    def stablest(self, allowed: Ints, count: int) -> Ints:
        """One by one, the well-expressed gene that makes the references' mean vary least."""
        quantile = np.clip(1 - _SHORTLIST / len(allowed), 0.25, WELL_EXPRESSED)
        high = allowed[_above(self.logs.mean(axis=0)[allowed], quantile)]
        high = high if len(high) >= count else allowed
        # A value that many samples share is a ceiling or a filled gap, and only looks stable.
        values = self.values[:, high]
        ties = (np.isnan(values) | (values == np.fmax.reduce(values))).mean(axis=0) > 0.2
        ties &= len(values) > 10
        unrest = self.logs[:, high].var(axis=0) + 1e6 * ties
        shortlist = high[np.argsort(unrest, kind="stable")[: max(_SHORTLIST, count)]]
        logs, chosen = self.logs[:, shortlist], np.zeros(len(shortlist), bool)
        for _ in range(count):
            joint = (logs + logs[:, chosen].sum(axis=1, keepdims=True)).var(axis=0)
            joint += 1e6 * np.isin(shortlist, high[ties])
            joint[chosen] = np.inf
            chosen[joint.argmin()] = True
        return np.sort(shortlist[chosen])

    def always_detected(self) -> Ints:
        """Of qPCR's genes, if they are enough for their mean to stand for the input amount."""
        genes = np.flatnonzero((self.values < 35).all(axis=0))
        return genes if len(genes) >= 12 else genes[:0]

    def margins(self, strata: Ints) -> Floats:
        """For each gene, 1 or more if an assay can measure it."""
        high = np.max([self.logs[strata == s].mean(axis=0) for s in np.unique(strata)], axis=0)
        margins = 1 + high - np.quantile(self.logs.mean(axis=0), MEASURABLE)
        return margins if len(margins) >= TARGETED else np.maximum(margins, 1)

    def step(self, references: Ints, columns: Ints, is_assay: bool) -> Relative:
        own = self.logs[:, references]
        amounts = means(own.T)[:, None]
        squares = np.square(np.maximum(self.logs[:, columns] - amounts, DEEPEST)).mean(axis=0)
        usual = np.nanmedian(self.values[:, references]) if len(references) else 0
        usual = usual if self.scale else 0
        levels = (own - amounts).mean(axis=0)
        return Relative(references, levels, self.scale, float(usual), squares + 1e-9, is_assay)


def _logs(values: Floats, scale: Scale | None) -> Floats:
    """Base 2, and higher for more. What was not detected is minus infinity."""
    if scale in ("counts", "linear"):
        with np.errstate(divide="ignore"):
            return np.log2(np.maximum(values, 0))
    return -values if scale == "ct" else values / np.log(2) if scale == "ln_counts" else values


def _above(levels: Floats, quantile: float) -> Ints:
    return np.flatnonzero(levels >= np.quantile(levels, quantile))
