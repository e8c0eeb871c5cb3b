"""What every predictor offers."""

from typing import NamedTuple, Protocol, runtime_checkable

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


class Bends(NamedTuple):
    """The values of a gene between which its part of a sum is straight. Beyond them it is flat."""

    values: Floats
    log_offset: float | None = None  # if it is straight in log2(value + this) instead


@runtime_checkable
class Additive(Fitted, Protocol):
    """A predictor that sums a part for each gene and covariate, so it can be printed as a table."""

    def bends(self) -> list[Bends]: ...

    def sums(self, scores: Floats) -> Floats:
        """The sums that give these scores."""

    def reading(self) -> str:
        """A sentence on how the result follows from a sample's total."""
