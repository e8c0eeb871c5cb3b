"""Values as numbers from 0, and as ranks."""

import numpy as np

from genesel.kernels.arrays import Floats, Ints


def renumbered(values: np.ndarray) -> Ints:
    """From 0 without gaps, in ascending order."""
    return np.unique(values, return_inverse=True)[1]


def by_first_row(values: np.ndarray) -> Ints:
    """From 0 without gaps, in order of appearance, so that not even rounding depends on names."""
    _, first, inverse = np.unique(values, return_index=True, return_inverse=True)
    return first.argsort().argsort()[inverse]


def midranks(values: np.ndarray) -> Floats:
    """How many values lie below each, and half of those that equal it."""
    _, place, ties = np.unique(values, return_inverse=True, return_counts=True)
    return (ties.cumsum() - ties / 2)[place]


def without_repeats(*lists: Ints) -> Ints:
    """Joined, with each number where it first stands."""
    joined = np.concatenate(lists)
    return joined[np.sort(np.unique(joined, return_index=True)[1])]
