"""Columns of values that are unlike those of the table's genes."""

import numpy as np

from genesel.core.scales import is_linear
from genesel.kernels.arrays import Floats, Ints, Mask

_FEW = 0.05  # the share of the genes that may have a trait which marks a stranger


def unlike_values(values: Floats, genes: Floats) -> Mask:
    """The columns with text, or with decimals, levels or a range that hardly any gene has."""
    found = np.count_nonzero(np.isinf(values), axis=0) > 0
    if not values.size or genes.shape[1] < 3 or not np.isfinite(genes).any():
        return found
    few = _few(genes)
    found |= rounded_otherwise(values, genes)
    if len(values) >= 4:
        found |= are_codes(values) & (np.count_nonzero(are_codes(genes)) <= few)
    if genes.shape[1] >= 10:
        found |= _out_of_range(values, genes, few)
    return found


def rounded_otherwise(values: Floats, genes: Floats) -> Mask:
    """Unlike a range, decimals do not mark the most abundant genes too."""
    ours, theirs = _decimals(values), _decimals(genes)
    found = np.bincount(theirs, minlength=4)[ours] <= _few(genes)
    return (found | ((ours == 0) & (np.mean(theirs == 0) < 0.2))) & (len(values) >= 4)


def are_off(values: Floats) -> Mask:
    """Columns that mostly lie on their floor, as a silent gene does, and are no 0/1 flags."""
    on_floor = np.mean(values == np.fmin.reduce(values), axis=0) >= 0.5
    return on_floor & (np.fmax.reduce(values) != 1)


def _few(genes: Floats) -> int:
    return max(1, int(_FEW * genes.shape[1]))


def are_codes(values: Floats) -> Mask:
    """Columns with a few levels, as batches and grades have."""
    ordered = np.sort(values, axis=0)
    return 1 + (ordered[1:] > ordered[:-1]).sum(axis=0) <= min(6, len(values) / 3)


def _decimals(values: Floats) -> Ints:
    """How many decimals each column has: none, one, two, or more."""
    values = np.where(np.isfinite(values), values, 0).clip(-1e12, 1e12)
    scaled = (values * 10**digits for digits in range(3))
    return np.sum([(abs(x - x.round()) > 1e-6).any(axis=0) for x in scaled], axis=0)


def _out_of_range(values: Floats, genes: Floats, few: int) -> Mask:
    """Nearly all of a column's values lie outside the genes' range, or many lie far outside."""
    if is_linear(genes[np.isfinite(genes)]):
        values, genes = np.arcsinh(values), np.arcsinh(genes)
    # Without the lowest and highest columns, or a few strangers would stretch the range.
    middles = np.sort(np.nan_to_num(genes, posinf=0), axis=0)[len(genes) // 2]
    inner = genes[:, np.argsort(middles)[few:-few]]
    low, high = np.quantile(np.nan_to_num(inner, nan=middles.mean(), posinf=0), [0.002, 0.998])

    def share_beyond(margin: float) -> Floats:
        return np.mean((values < low - margin) | (values > high + margin), axis=0)

    return (share_beyond((high - low) / 8) > 0.9) | (share_beyond(high - low) > 0.25)
