"""A new table as one cohort: whether it is one, and its panel without that cohort's offsets."""

from typing import NamedTuple

import numpy as np

from genesel.kernels.arrays import Floats, Mask
from genesel.methods.preprocessing.cohorts import knee_of, warped
from genesel.methods.preprocessing.levelling import FEWEST_ANCHORS
from genesel.methods.preprocessing.steps import medians
from genesel.methods.searches.forward.normal_scores import normal_scores
from genesel.pipeline.placing.alone import Sighting, untilted
from genesel.pipeline.placing.grades import DOUBTFUL
from genesel.pipeline.placing.likeness import mean_present
from genesel.pipeline.placing.memory import GeneSet, Memory, Seen
from genesel.pipeline.placing.mixing import Markers, class_mix, without_offsets

_SLIGHT = 0.2  # offsets of up to this variance, in that within classes, are of the same source
_UNKNOWN = 1e4  # the variance of offsets that nothing measures
_TISSUE = 2.8  # in another tissue, variable genes move so many times as far as stable ones
_SURE = 0.15  # the standard error of a class's share
_STEADINESS = 200  # samples, at which a gene's own spread in a cohort is half believed
_SHRINKAGE = 0.5  # of the markers' correlations
_MOST_MARKERS = 150
_OUTLYING = 4  # times the strangeness that is typical of the cohort


class Cohort(NamedTuple):
    panel: Floats
    strangers: Mask
    doubt: float  # the standard error of a class's share


def is_elsewhere(memory: Memory, panel: GeneSet, rows: Sighting) -> bool:
    """Whether the genes lie off their classes' means in most rows, by more than chance."""
    if rows.unreadable.all() or _is_centred(panel, rows):
        return True
    if _lie_off(memory, memory.anchors, rows.settled.anchors):
        return True
    if _measured(rows.settled.anchors).sum() >= FEWEST_ANCHORS:
        return False
    # With few genes, a shift can pass for the next class. The table's shape may still show it.
    cohort, X = as_one_cohort(memory, panel, rows), rows.settled.panel
    shifts = mean_present(cohort.panel - X, 0)[_measured(X)] / panel.likeness.spreads[_measured(X)]
    limit = len(shifts) * (1 + _by_chance(memory, X))
    is_shifted = cohort.doubt < _SURE and np.sum(shifts**2) > limit
    return bool(is_shifted) or _lie_off(memory, panel, X)


def is_another_tissue(memory: Memory, rows: Sighting) -> bool:
    """Another platform moves all genes. Another tissue spares those that were stable."""
    likeness = memory.anchors.likeness
    is_detected = likeness.centre - 2 * likeness.spreads > memory.floor
    kept = np.flatnonzero(_measured(rows.levelled.anchors) & is_detected)
    if len(kept) < FEWEST_ANCHORS or np.median(rows.grades) < DOUBTFUL:
        return False
    likeness = likeness.columns(kept)
    moved = abs(medians(likeness.residuals(rows.levelled.anchors[:, kept]))) * likeness.spreads
    order = np.argsort(likeness.spreads**2 + likeness.means.var(axis=0))
    stable, *_, variable = np.array_split(moved[order], 4)
    return bool(variable.mean() > _TISSUE * stable.mean())


def as_one_cohort(memory: Memory, panel: GeneSet, rows: Sighting) -> Cohort:
    seen, sets = rows.levelled, (memory.anchors, memory.landmarks, panel)
    if _is_centred(panel, rows):
        seen, scale, drift = _restored(memory, rows.raw, sets), 1.0, _UNKNOWN
    elif _measured(seen.anchors).sum() >= FEWEST_ANCHORS:
        seen = untilted(seen, sets, mean_present(seen.anchors, 0)[None], 1.0)
        scale, drift = _scale_and_drift(memory.anchors, seen.anchors)
    else:
        knee = 0.0 if memory.knee else knee_of(seen.panel)
        seen = Seen(*(warped(X, knee) for X in seen))
        scale, drift = _scale_and_drift(panel, seen.panel)[0], _UNKNOWN
    _, landmarks, own = (
        (X - s.likeness.centre) / (scale * s.likeness.spreads)
        for X, s in zip(seen, sets, strict=True)
    )
    markers = np.flatnonzero(_measured(landmarks)[: memory.n_markers])[:_MOST_MARKERS]
    if 2 * len(markers) >= min(memory.n_markers, _MOST_MARKERS) > 0:
        X, telling = landmarks[:, markers], memory.landmarks.columns(markers)
    else:
        markers = np.flatnonzero(_measured(own))[:_MOST_MARKERS]
        X, telling = own[:, markers], panel.columns(markers)
    correlations = telling.likeness.correlations(_SHRINKAGE)
    X = np.where(np.isnan(X), mean_present(X, 0), X)
    mix, doubt = class_mix(X, _as_markers(telling, drift), correlations)

    landmarks, own = _moved(landmarks, memory.landmarks, drift, mix), _moved(own, panel, drift, mix)
    strangeness = memory.landmarks.likeness.strangeness(landmarks)
    usual = medians(strangeness[:, None])[0]
    limit = max(_OUTLYING * usual, 3 * memory.limits.strangeness[0].edge)
    # On a few landmarks, as an assay has, chance alone would pass that limit.
    can_tell = np.count_nonzero(~np.isnan(landmarks), axis=1) >= FEWEST_ANCHORS
    return Cohort(own, can_tell & (strangeness > limit), doubt)


