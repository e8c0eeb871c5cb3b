"""How far a sample is from the training samples, on a scale that their own spread sets."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from genesel.kernels.arrays import Floats, Mask

FEWEST_TOGETHER = 8  # rows, for a table to count as more than its samples
LONE_LIMIT = 1.3
DOUBTFUL = 0.8  # enough, in a table that is evidently of another tissue
_LIMITS = (1.1, 1.7)  # in a table of many strangers, and in one of hardly any
_MANY = 0.35  # the share of strangers at which the first holds


@dataclass(frozen=True, eq=False)
class Tail:
    """Of a measure in held-out training samples. Grades are 0 at the middle and 1 at the edge.

    So limits lie close where the samples are alike, and far where some were outliers already.
    """

    middle: float
    edge: float  # few pass it

    @classmethod
    def of(cls, measures: Floats, leeway: float = 1.0) -> Tail:
        middle, edge = np.quantile(measures + 1e-9, [0.5, 0.98])
        # The tail of a few samples says little of the tail of all.
        reach = (1.05 * leeway * edge / middle) ** (1 + 6 / len(measures))
        return cls(float(middle), float(middle * reach))

    def grades(self, measures: Floats) -> Floats:
        return np.log((measures + 1e-9) / self.middle) / np.log(self.edge / self.middle)


def strangers(grades: Floats, as_table: bool) -> Mask:
    """As with a false discovery rate, the more rows stand out, the less each one needs to."""
    if not as_table or len(grades) < FEWEST_TOGETHER:
        return grades > LONE_LIMIT
    shares = np.maximum(np.arange(len(grades)) - 1, 1e-9) / len(grades)
    limits = np.clip(_LIMITS[0] + 0.3 * np.log(_MANY / shares), *_LIMITS)
    passed = -np.sort(-grades) > limits
    return grades > limits[passed].min(initial=_LIMITS[1])
