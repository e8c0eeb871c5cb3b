"""Values made fit for a straight line: logged if they are skewed, and held within fences."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from genesel.kernels.arrays import Floats, Ints, Mask
from genesel.kernels.jit import kernel
from genesel.kernels.ordering import sorted_keys

FENCE = 4.0  # standard deviations from the mean
TAME = 0.75  # the most skewness of a column whose mean and standard deviation are trusted
TAIL = 0.05  # of the samples at each end, whose values have no say in the fences
REACH = 0.75  # of the range between the tails: for normal values, this comes to FENCE
STRAIGHTER = 0.2  # of skew, from 0 to 1, that a log must remove
FLOOR = 0.1  # of the median: an offset lifts the lower tail to this, as a log would stretch it
BLOCK = 2**17  # values taken at a time: few enough to stay in the processor's cache


@dataclass(frozen=True)
class Straightening:
    """For each column: clip to `low` and `high`, then take log2(value + offset) if `logged`."""

    low: Floats
    high: Floats
    logged: Mask
    offsets: Floats

    @classmethod
    def of(cls, X: Floats, weights: Floats, may_log: bool = True) -> Straightening:
        """Only columns with skew or far values need sorting, which takes most of the time."""
        mean, spread, skew, least, most = _moments(X, weights / weights.sum())
        fences = np.array([mean - FENCE * spread, mean + FENCE * spread])
        logged, offsets = np.zeros(len(mean), bool), np.zeros(len(mean))
        wild = (np.abs(skew) > TAME) | (least < fences[0]) | (most > fences[1])
        for part in column_blocks(len(X), int(wild.sum())):
            own = np.flatnonzero(wild)[part]
            fences[:, own], logged[own], offsets[own] = _by_quantiles(X.T[own], weights, may_log)
        fences[0, logged] = np.maximum(fences[0], least)[logged]  # or an offset would go below 0
        return cls(fences[0], fences[1], logged, offsets)

    def __getitem__(self, columns: slice) -> Straightening:
        parts = (self.low, self.high, self.logged, self.offsets)
        return Straightening(*(part[columns] for part in parts))  # type: ignore[arg-type]

    def __call__(self, X: Floats) -> Floats:
        values = np.maximum(X, self.low)
        np.minimum(values, self.high, out=values)
        logged = np.flatnonzero(self.logged)
        values[:, logged] = np.log2(values[:, logged] + self.offsets[logged])
        return values

    def undone(self, values: Floats) -> Floats:
        values = np.clip(values, *self(np.array([self.low, self.high])))
        logged = np.flatnonzero(self.logged)
        values[:, logged] = np.exp2(values[:, logged]) - self.offsets[logged]
        return values


def column_blocks(n_rows: int, n_columns: int) -> Iterator[slice]:
    width = max(16, BLOCK // n_rows)
    return (slice(start, start + width) for start in range(0, n_columns, width))


def _by_quantiles(genes: Floats, weights: Floats, may_log: bool) -> tuple[Floats, Mask, Floats]:
    """The fences, logs and offsets of these rows."""
    tail = min(max(TAIL, 1.5 / weights.sum()), 0.25)
    rare = min(2.5 / weights.sum(), tail)
    genes, wanted = np.ascontiguousarray(genes), np.array([rare, tail, 0.5, 1 - tail, 1 - rare])
    least, low, middle, high, most = _quantiles(
        genes, *sorted_keys(genes), weights / weights.sum(), wanted
    )
    flat = low == high  # such as a mutation that few samples have
    plain = np.array([np.where(flat, least, low), middle, np.where(flat, most, high)])
    offsets = np.maximum(FLOOR * middle - plain[0], 0)
    possible = (plain[0] >= 0) & (middle > 0) & may_log
    logs = np.log2(np.where(possible, plain + offsets, 1))
    logged = possible & (_skew(logs) + STRAIGHTER < _skew(plain))
    low, _, high = np.where(logged, logs, plain)
    fences = np.array([low - REACH * (high - low), high + REACH * (high - low)])
    fences[:, logged] = np.exp2(fences[:, logged]) - offsets[logged]
    return fences, logged, offsets * logged


def _skew(quantiles: Floats) -> Floats:
    low, middle, high = quantiles
    return np.abs(low + high - 2 * middle) / np.maximum(high - low, 1e-300)


def _moments(X: Floats, shares: Floats) -> tuple[Floats, ...]:
    """Each column's mean, standard deviation, skewness, least and greatest value."""
    first, second, third, least, most = _power_sums(np.ascontiguousarray(X), shares)
    spread = np.sqrt(np.maximum(second - first**2, 0))
    skew = (third - 3 * first * second + 2 * first**3) / np.maximum(spread**3, 1e-300)
    return X[0] + first, spread, skew, least, most


@kernel
def _power_sums(X: Floats, shares: Floats) -> tuple[Floats, Floats, Floats, Floats, Floats]:
    """Of the differences from the first row, and then the extremes."""
    origin, least, most = X[0], X[0].copy(), X[0].copy()
    first, second, third = np.zeros(len(origin)), np.zeros(len(origin)), np.zeros(len(origin))
    for row in range(len(X)):
        values, share = X[row], shares[row]
        for gene in range(len(origin)):
            gap = values[gene] - origin[gene]
            first[gene] += share * gap
            second[gene] += share * gap * gap
            third[gene] += share * gap * gap * gap
        for gene in range(len(origin)):
            least[gene] = min(least[gene], values[gene])
            most[gene] = max(most[gene], values[gene])
    return first, second, third, least, most


@kernel
def _quantiles(genes: Floats, all_keys: Ints, mask: int, shares: Floats, wanted: Floats) -> Floats:
    """Wanted shares by genes: the first value with which the samples hold more than the share."""
    found = np.empty((len(wanted), len(genes)))
    for gene in range(len(genes)):
        keys = all_keys[gene]
        end, held = 0, 0.0
        for place in range(len(wanted)):
            while end < len(keys) and held <= wanted[place] + 1e-9:
                held += shares[keys[end] & mask]
                end += 1
            found[place, gene] = genes[gene, keys[end - 1] & mask]
    return found
