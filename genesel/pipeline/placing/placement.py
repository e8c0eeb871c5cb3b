"""From a new table's rows to the panel's values on the model's scale, or to a flag.

Samples are taken as they are if they fit so; else levelled one by one; else, if the table is
evidently one cohort from elsewhere, together. docs/cohorts.md explains it.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from genesel.core.wording import amount
from genesel.kernels.arrays import Floats, Ints, Mask
from genesel.methods.preprocessing.chain import Chain
from genesel.methods.preprocessing.cohorts import unwarped
from genesel.pipeline.placing import gaps
from genesel.pipeline.placing.alone import Sighting, sighted
from genesel.pipeline.placing.contract import LEAST_KEPT, Loss, Mode, Placed
from genesel.pipeline.placing.grades import DOUBTFUL, FEWEST_TOGETHER, strangers
from genesel.pipeline.placing.likeness import mean_present, misfit
from genesel.pipeline.placing.memory import GeneSet, Memory
from genesel.pipeline.placing.survey import Survey
from genesel.pipeline.placing.together import as_one_cohort, is_another_tissue, is_elsewhere

_FEWEST_ASKED = 3  # rows that can be taken together on request
_TELLING = 0.2  # the variance of the anchors' levels, in that of their noise
_LEAST_SLOPE = 0.4  # of a sample's anchors on those levels
_MOST_DOUBT = 0.3  # of a class's share; knowing nothing of two classes gives 0.27

UNREADABLE = "too few genes beyond the panel to tell its scale"
UNLIKE = "unlike the training samples"
TOO_FEW_GENES = "too few of the panel's genes"
UNKNOWN_MIX = "from another source, with an unknown mix of classes"


@dataclass(frozen=True, eq=False)
class Placement:
    memory: Memory
    panel: GeneSet  # and then its stand-ins
    stand_ins: Ints  # for each of the panel, places in that set, or -1
    floors: Floats  # as in `Survey.floors`
    panel_limit: float  # the misfit on the panel that hardly any sample of the source passes

    @classmethod
    def of(cls, survey: Survey, columns: Ints) -> Placement:
        panel = survey.places(columns)
        found = gaps.stand_ins(survey, panel)
        others = np.unique(found[found >= 0])
        genes = np.append(panel, others)
        places = np.where(found >= 0, len(panel) + np.searchsorted(others, found), -1)
        n_factors = min(len(genes), 20) if len(panel) <= gaps.LARGEST_PANEL else 0
        own = survey.gene_set(genes, n_factors)
        alone = own.columns(np.arange(len(panel)))
        misfits = misfit(alone.likeness.residuals(survey.values(alone)))
        limit = (2 + 30 / len(misfits)) * np.quantile(misfits, 0.99)
        return cls(survey.memory, own, places, survey.floors(alone), float(limit))

    def __call__(self, chain: Chain, table: Any, mode: Mode) -> Placed:
        n_rows, n_panel = table.shape[0], len(self.stand_ins)
        rows = sighted(self.memory, self.panel, chain, table, mode != "alone")
        values, moved, notes = rows.placed.panel, rows.moved, _notes_on_levelling(rows.rescaled)
        strange = strangers(rows.grades, mode != "alone") | self._misfits(values, rows)
        strange |= self._lost_levels(rows)
        unreadable, is_unclear = rows.unreadable, False
        n_readable = np.count_nonzero(~np.isnan(rows.levelled.panel).all(axis=1))
        is_foreign = bool(
            mode == "auto"
            and n_readable >= FEWEST_TOGETHER
            and is_elsewhere(self.memory, self.panel, rows)
        )
        if is_foreign and is_another_tissue(self.memory, rows):
            strange |= rows.grades > DOUBTFUL
            notes += ("This table seems to be of another tissue than the training table.",)
        elif is_foreign or (mode == "together" and n_readable >= _FEWEST_ASKED):
            values, strange, doubt = as_one_cohort(self.memory, self.panel, rows)
            strange |= self._misfits(values, rows)
            moved, is_unclear = np.ones(n_rows, bool), is_foreign and doubt > _MOST_DOUBT
            unreadable = unreadable & ~unreadable.all()
            reason = "This table is from another source: its" if is_foreign else "The"
            notes = (f"{reason} {n_rows:,} samples were brought to the model's scale together.",)

        complete, kept = gaps.completed(values, self.panel.likeness, n_panel)
        faults = [unreadable, kept < LEAST_KEPT, np.full(n_rows, is_unclear), strange]
        flags = np.select(faults, [UNREADABLE, TOO_FEW_GENES, UNKNOWN_MIX, UNLIKE], "")
        return Placed(chain.finish(self._normalised(complete, rows, moved), table), flags, notes)

    def _normalised(self, complete: Floats, rows: Sighting, moved: Mask) -> Floats:
        """The placed panel as the normaliser would give it. What did not move keeps every bit."""
        n_panel = len(self.stand_ins)
        # What a sample did not detect stays so, in a gene that was often undetected in training.
        is_floor = rows.undetected[:, :n_panel] & (self.floors[0] > self.memory.floor)
        is_floor |= complete < self.floors[0]
        complete = np.where(is_floor, self.floors[1], unwarped(complete, self.memory.knee))
        untouched = ~moved[:, None] & ~np.isnan(rows.normalised[:, :n_panel])
        return np.where(untouched, rows.normalised[:, :n_panel], complete)

    def loss(self, present: Mask) -> Loss:
        genes, has = self.panel.genes, present[self.panel.genes]
        stand_ins = {
            int(genes[gene]): int(genes[place])
            for gene, places in enumerate(self.stand_ins)
            for place in places[::-1]
            if not has[gene] and place >= 0 and has[place]
        }
        return Loss(gaps.share_kept(self.panel.likeness, has, len(self.stand_ins)), stand_ins)

    def _lost_levels(self, rows: Sighting) -> Mask:
        """Rescaled rows in which high genes are no longer high, as in z-scores by gene."""
        likeness, X = self.memory.anchors.likeness, rows.levelled.anchors
        levels = likeness.centre - likeness.centre.mean()
        between = np.mean(levels**2)
        if between < _TELLING * np.mean(likeness.spreads**2):
            return np.zeros(len(X), bool)
        slopes = mean_present((X - mean_present(X)[:, None]) * levels) / between
        return rows.rescaled & (slopes < _LEAST_SLOPE)

    def _misfits(self, values: Floats, rows: Sighting) -> Mask:
        n_panel = len(self.stand_ins)
        likeness = self.panel.likeness.columns(np.arange(n_panel))
        residuals = likeness.residuals(values[:, :n_panel])
        n_present = np.maximum(np.count_nonzero(~np.isnan(residuals), axis=1), 1)
        limit: Floats = np.maximum(self.panel_limit, 1.5 + 7 / np.sqrt(n_present) + 16 / n_present)
        # Where the landmarks vouch for a sample, only absurd values of the panel count against it.
        limit *= np.where(rows.is_checked, 4, 1)
        return misfit(residuals) > limit


def _notes_on_levelling(rescaled: Mask) -> tuple[str, ...]:
    count = amount(int(rescaled.sum()), "sample")
    note = f"On another scale, and brought to the model's by its anchor genes: {count}."
    return (note,) if rescaled.any() else ()
