"""Each new sample by itself: its scale, its source, and whether it is like any class."""

from typing import Any, NamedTuple

import numpy as np

from genesel.core.matrix import dense
from genesel.kernels.arrays import Floats, Ints, Mask
from genesel.methods.preprocessing.chain import Chain
from genesel.methods.preprocessing.cohorts import warped
from genesel.methods.preprocessing.levelling import FEWEST_ANCHORS
from genesel.methods.preprocessing.steps import Step, UnfitValue
from genesel.pipeline.placing.grades import LONE_LIMIT
from genesel.pipeline.placing.likeness import mean_present
from genesel.pipeline.placing.memory import GeneSet, Memory, Seen
from genesel.pipeline.placing.rescaling import Ruler

_FEWEST_TO_TELL = 8  # anchors or landmarks, for a sample's cohort or strangeness
_LONE_TILT = 0.5  # the part of a lone sample's tilt that is its platform's, and not its own
_FORGIVEN = 1.7  # anchors count for less, since a sample that is merely noisy misfits on them


class Sighting(NamedTuple):
    normalised: Floats  # the panel's set, as in training
    levelled: Seen  # where that can be done, and otherwise as they are
    settled: Seen  # on the model's scale, less the offsets of the training cohort that they fit
    placed: Seen  # and drawn in, if they fit none
    rescaled: Mask  # their scale is not the model's
    moved: Mask  # `placed` is not `normalised`
    grades: Floats  # how unlike the training samples
    is_checked: Mask  # it has landmarks
    unreadable: Mask  # values that the normaliser cannot take, and no anchors to level them by
    raw: Seen

    @property
    def undetected(self) -> Mask:
        """The panel's values that tie with their row's lowest anchor."""
        n_anchors = np.count_nonzero(~np.isnan(self.raw.anchors), axis=1, keepdims=True)
        lowest = np.fmin.reduce(self.raw.anchors, axis=1, keepdims=True)
        return (self.raw.panel == lowest) & (n_anchors >= FEWEST_ANCHORS)


def sighted(memory: Memory, panel: GeneSet, chain: Chain, table: Any, as_table: bool) -> Sighting:
    """With `as_table`, what is clear of most rows counts for all."""
    sets = (memory.anchors, memory.landmarks, panel)
    genes = np.concatenate([each.genes for each in sets])
    ends = np.cumsum([len(each.genes) for each in sets])[:-1]
    raw = dense(table, genes)
    places = dict(zip(chain.genes.tolist(), range(len(chain.genes)), strict=True))
    own_columns = np.array([places.get(gene, 0) for gene in genes.tolist()])
    X = _normalised(raw, table, chain.normaliser and chain.normaliser.columns(own_columns))
    as_is = warped(X, memory.knee)
    values, rescaled, flat = as_is, np.zeros(len(X), bool), as_is
    if memory.levels is not None:
        limits = memory.limits.rescaling, memory.limits.rescaling_of_all if as_table else None
        ruler = Ruler(memory.anchors.likeness, memory.levels)
        values, rescaled, flat = ruler.rescaled(raw, as_is, *limits)
    seen = Seen(*np.split(values, ends, axis=1))
    unreadable = np.isnan(mean_present(seen.panel)) & ~np.isnan(mean_present(raw[:, ends[1] :]))
    # If no row can be read, the table can still be read as a whole.
    levelled = Seen(*np.split(warped(raw, memory.knee) if unreadable.all() else flat, ends, axis=1))

    is_known, settled, placed = np.ones(len(X), bool), seen, seen
    has_cohorts = len(memory.scales) > 1
    if has_cohorts:
        sources = _sources(memory, seen.anchors)
        own = Seen(*(_less_offsets(X, s, sources, memory) for X, s in zip(seen, sets, strict=True)))
        is_known = (sources >= 0) & (_grades(memory, own)[0] <= LONE_LIMIT)
        settled = seen.unless(is_known, own)
        placed = settled.unless(
            ~is_known, _drawn_in(untilted(seen, sets, seen.anchors, _LONE_TILT), sets)
        )
    return Sighting(
        X[:, ends[1] :],
        levelled,
        settled,
        placed,
        rescaled,
        rescaled | has_cohorts,
        np.where(is_known, *_grades(memory, settled)),
        ~np.isnan(_leeway(seen.landmarks)),
        unreadable,
        Seen(*np.split(raw, ends, axis=1)),
    )


