"""What normalising leaves of depth: the zeros of faint genes, and the noise of counting."""

from typing import Any, NamedTuple

import numpy as np

from genesel.core.matrix import dense, evenly, has_gaps
from genesel.core.numbering import renumbered
from genesel.core.scales import MANY_GENES, Scale, scaled_by_gene
from genesel.kernels.arrays import Floats, Ints
from genesel.methods.preprocessing.steps import medians

FAINT = 5.0  # counts in a shallow sample, below which a gene's zeros and ties tell the depth
DIM = 40.0  # the same for ranks and for ratios to references, if depth goes with the outcome
CLEAR = 5.0  # standard errors by which a faint gene's rate must differ, to count nonetheless
UNEVEN = 1.15  # the ratio of the bands' depths, from which a normalised table needs care
_BEYOND_CHANCE = 3.0  # standard errors
_FAILED = 0.1  # of the shallowest band's median depth
_FEWEST_IN_BAND = 4  # samples, for its depth to be that of more than a failed library or two


class Reads(NamedTuple):
    counts: Floats
    depths: Floats
    floors: Floats | None  # for each sample, the normalised log2 of no read; None if not logs

    def sound_depths(self, bands: Ints) -> Floats:
        """A failed library counts as very shallow, lest it hide a difference or thin all away."""
        usual = min(np.median(self.depths[bands == band]) for band in np.unique(bands))
        return np.maximum(self.depths, max(_FAILED * usual, 1e-9))

    def shallow_sample(self, bands: Ints) -> int:
        """The one at the tenth percentile of depth, or a rare band's middle one if shallower."""
        order = self.depths.argsort(kind="stable")
        places = (np.flatnonzero(bands[order] == band) for band in np.unique(bands))
        middles = [own[len(own) // 2] for own in places if len(own) >= _FEWEST_IN_BAND]
        return int(order[min([len(order) // 10, *middles])])

    def goes_with(self, bands: Ints) -> bool:
        """Whether two bands differ in depth, by much and beyond chance."""
        logs, bands = np.log(self.sound_depths(bands)), renumbered(bands)
        sizes = np.bincount(bands)
        means = np.bincount(bands, logs) / sizes
        variance = np.square(logs - means[bands]).sum() / max(len(logs) - len(sizes), 1)
        by_chance = _BEYOND_CHANCE * np.sqrt(variance * (1 / sizes + 1 / sizes[:, None]))
        return bool((means - means[:, None] > np.maximum(np.log(UNEVEN), by_chance)).any())

    def when_shallow(self) -> Floats:
        """Each gene's count in a shallow sample."""
        return np.nansum(self.counts, axis=0) / self.depths.sum() * np.quantile(self.depths, 0.1)

    def thinned(self, X: Floats, places: Ints, bands: Ints) -> Floats:
        """The normalised values of the genes at these places, as if all samples were shallow.

        Counting is noisier in a shallow sample, which lowers its logs and ranks. That is little in
        one gene, but a panel adds it up.
        """
        depths = self.sound_depths(bands)[:, None]
        shallow = self.shallow_sample(bands)
        shares = np.minimum(depths[shallow] / depths, 1)
        counts = np.fmax(self.counts[:, places], 0).round().clip(max=1e12).astype(np.int64)
        kept = np.random.default_rng(0).binomial(counts, shares)
        factors = np.divide(kept, counts * shares, np.ones(X.shape), where=counts > 0)
        if self.floors is None:
            return X * factors
        floors = np.maximum(self.floors, self.floors[shallow])  # voom's follow the depth
        return np.log2(np.exp2(floors) + (np.exp2(X) - np.exp2(self.floors)) * factors)


def margins_over_depth(reads: Reads, bands: Ints, faint: float = FAINT) -> Floats:
    """For each gene, 1 or more if it is safe from depth: well expressed, or clearly different.

    Rates, unlike logs and ranks, have the same mean at any depth, so they can be compared.
    """
    counts = np.nan_to_num(reads.counts) if has_gaps(reads.counts) else reads.counts
    members = (np.unique(bands)[:, None] == bands).astype(np.float64)
    depths = np.maximum(reads.depths, 1e-9)
    observed, exposure = members @ counts, members @ depths
    shallow = np.quantile(reads.sound_depths(bands), 0.1)
    level = (observed / exposure[:, None]).max(axis=0) * shallow

    rate = observed.sum(axis=0) / exposure.sum() + 1e-300
    pearson = np.einsum("i,ij,ij->j", 1 / depths, counts, counts) / rate - rate * exposure.sum()
    dispersion = np.maximum(pearson / max(len(depths) - 1, 1), 1)
    expected = exposure[:, None] * rate
    variance = dispersion * expected * (1 - exposure / exposure.sum())[:, None] + 1
    difference = (abs(observed - expected) / np.sqrt(variance)).max(axis=0)
    return np.maximum(level / faint, difference / CLEAR)


def reads_behind(table: Any, columns: Ints, scale: Scale | None, bands: Ints) -> Reads | None:
    """Roughly the counts that CPM, TPM or their logs came from, if depth follows the outcome.

    A sample's lowest value is taken for no read.
    """
    if table.shape[1] < MANY_GENES or scale not in ("linear", "log"):
        return None
    top = dense(table[:5])
    zeros = np.mean(top == np.fmin.reduce(top, axis=1, keepdims=True))
    in_steps = zeros < 0.05 and _rises_in_steps(table)  # few zeros leave no clear gap above them
    has_zeros = zeros >= 0.03 and not in_steps
    if not (has_zeros or in_steps):
        return None
    some = dense(table, evenly(table.shape[1], 2000))
    floors = np.fmin.reduce(some, axis=1, keepdims=True)
    if scaled_by_gene(some) or (scale == "linear" and has_zeros and floors.any()):
        return None
    ordered = np.sort(_above(some, floors, scale), axis=1)
    single = _above_zeros(ordered) if has_zeros else _steps(ordered)
    if not (single > 0).all():
        return None
    depths = 1 / single
    of_bands = [np.median(depths[bands == band]) for band in np.unique(bands)]
    if max(of_bands) < UNEVEN * min(of_bands):
        return None
    counts = _above(dense(table, columns), floors, scale) * depths[:, None]
    # In TPM, one read of a short gene is several of the unit.
    one_read = np.where(counts > 0, counts, np.inf).min(axis=0).clip(1, 10)
    counts /= np.where((counts == 0).any(axis=0), one_read, 1)
    return Reads(counts, depths, floors if scale == "log" else None)


def _above_zeros(ordered: Floats) -> Floats:
    """One read in each sample: the lowest values but 0. It is 0 if they are no reads."""
    zeros, rows = (ordered == 0).sum(axis=1), np.arange(len(ordered))
    lowest, low = (ordered[rows, zeros + (len(ordered.T) - zeros) // n - 1] for n in (100, 10))
    # Reads leave a gap above 0. A floored array's values go all the way down.
    if not (lowest > 0).all() or np.median(lowest / low) < 0.15:
        return np.zeros(len(ordered))
    # In TPM the lowest are reads of long genes. Shallow samples show by how much.
    return lowest / np.quantile(lowest / low, 0.9)


def _steps(ordered: Floats) -> Floats:
    """The same where the faint genes were filtered out: the step between low values."""
    is_low = (ordered[:, 1:] > 0).cumsum(axis=1) < len(ordered.T) // 10  # however many are 0
    gaps = np.diff(ordered)
    return medians(np.where(is_low & (gaps > 0), gaps, np.nan).T)


def _rises_in_steps(table: Any) -> bool:
    """Whether low values repeat within shallow samples. Rounded ones repeat between samples too."""
    ordered = np.sort(dense(table[evenly(table.shape[0], 20)], evenly(table.shape[1], 2000)))
    lower, middle, upper = ordered.T[len(ordered.T) // 4 * np.arange(1, 4)]
    if np.ptp(middle) > np.median(upper - lower):  # values per million are on one scale
        return False
    places = (ordered == ordered[:, :1]).sum(axis=1)[:, None] + np.arange(len(ordered.T) // 10)
    low = np.take_along_axis(ordered, places.clip(max=len(ordered.T) - 1), axis=1)  # above the 0s
    n_distinct = np.count_nonzero(np.diff(low), axis=1) + 1
    shallow = n_distinct.argsort(kind="stable")[:5]
    low, n_distinct = low[shallow], n_distinct[shallow]
    return bool(n_distinct.max() < len(low.T) / 2 and len(np.unique(low)) > n_distinct.sum() / 2)


def _above(values: Floats, floors: Floats, scale: Scale | None) -> Floats:
    if scale == "log":
        values, floors = np.exp2(np.minimum(values, 60)), np.exp2(np.minimum(floors, 60))
    return np.fmax(values - floors, 0)
