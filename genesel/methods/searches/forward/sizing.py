"""The size of a panel, from how each size did on the rows that inner folds held out."""

import numpy as np

from genesel.core.folds import by_first_row
from genesel.kernels.arrays import Floats, Ints

CLOSE = 0.02  # of a perfect score, which a smaller panel may give up


def smallest_good(gains: Floats, shares: Floats, groups: Ints, fewest: int) -> int:
    """The smallest size that comes close to the best one, or `fewest` if all look like chance.

    `gains` are sizes by rows: each row's score, of about 1 at best, less that of a guess.
    The rows' `shares` sum to 1.
    """
    if fewest >= len(gains) or not _beats_chance(gains.mean(axis=0), shares, groups):
        return fewest
    by_size = gains[fewest - 1 :] @ shares
    return fewest + int((by_size >= by_size.max() - CLOSE).argmax())


def _beats_chance(gains: Floats, shares: Floats, groups: Ints) -> bool:
    """Whether the mean gain lies two standard errors above 0."""
    mean = gains @ shares
    by_group = np.bincount(by_first_row(groups), shares * (gains - mean))
    return bool(mean > 2 * np.sqrt(by_group @ by_group))
