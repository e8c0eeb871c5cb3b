"""What a table shows of a panel's genes. It describes them, and never takes part in a choice."""

import numpy as np

from genesel.core.numbering import midranks
from genesel.kernels.arrays import Floats, Ints

STAND_IN_CORRELATION = 0.7
_MOST_STAND_INS, _SHORTLIST = 3, 40


def representatives(strata: Ints, most: int) -> Ints:
    """About so many rows, ascending, from all over each stratum. Small strata stay whole."""
    if len(strata) <= most:
        return np.arange(len(strata))
    members = [np.flatnonzero(strata == stratum) for stratum in np.unique(strata)]
    each = max(most // len(members), 2)
    return np.sort(np.concatenate([rows[:: -(-len(rows) // each)] for rows in members]))


def percentiles(X: Floats) -> Floats:
    """Of each value within its column. Ties share the middle."""
    return 100 * np.reshape([midranks(column) for column in X.T], X.T.shape).T / len(X)


def stand_ins(X: Floats, panel: Ints, described: int) -> list[list[tuple[int, float]]]:
    """For the first columns of the panel, others that follow each, with Spearman's correlation.

    Ranking every gene would be slow, so the plain correlation first makes a shortlist.
    """
    own = _unit_columns(percentiles(X[:, panel[:described]]))
    squares = np.einsum("ij,ij->j", X, X) - X.sum(axis=0) ** 2 / len(X)
    plain = abs(own.T @ X) / np.sqrt(np.maximum(squares, 1e-300))
    plain[:, squares <= 0] = plain[:, panel] = 0
    found = []
    for gene, closeness in zip(own.T, plain, strict=True):
        shortlist = np.argsort(-closeness, kind="stable")[:_SHORTLIST]
        shortlist = shortlist[closeness[shortlist] > 0]
        r = gene @ _unit_columns(percentiles(X[:, shortlist]))
        best = np.argsort(-abs(r).round(9), kind="stable")[:_MOST_STAND_INS]
        found.append([(shortlist[i], r[i]) for i in best if abs(r[i]) >= STAND_IN_CORRELATION])
    return found


def _unit_columns(X: Floats) -> Floats:
    centred = X - X.mean(axis=0)
    return centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-9)
