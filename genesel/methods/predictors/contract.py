"""What every predictor offers."""

from typing import Protocol

from genesel.kernels.arrays import Floats, Ints


class Fitted(Protocol):
    def scores(self, X: Floats) -> Floats:
        """A row for each sample, which does not depend on the other rows.

        For classes, their probabilities: the first largest is the prediction. For survival, the
        log of the relative hazard; for a value, that value. X holds the genes, and then the
        covariates if the predictor was fitted with any.
        """


class Narrowing(Fitted, Protocol):
    """A predictor that may leave genes unused, as a tree does. Its panel is the others."""

    def used_genes(self) -> Ints: ...

    def narrowed(self, keep: Ints) -> Fitted:
        """The same predictor for a table of the ascending columns `keep`."""
