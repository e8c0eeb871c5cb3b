"""What the forward search needs from each kind of outcome."""

from typing import NamedTuple, Protocol

from genesel.kernels.arrays import Floats, Ints, Mask


class Path(NamedTuple):
    genes: Ints  # in the order taken, forced ones first
    axes: Floats  # genes by all rows: what each adds to those before it, in the walker's own terms
    evaluations: int
    fewest: int = 1  # a panel of unstated size is cut no shorter


class Walker(Protocol):
    """Is made from the training rows. A view marks the rows whose outcomes a path may use."""

    @property
    def shares(self) -> Floats:
        """How much each row's held-out score counts. They sum to 1."""

    @property
    def usual(self) -> int:
        """The size of a panel, unless the inner folds clearly favour another."""

    @property
    def proof(self) -> float:
        """The standard errors by which a path must beat chance, or else be cut to the fewest."""

    @property
    def most_chosen(self) -> int:
        """The genes that a panel of unstated size may have, beyond the forced ones."""

    def walk(self, views: list[Mask], forced: Ints, length: int) -> list[Path]:
        """A path of this length for each view. The first view is all rows."""

    def gains(self, path: Path, view: Mask) -> Floats:
        """Sizes by the rows outside the view: a score of about 1 at best, less that of a guess."""

    def correct(self, path: Path, size: int) -> int | None:
        """The training rows that the first genes get right, where that has a meaning."""