def _normalised(raw: Floats, table: Any, normaliser: Step | None) -> Floats:
    """NaN for a row that the normaliser refuses."""
    try:
        return normaliser(raw, table) if normaliser else raw
    except UnfitValue:
        if len(raw) == 1:
            return np.full(raw.shape, np.nan)
    halves = (slice(len(raw) // 2), slice(len(raw) // 2, None))
    return np.vstack([_normalised(raw[half], table[half], normaliser) for half in halves])


def _sources(memory: Memory, anchors: Floats) -> Ints:
    """The training cohort that each row is nearest to, or -1 if their average is as near."""
    likeness, offsets = memory.anchors.likeness, memory.anchors.offsets
    distances = np.array([likeness.misfits(anchors - own) for own in (0 * offsets[0], *offsets)])
    can_tell = np.count_nonzero(~np.isnan(anchors), axis=1) >= _FEWEST_TO_TELL
    return np.where(can_tell, np.nan_to_num(distances).argmin(axis=0) - 1, -1)


def _less_offsets(X: Floats, genes: GeneSet, sources: Ints, memory: Memory) -> Floats:
    centre = genes.likeness.centre
    return centre + (X - centre - genes.offsets[sources]) / memory.scales[sources, None]


def untilted(seen: Seen, sets: tuple[GeneSet, ...], anchors: Floats, share: float) -> Seen:
    """Less a share of the offsets that follow the genes' levels: ratios have no levels at all.

    The anchors are those of each row, or one row for all.
    """
    likeness = sets[0].likeness
    centres = np.where(np.isnan(anchors), np.nan, likeness.centre)
    middle = mean_present(centres)[:, None]
    levels, offsets = centres - middle, anchors - centres
    noise = np.mean(likeness.spreads**2) / 4
    slopes = (mean_present(levels * offsets) / (mean_present(levels**2) + noise))[:, None]
    tilts = (mean_present(offsets)[:, None] + slopes * (s.likeness.centre - middle) for s in sets)
    has_anchors = np.isfinite(anchors).sum(axis=1, keepdims=True) >= FEWEST_ANCHORS
    return Seen(
        *(X - np.where(has_anchors, share * t, 0) for X, t in zip(seen, tilts, strict=True))
    )


def _drawn_in(seen: Seen, sets: tuple[GeneSet, ...]) -> Seen:
    """Towards the centre, as far as the anchors show that offsets are larger than signals."""
    likeness = sets[0].likeness
    usual = np.mean(likeness.spreads**2 + likeness.means.var(axis=0))
    excess = np.fmax(mean_present(np.square(seen.anchors - likeness.centre)) / usual, 1)[:, None]
    centres = (each.likeness.centre for each in sets)
    return Seen(*(c + (X - c) / np.sqrt(excess) for X, c in zip(seen, centres, strict=True)))


def _grades(memory: Memory, seen: Seen) -> list[Floats]:
    """If the rows are of a training cohort, and if of a new one. 0 where nothing tells."""
    strangeness = memory.landmarks.likeness.strangeness(seen.landmarks) / _leeway(seen.landmarks)
    misfits = memory.anchors.likeness.misfits(seen.anchors) / _leeway(seen.anchors)
    tails = zip(memory.limits.strangeness, memory.limits.misfit, strict=True)
    return [
        np.nan_to_num(np.fmax(first.grades(strangeness), second.grades(misfits) / _FORGIVEN))
        for first, second in tails
    ]


def _leeway(X: Floats) -> Floats:
    """A row with few of the genes varies more by chance. With too few to tell, it is NaN."""
    present, n_all = np.count_nonzero(~np.isnan(X), axis=1), X.shape[1]
    can_tell = present >= max(_FEWEST_TO_TELL, min(FEWEST_ANCHORS, n_all / 2), n_all / 4)
    return np.where(can_tell, 1 + 8 * (np.maximum(present, 1) ** -0.5 - n_all**-0.5), np.nan)
