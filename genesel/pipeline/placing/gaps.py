"""Panel genes that a sample lacks, told from their stand-ins and from the rest of the panel."""

from math import erf

import numpy as np

from genesel.core.probabilities import softmax
from genesel.kernels.arrays import Floats, Ints, Mask
from genesel.pipeline.placing.likeness import Likeness
from genesel.pipeline.placing.survey import Survey

LARGEST_PANEL = 100  # a gap in a larger one matters little, and gets the training median
STAND_INS = 2  # for each gene
_LEAST_CORRELATION = 0.5
_SHRINKAGE = 0.1


def stand_ins(survey: Survey, panel: Ints) -> Ints:
    """The panel by STAND_INS: the genes most like each, best first, or -1."""
    n_rows, n_genes = survey.settled.values.shape
    found = np.full((len(panel), STAND_INS), -1)
    if len(panel) > LARGEST_PANEL:
        return found
    closeness = abs(survey.correlations(panel))
    closeness[:, panel] = 0
    by_chance = np.tanh(np.sqrt((2 * np.log(n_genes) + 2) / max(n_rows - 3, 1)))
    for column in found.T:
        best = np.arange(len(panel)), closeness.argmax(axis=1)
        column[:] = np.where(closeness[best] > max(_LEAST_CORRELATION, by_chance), best[1], -1)
        closeness[best] = 0
    return found


def completed(X: Floats, likeness: Likeness, n_panel: int) -> tuple[Floats, Floats]:
    """The panel with each gap at its expected value, and what each row keeps of its signal."""
    gaps, kept = np.isnan(X), np.ones(len(X))
    if n_panel > LARGEST_PANEL:
        return X, 1 - gaps.mean(axis=1)
    X, rows = X.copy(), np.flatnonzero(gaps[:, :n_panel].any(axis=1))
    patterns, numbers = np.unique(gaps[rows], axis=0, return_inverse=True)
    for number, absent in enumerate(patterns):
        own = rows[numbers == number]
        X[np.ix_(own, absent)] = _expected(X[own], likeness, absent)
        kept[own] = share_kept(likeness, ~absent, n_panel)
    return X[:, :n_panel], kept


def share_kept(likeness: Likeness, present: Mask, n_panel: int) -> float:
    """Of the whole panel's lead over chance, for the class that loses most."""
    if n_panel > LARGEST_PANEL:
        return float(present.mean())
    whole = _leads(likeness, np.arange(len(present)) < n_panel)
    return float(
        np.min((_leads(likeness, present) + 1e-9) / (whole + 1e-9), initial=1) * present.any()
    )


def _leads(likeness: Likeness, used: Mask) -> Floats:
    """For each class, how well these genes tell it from the class that is nearest on them."""
    own = likeness.columns(np.flatnonzero(used))
    means = own.means / own.spreads
    products = means @ np.linalg.solve(own.correlations(_SHRINKAGE), means.T)
    squares = np.diag(products)[:, None] + np.diag(products) - 2 * products
    np.fill_diagonal(squares, np.inf)
    return np.array([erf(np.sqrt(max(square, 0) / 8)) for square in squares.min(axis=1)])


def _expected(X: Floats, likeness: Likeness, absent: Mask) -> Floats:
    means, correlations = likeness.means / likeness.spreads, likeness.correlations(_SHRINKAGE)
    precision = np.linalg.inv(correlations[np.ix_(~absent, ~absent)])
    seen, axes = (X / likeness.spreads)[:, ~absent], precision @ means[:, ~absent].T
    centres = softmax(seen @ axes - (means[:, ~absent] * axes.T).sum(axis=1) / 2) @ means
    moved = (seen - centres[:, ~absent]) @ precision @ correlations[np.ix_(~absent, absent)]
    return (centres[:, absent] + moved) * likeness.spreads[absent]
