"""All that a search knows of a classifier."""

from typing import Protocol

from genesel.kernels.arrays import Floats
from genesel.kernels.subsets import Bits


class Fitness(Protocol):
    def score(self, subsets: Bits) -> Floats:
        """For each row, the training samples that its genes classify correctly when left out.

        A fraction below 1 may be added to break ties. A score depends on the subset alone, never
        on what was scored before. A fitness belongs to one search, so it need not be thread-safe.
        """
