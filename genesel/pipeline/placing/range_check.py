"""The placement of a model from before there were anchor genes."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from genesel.kernels.arrays import Floats, Mask
from genesel.methods.preprocessing.chain import Chain
from genesel.pipeline.placing.contract import Loss, Mode, Placed


@dataclass(frozen=True, eq=False)
class RangeCheck:
    """Samples are taken as they are, and flagged if most of the panel is far out of range."""

    low: Floats  # each panel gene's training range, after the chain
    high: Floats

    def __call__(self, chain: Chain, table: Any, mode: Mode) -> Placed:
        X = chain(table)
        beyond = np.maximum(self.low - X, X - self.high) > self.high - self.low
        flags = np.where(2 * beyond.sum(axis=1) > X.shape[1], "on another scale", "")
        advice = "This model is too old to take a cohort together: run `select` again."
        return Placed(X, flags, (advice,) if mode == "together" else ())

    def loss(self, present: Mask) -> Loss:
        return Loss(0.0, {})