def _measured(X: Floats) -> Mask:
    return 2 * np.count_nonzero(~np.isnan(X), axis=0) > len(X)


def _lie_off(memory: Memory, genes: GeneSet, X: Floats) -> bool:
    kept = np.flatnonzero(_measured(X))
    if not len(kept):
        return False
    residuals = genes.likeness.columns(kept).residuals(X[:, kept]).clip(-5, 5)
    if len(kept) >= FEWEST_ANCHORS:  # one failed probe makes no other source
        residuals = np.delete(residuals, abs(mean_present(residuals, 0)).argmax(), axis=1)
    # The mean is the surer measure, but a minority of strangers can move it.
    apart = min(np.mean(mean_present(residuals, 0) ** 2), 2 * np.mean(medians(residuals) ** 2))
    return bool(apart > _SLIGHT / min(len(memory.scales), 3) + _by_chance(memory, residuals))


def _by_chance(memory: Memory, X: Floats) -> float:
    """The mean squared offset that sampling alone could give these rows."""
    return float((2 + 5 / np.sqrt(X.shape[1])) * (1 / len(X) + 1 / memory.smallest_class))


def _is_centred(panel: GeneSet, rows: Sighting) -> bool:
    """Whether each gene's mean was taken out of this table, and not out of the training table."""
    spreads, centre = panel.likeness.spreads, panel.likeness.centre
    X = np.hstack(rows.raw)
    is_centred = np.nansum(mean_present(X, 0) ** 2) < 1e-3 * np.nansum(X**2) / len(X) ** 2
    return bool(is_centred and np.mean(np.square(centre / spreads)) > 0.1)


def _restored(memory: Memory, raw: Seen, sets: tuple[GeneSet, ...]) -> Seen:
    """Centred genes, with the centres and spreads that they had in training."""
    scores = [X / np.sqrt(mean_present(X**2, 0) + 1e-12) for X in raw]
    if memory.knee:  # they may have been centred without logs
        weights = np.ones(len(raw.panel))
        ranked = [normal_scores(np.nan_to_num(X), weights).T for X in raw]
        scores = [np.where(np.isnan(X), X, own) for X, own in zip(raw, ranked, strict=True)]
    has_anchors = _measured(raw.anchors).sum() >= FEWEST_ANCHORS
    amounts = np.nan_to_num(mean_present(scores[0]))[:, None] if has_anchors else 0
    spreads = (np.sqrt(s.likeness.spreads**2 + s.likeness.means.var(axis=0)) for s in sets)
    parts = zip(scores, sets, spreads, strict=True)
    return Seen(*(s.likeness.centre + (X - amounts) * spread for X, s, spread in parts))


def _scale_and_drift(genes: GeneSet, X: Floats) -> tuple[float, float]:
    """How widely these rows vary, and how far they are shifted, relative to the training rows."""
    kept = np.flatnonzero(_measured(X))
    if not len(kept):
        return 1.0, _UNKNOWN
    # The table's mix is unknown, so the genes that tell least of the classes tell most here.
    telling = genes.likeness.means.var(axis=0)[kept] / genes.likeness.spreads[kept] ** 2
    kept = np.sort(kept[np.argsort(telling)[: max(len(kept) // 2, FEWEST_ANCHORS)]])
    genes, X = genes.columns(kept), X[:, kept]
    likeness, means = genes.likeness, mean_present(X, 0)
    within, between = np.mean(likeness.spreads**2), likeness.means.var(axis=0).mean()
    variance = mean_present(np.square(X - means), 0).mean() * len(X) / (len(X) - 1) + 1e-12
    square = variance / (within + between)
    apart = np.mean(np.square(means - likeness.centre)) / square - within / len(X)
    return float(np.sqrt(square)), max(apart / np.mean(genes.drift * likeness.spreads**2), 1e-3)


def _as_markers(genes: GeneSet, drift: float) -> Markers:
    """Where no anchors measured the table's scale, each gene's own spread has to tell it."""
    means = (genes.likeness.means - genes.likeness.centre) / genes.likeness.spreads
    return Markers(means, drift * genes.drift, 5 if drift == _UNKNOWN else _STEADINESS)


def _moved(X: Floats, genes: GeneSet, drift: float, mix: Floats) -> Floats:
    X = without_offsets(X, _as_markers(genes, drift), mix)
    return genes.likeness.centre + X * genes.likeness.spreads
