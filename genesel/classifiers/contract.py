"""What every classifier offers."""

from typing import Protocol

from genesel.training import Floats


class Fitted(Protocol):
    def probabilities(self, X: Floats) -> Floats:
        """Samples by classes. Rows sum to 1, and the first largest entry is the prediction.

        A row's result does not depend on the other rows.
        """
