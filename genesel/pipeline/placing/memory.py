"""What a model remembers of its training samples, beyond its panel."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from genesel.kernels.arrays import Floats, Ints
from genesel.pipeline.placing.grades import Tail
from genesel.pipeline.placing.likeness import Likeness


@dataclass(frozen=True, eq=False)
class GeneSet:
    """Some genes in the training samples: normalised, warped, and as in the average cohort."""

    genes: Ints
    likeness: Likeness
    offsets: Floats  # cohorts by genes
    drift: Floats  # the variance of a gene's offset in a new cohort, in its own variances

    def columns(self, kept: Ints) -> GeneSet:
        parts = (self.likeness.columns(kept), self.offsets[:, kept], self.drift[kept])
        return GeneSet(self.genes[kept], *parts)


@dataclass(frozen=True, eq=False)
class Limits:
    """From training samples that were held out."""

    rescaling: float  # how much better levelling may make a sample of the training source fit
    rescaling_of_all: float  # and the median sample of a table
    strangeness: tuple[Tail, Tail]  # on the landmarks: in a training cohort, and in a new one
    misfit: tuple[Tail, Tail]  # likewise, on the anchors


@dataclass(frozen=True, eq=False)
class Memory:
    anchors: GeneSet  # from all over the table: they show a sample's scale and platform
    landmarks: GeneSet  # the markers, and then the genes that vary most: they show its tissue
    n_markers: int  # the best markers of each class, which show a cohort's mix
    levels: Floats | None  # classes by anchors; None if the normaliser does the levelling
    scales: Floats  # each cohort's noise, relative to the average cohort's
    knee: float
    floor: float  # the lowest training value
    smallest_class: float  # its independent samples
    limits: Limits


class Seen(NamedTuple):
    """New rows on a model's genes. NaN is missing."""

    anchors: Floats
    landmarks: Floats
    panel: Floats  # and then its stand-ins

    def unless(self, rows: np.ndarray, other: Seen) -> Seen:
        """These rows from the other."""
        return Seen(*(np.where(rows[:, None], b, a) for a, b in zip(self, other, strict=True)))
