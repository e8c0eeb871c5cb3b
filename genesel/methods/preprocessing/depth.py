"""Which genes are too faint to be chosen: their zeros tell depth, even after normalising."""

from typing import Any, NamedTuple

import numpy as np

from genesel.core.matrix import dense, evenly, has_gaps
from genesel.core.numbering import renumbered
from genesel.core.scales import MANY_GENES, Scale, scaled_by_gene
from genesel.kernels.arrays import Floats, Ints

FAINT = 5.0  # counts in a shallow sample, below which a gene's zeros and ties tell the depth
DIM = 40.0  # the same for ranks and for ratios to references, if depth goes with the outcome
CLEAR = 5.0  # standard errors by which a faint gene's rate must differ, to count nonetheless
UNEVEN = 1.15  # the ratio of the bands' depths, from which a normalised table needs care
_BEYOND_CHANCE = 3.0  # standard errors


class Reads(NamedTuple):
    counts: Floats
    depths: Floats

    def goes_with(self, bands: Ints) -> bool:
        """Whether two bands differ in depth, by much and beyond chance."""
        logs, bands = np.log(np.maximum(self.depths, 1e-9)), renumbered(bands)
        sizes = np.bincount(bands)
        means = np.bincount(bands, logs) / sizes
        variance = np.square(logs - means[bands]).sum() / max(len(logs) - len(sizes), 1)
        error = np.sqrt(variance * (1 / sizes[[means.argmin(), means.argmax()]]).sum())
        return bool(np.ptp(means) > max(np.log(UNEVEN), _BEYOND_CHANCE * error))

    def when_shallow(self) -> Floats:
        """Each gene's count in a shallow sample."""
        return np.nansum(self.counts, axis=0) / self.depths.sum() * np.quantile(self.depths, 0.1)


def margins_over_depth(reads: Reads, bands: Ints, faint: float = FAINT) -> Floats:
    """For each gene, 1 or more if it is safe from depth: well expressed, or clearly different.

    Rates, unlike logs and ranks, have the same mean at any depth, so they can be compared.
    """
    counts = np.nan_to_num(reads.counts) if has_gaps(reads.counts) else reads.counts
    members = (np.unique(bands)[:, None] == bands).astype(np.float64)
    depths = np.maximum(reads.depths, 1e-9)
    observed, exposure = members @ counts, members @ depths
    level = (observed / exposure[:, None]).max(axis=0) * np.quantile(depths, 0.1)

    rate = observed.sum(axis=0) / exposure.sum() + 1e-300
    pearson = np.einsum("i,ij,ij->j", 1 / depths, counts, counts) / rate - rate * exposure.sum()
    dispersion = np.maximum(pearson / max(len(depths) - 1, 1), 1)
    expected = exposure[:, None] * rate
    variance = dispersion * expected * (1 - exposure / exposure.sum())[:, None] + 1
    difference = (abs(observed - expected) / np.sqrt(variance)).max(axis=0)
    return np.maximum(level / faint, difference / CLEAR)


def reads_behind(table: Any, columns: Ints, scale: Scale | None, bands: Ints) -> Reads | None:
    """Roughly the counts that CPM, TPM or their logs came from, if depth follows the outcome.

    A sample's lowest value is no read, and the next lowest are about one.
    """
    if table.shape[1] < MANY_GENES or scale not in ("linear", "log"):
        return None
    top = dense(table[:5])
    if np.mean(top == np.fmin.reduce(top, axis=1, keepdims=True)) < 0.03:
        return None
    some = dense(table, evenly(table.shape[1], 2000))
    floors = np.fmin.reduce(some, axis=1, keepdims=True)
    if scaled_by_gene(some) or (scale == "linear" and floors.any()):
        return None
    ordered = np.sort(_above(some, floors, scale), axis=1)
    zeros, rows = (ordered == 0).sum(axis=1), np.arange(len(some))
    lowest, unit = (ordered[rows, zeros + (len(ordered.T) - zeros) // n - 1] for n in (100, 10))
    # Reads leave a gap above 0. A floored array's values go all the way down.
    if not (unit > 0).all() or np.median(lowest / unit) < 0.15:
        return None
    depths = 1 / unit
    of_bands = [np.median(depths[bands == band]) for band in np.unique(bands)]
    if max(of_bands) < UNEVEN * min(of_bands):
        return None
    counts = _above(dense(table, columns), floors, scale) * depths[:, None]
    # In TPM, one read of a short gene is several of the unit.
    one_read = np.where(counts > 0, counts, np.inf).min(axis=0).clip(1, 10)
    return Reads(counts / np.where((counts == 0).any(axis=0), one_read, 1), depths)


def _above(values: Floats, floors: Floats, scale: Scale | None) -> Floats:
    if scale == "log":
        values, floors = np.exp2(np.minimum(values, 60)), np.exp2(np.minimum(floors, 60))
    return np.fmax(values - floors, 0)
