"""Scores for small studies, where many genes part the classes by chance and ranks cannot tell them
from markers. As in limma, a gap counts by its size on a log scale, against a variance that is
partly borrowed from the other genes.
"""

from dataclasses import dataclass
from statistics import median_low

import numpy as np

from genesel.core.matrix import glimpse
from genesel.core.scales import is_linear
from genesel.kernels.arrays import Floats
from genesel.methods.searches.forward.normal_scores import normal_scores

SMALL_CLASS = 12  # independent samples
FEWEST_LENDERS = 100  # genes
BORROWED = 12.0  # degrees of freedom
TYPICAL = 0.75  # the quantile of the genes' variances that is lent: many genes are all but silent
VALUES_SHARE = 0.8  # of a score. The rest is the normal score, which tames outliers
_LARGEST_TYPICAL_LOG = 30


@dataclass(frozen=True)
class GapScores:
    offset: float | None  # added before the log is taken; None if the values are logs
    variance: float  # borrowed: added to each gene's own

    def __call__(self, X: Floats, weights: Floats) -> Floats:
        """Like normal scores, but of a variance that falls short of 1 by the borrowed share."""
        shares = weights / weights.sum()
        logs = _logs(X, self.offset).T
        logs = logs - logs[:, [shares.argmax()]]  # so that a constant gene is exactly 0
        logs -= (logs @ shares)[:, None]
        own = np.square(logs) @ shares
        scores = normal_scores(X, weights)
        scores *= (1 - VALUES_SHARE) * np.sqrt(own)[:, None]
        scores += VALUES_SHARE * logs
        return scores / np.sqrt(own + self.variance)[:, None]


def gap_scores(X: Floats, class_sizes: Floats) -> GapScores | None:
    """None unless at least half of the classes are small, and there are genes to borrow from."""
    if median_low(class_sizes) > SMALL_CLASS:
        return None
    sample = glimpse(X, 200, 1000)
    offset = _log_offset(X, sample)
    logs = _logs(sample, offset)
    variances = logs.var(axis=0)[np.ptp(logs, axis=0) > 0]
    if len(variances) < FEWEST_LENDERS:
        return None
    freedom = max(class_sizes.sum() - len(class_sizes), 1)
    return GapScores(offset, np.quantile(variances, TYPICAL) * BORROWED / freedom)


def _log_offset(X: Floats, sample: Floats) -> float | None:
    """As people take logs: of x + 1 where there are zeros. Negative values ask for more."""
    linear = is_linear(sample)
    if (linear or np.median(sample) > _LARGEST_TYPICAL_LOG) and X.min() > 0:
        return 0.0
    if not linear:
        return None
    return max(min(1.0, np.median(sample[sample > 0])), -np.quantile(sample, 0.01))


def _logs(X: Floats, offset: float | None) -> Floats:
    return X if offset is None else np.log(X.clip(0) + offset)
