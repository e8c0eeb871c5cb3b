"""The pairs of types that a panel must part, and the genes that are worth a search's attention."""

from typing import NamedTuple

import numpy as np

from genesel.core.profiles import Profiles
from genesel.kernels.arrays import Floats, Ints

MOST_PAIRS = 2400  # past this, far rivals stand for their neighbours in rank
FEWEST_RIVALS = 8
MARKERS_EACH = 3


class Rivals(NamedTuple):
    types: Ints  # a row for each type, nearest first
    weights: Floats  # the number of types that each column stands for


def rivals_of(profiles: Profiles) -> Rivals:
    centres = profiles.means / np.sqrt(profiles.variances.mean(axis=0))
    n_types = len(centres)
    distances = np.square(centres).sum(axis=1) - 2 * centres @ centres.T
    np.fill_diagonal(distances, np.inf)
    ranks, most = np.arange(1, n_types), max(FEWEST_RIVALS, MOST_PAIRS // n_types)
    if len(ranks) > most:
        steps = np.arange(most)
        ranks = steps + np.geomspace(1, n_types - most, most).round().astype(np.int64)
    nearest = np.argsort(distances, axis=1, kind="stable")
    return Rivals(nearest[:, ranks - 1], np.diff(ranks, prepend=0).astype(float))


def shortlist(profiles: Profiles, size: int) -> Ints:
    """So many genes, best first: each type's best markers, then each pair's best genes in turn."""
    n_genes = profiles.means.shape[1]
    strength = np.abs(profiles.means - profiles.means.mean(axis=0)) / np.sqrt(profiles.variances)
    overall = np.argsort(-strength.max(axis=0), kind="stable")
    if n_genes <= size:
        return overall
    kept = overall[: 4 * size]  # pairs by genes would be too many
    profiles = profiles.columns(kept)
    turns = np.full(len(kept), np.inf)  # the round in which each gene is taken
    for place, rivals in enumerate(rivals_of(profiles).types[:, :FEWEST_RIVALS]):
        order = np.argsort(-np.abs(profiles.gaps(place, rivals)), axis=1)[:, :size]
        for genes in order:
            turns[genes] = np.minimum(turns[genes], np.arange(len(genes)))
    for marking in profiles.marking():
        best = np.argsort(-marking)[:MARKERS_EACH]
        turns[best[marking[best] > 0]] = -1
    return kept[np.argsort(turns, kind="stable")[:size]]
