"""What the classifiers from scikit-learn share."""

from contextlib import AbstractContextManager
from dataclasses import dataclass

import numpy as np
from sklearn import config_context

from genesel.kernels.arrays import Floats, Ints


def unchecked() -> AbstractContextManager[None]:
    """Skip, in this thread, the checks that our data and settings have passed already."""
    return config_context(assume_finite=True, skip_parameter_validation=True)


def copies_needed(y: Ints) -> int:
    """How often to repeat each row so that scikit-learn takes y for classes without a warning.

    It warns where classes outnumber half of the rows, and warning filters are not thread-safe.
    """
    return 2 if 2 * len(np.unique(y)) > len(y) else 1


def among_all_classes(shares: Floats, present: Ints, n_classes: int) -> Floats:
    """Probabilities from the shares of the classes that training saw."""
    probabilities = np.zeros((len(shares), n_classes))
    probabilities[:, present] = shares / shares.sum(axis=1, keepdims=True)
    return probabilities


@dataclass(frozen=True)
class OneClass:
    label: int
    n_classes: int

    def scores(self, X: Floats) -> Floats:
        return np.eye(self.n_classes)[np.full(len(X), self.label)]
