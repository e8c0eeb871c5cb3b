"""Values made fit for a straight line: logged if they are skewed, and held within fences."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from genesel.kernels.arrays import Floats, Ints, Mask
from genesel.kernels.jit import kernel
from genesel.kernels.ordering import sorted_keys

TAIL = 0.05  # of the samples at each end, whose values have no say in the fences
REACH = 0.75  # of the range between the tails: normal values are fenced at 4 standard deviations
STRAIGHTER = 0.2  # of skew, from 0 to 1, that a log must remove
FLOOR = 0.1  # of the median: an offset lifts the lower tail to this, as a log would stretch it


@dataclass(frozen=True)
class Straightening:
    """For each column: clip to `low` and `high`, then take log2(value + offset) if `logged`."""

    low: Floats
    high: Floats
    logged: Mask
    offsets: Floats

    @classmethod
    def of(cls, X: Floats, weights: Floats, may_log: bool = True) -> Straightening:
        tail = min(max(TAIL, 1.5 / weights.sum()), 0.25)
        rare = min(2.5 / weights.sum(), tail)
        genes, wanted = np.array(X.T, order="C"), np.array([rare, tail, 0.5, 1 - tail, 1 - rare])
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
        return cls(fences[0], fences[1], logged, offsets * logged)

    def __call__(self, X: Floats) -> Floats:
        values = np.clip(X, self.low, self.high)
        logged = np.flatnonzero(self.logged)
        values[:, logged] = np.log2(values[:, logged] + self.offsets[logged])
        return values

    def undone(self, values: Floats) -> Floats:
        values = np.clip(values, *self(np.array([self.low, self.high])))
        logged = np.flatnonzero(self.logged)
        values[:, logged] = np.exp2(values[:, logged]) - self.offsets[logged]
        return values


def _skew(quantiles: Floats) -> Floats:
    low, middle, high = quantiles
    return np.abs(low + high - 2 * middle) / np.maximum(high - low, 1e-300)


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
