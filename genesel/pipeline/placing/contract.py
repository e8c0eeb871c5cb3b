"""What a model asks of its placement."""

from typing import Any, Literal, NamedTuple, Protocol

from genesel.kernels.arrays import Floats, Mask, Names
from genesel.methods.preprocessing.chain import Chain

Mode = Literal["auto", "alone", "together"]
LEAST_KEPT = 0.5  # of the panel's lead over chance, for an answer


class Placed(NamedTuple):
    values: Floats  # of the panel, as the predictor takes them
    flags: Names
    notes: tuple[str, ...]


class Loss(NamedTuple):
    """What it costs that a table lacks some of the panel."""

    kept: float  # of the lead over chance, for the class that suffers most
    stand_ins: dict[int, int]  # columns: for an absent gene, the best one that is present


class Placer(Protocol):
    def __call__(self, chain: Chain, table: Any, mode: Mode) -> Placed:
        """Alone, no row's result depends on another row."""

    def loss(self, present: Mask) -> Loss:
        """For a table that has only these columns."""
