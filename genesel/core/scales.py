"""What a table's values are, judged from evidence that no single cell or sample can tip."""

from typing import Literal

import numpy as np

from genesel.core.matrix import Matrix, evenly, glimpse, row_sums
from genesel.kernels.arrays import Floats

# `counts` are any amounts that grow with a sample's depth: reads, UMIs, salmon's estimates.
Scale = Literal["counts", "log2_counts", "ln_counts", "linear", "log", "ct"]

LOG_BASES: dict[Scale | None, float] = {"log2_counts": 2.0, "ln_counts": np.e}  # of 1 + count
SCALE_NOTES: dict[Scale | None, str] = {
    "counts": "The values are raw counts or the like, to be normalised for depth.",
    **dict.fromkeys(LOG_BASES, "The values are logs of raw counts, to be normalised for depth."),
    "ct": "The values are qPCR cycles: lower means more.",
}

MANY_GENES = 200  # from here on, whole numbers are counts even where all depths are alike
FEWEST_GENES = 30  # the total of fewer measures biology, not depth
DEPTH_SPREAD = 0.1  # the SD of log depth beyond which a table has not been normalised
_ENOUGH = 16_000  # cells, to show how the values are distributed
_STRAY = 0.001  # the share of cells that may contradict a verdict
_LARGEST_TYPICAL_COUNT = 1e5  # mass spectrometry's intensities are whole numbers too


def holds_counts(scale: Scale | None) -> bool:
    return scale == "counts" or scale in LOG_BASES


def stated_scale(scale: Scale, counts: bool | None) -> Scale:
    """The scale, put right by one who knows whether the values are raw counts."""
    if counts is None or counts == holds_counts(scale):
        return scale
    return "counts" if counts else "linear" if scale == "counts" else "log"


def judged_scale(matrix: Matrix) -> Scale:
    X = glimpse(matrix, 200, 2000)
    values = X[evenly(len(X), max(8, _ENOUGH // max(X.shape[1], 1)))]
    values = values[~np.isnan(values)]
    positive = values[values > 0]
    plain: Scale = "linear" if is_linear(values) else "log"
    if not positive.size or X.shape[1] < FEWEST_GENES or scaled_by_gene(X):
        return plain
    if np.count_nonzero(values < 0) > max(1, _STRAY * values.size):
        return plain
    typical, whole = np.median(positive), np.mean(positive == positive.round()) > 0.5
    if whole or plain == "linear" or typical > 30:
        shallow = typical <= 3 and np.mean(values == 0) >= 0.1  # a cell's counts have no long tail
        surely = whole and (plain == "linear" or shallow) and X.shape[1] >= MANY_GENES
        uneven = depth_spread(X) > DEPTH_SPREAD and _totals_differ(matrix)
        is_counts = (surely or uneven) and not _floored(values)
        return "counts" if is_counts and typical < _LARGEST_TYPICAL_COUNT else plain
    logged: list[Scale] = ["log2_counts", "ln_counts"]
    return next((scale for scale in logged if _logs_of_whole(positive, LOG_BASES[scale])), plain)


def is_linear(values: Floats) -> bool:
    """Whether the values have the long upper tail that a logarithm would take away."""
    positive = values[values > 0]
    if 2 * np.count_nonzero(values < 0) > positive.size or not positive.size:
        return False
    positive.sort()
    middle, top = positive[len(positive) // 2], positive[-1 - len(positive) // 1000]
    return bool(top > 7 * middle and np.mean(values < -top / 3) <= 0.001)


def log_floor(X: Floats) -> float | None:
    """If the values are linear, a low one at which to floor them for a logarithm."""
    some = X[evenly(len(X), 10)]
    some = some[~np.isnan(some)]
    return float(np.quantile(some[some > 0], 0.05)) if is_linear(some) else None


def logged_above(X: Floats, floor: float | None) -> Floats:
    """Without a floor, the values are logs already."""
    return X if floor is None else np.log(np.maximum(X, floor))


def from_cycles(cycles: Floats, scale: Scale | None) -> Floats:
    """qPCR's cycles as amounts of unknown unit: linear, or else their logs."""
    return np.exp2(45 - cycles) if scale in ("counts", "linear") else 40 - cycles


def depth_spread(X: Floats) -> float:
    """The SD of the samples' log depths, as far as two halves of the genes agree on it."""
    X = np.fmax(X, 0)
    if len(X) < 3:
        return 0.0
    means = (X.sum(axis=0) - X.max(axis=0)) / (len(X) - 1)
    # Each gene counts about alike, so that a few abundant ones cannot pass for depth.
    relative = X / (means + np.median(means) + 1e-300)
    halves = np.log([relative[:, start::2].sum(axis=1) + 1e-9 for start in (0, 1)])
    outermost = 1 if len(X) >= 8 else 0
    kept = np.argsort(halves.sum(axis=0))[outermost : len(X) - outermost]
    return float(np.sqrt(max(np.cov(halves[:, kept])[0, 1], 0)))


def scaled_by_gene(X: Floats) -> bool:
    """Genes scaled to one range, like genotypes and flags, share the highest of their maxima."""
    maxima = np.nan_to_num(np.fmax.reduce(X, axis=0))
    top = np.quantile(maxima, 0.98, method="lower")
    return not 2 < top < 100 and int((maxima == top).sum()) > max(2, 0.03 * len(maxima))


def _totals_differ(matrix: Matrix) -> bool:
    """Those of TPM and CPM do not."""
    totals = row_sums(matrix[evenly(matrix.shape[0], 200)])
    return bool(np.mean(abs(totals - np.median(totals)) > 0.01 * np.median(totals)) > 0.1)


def _floored(values: Floats) -> bool:
    """Arrays' intensities pile up on a floor. Counts, even with 1 added, thin out gradually."""
    floor = np.quantile(values, 0.01)
    above = np.count_nonzero((values > floor) & (values <= floor + 1))
    return bool(floor > 0 and np.count_nonzero(values == floor) > 25 * (above + 1))


def _logs_of_whole(logs: Floats, base: float) -> bool:
    """Only small counts can tell, since logs are saved with few digits."""
    counts = base ** logs[logs < np.log(40) / np.log(base)]
    whole = counts.round()
    is_whole = len(np.unique(whole)) > 10 and np.mean(abs(counts - whole) < 0.1) > 0.8
    return bool(is_whole and not _floored(whole - 1))
