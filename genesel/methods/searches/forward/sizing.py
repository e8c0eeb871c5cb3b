"""The size of a panel, from how each size did on the rows that inner folds held out."""

import numpy as np

from genesel.core.numbering import by_first_row
from genesel.kernels.arrays import Floats, Ints
from genesel.methods.searches.forward.sums import sums_by_part

PRICE = 0.02  # of a perfect score: what a panel must gain to be e times as large
ERRORS_FOR_FEWER, ERRORS_FOR_MORE = 2.0, 2.5  # standard errors by which a size must beat the usual
PROOF = 2.0  # standard errors by which a path must beat chance
FEWEST_TO_TEST = 15  # rows: too few to prove a plain marker, or that it is best left alone
TRIMMED = 2  # genes, at most
BLUR = 0.15  # of the log of the size, over which scores are averaged


def best_size(
    gains: Floats, shares: Floats, groups: Ints, fewest: int, usual: int, proof: float = PROOF
) -> int:
    """The usual size, unless another is clearly worth its price; `fewest` if all look like chance.

    The best of many noisy scores is mostly luck, and would change with the seed.

    `gains` are sizes by rows: each row's score, of about 1 at best, less that of a guess.
    The rows' `shares` sum to 1.
    """
    if fewest >= len(gains):
        return fewest
    groups, usual = by_first_row(groups), min(max(usual, fewest), len(gains))
    overall, error = _means_and_errors(gains[: 2 * usual].mean(axis=0)[None], shares, groups)
    testable = len(shares) >= FEWEST_TO_TEST
    if testable and overall[0] <= proof * error[0]:
        return fewest
    sizes = np.arange(fewest, len(gains) + 1)
    blur = np.exp(-((np.log(sizes[:, None] / sizes) / BLUR) ** 2) / 2) / sizes
    leads = blur / blur.sum(axis=1, keepdims=True) @ gains[fewest - 1 :]
    leads -= leads[usual - fewest].copy()
    lead, error = _means_and_errors(leads, shares, groups)
    doubt = error * np.where(sizes > usual, ERRORS_FOR_MORE, ERRORS_FOR_FEWER * testable)
    size = int(sizes[(lead - doubt - PRICE * np.log(sizes)).argmax()])

    # Blurring carries the size past the last marker. Genes that plainly add nothing go again.
    near = np.arange(max(fewest, size - TRIMMED), size + 1)
    lead, error = _means_and_errors(gains[near - 1] - gains[size - 1], shares, groups)
    return int(near[(lead - error - PRICE * np.log(near)).argmax()])


def _means_and_errors(scores: Floats, shares: Floats, groups: Ints) -> tuple[Floats, Floats]:
    means = scores @ shares
    by_group = sums_by_part(scores - means[:, None], groups, shares, groups.max() + 1)
    return means, np.linalg.norm(by_group, axis=0)
