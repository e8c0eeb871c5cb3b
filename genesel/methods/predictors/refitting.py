"""The fitness of any classifier: cross-validation that fits it anew for each subset."""

from collections.abc import Callable

import numpy as np

from genesel.core.folds import stratified_folds
from genesel.core.training import Training
from genesel.kernels.arrays import Floats
from genesel.kernels.subsets import Bits, members
from genesel.methods.predictors.contract import Fitted


class Refitting:
    def __init__(self, data: Training, fit: Callable[[Training], Fitted], n_folds: int, seed: int):
        self._data, self._fit = data, fit
        folds = stratified_folds(data.y, data.groups, n_folds, seed)
        self._tested = [folds == fold for fold in range(folds.max() + 1)] if folds.any() else []
        self._known: dict[bytes, int] = {}

    def score(self, subsets: Bits) -> Floats:
        return np.array([self._correct(subset) for subset in subsets], np.float64)

    def _correct(self, subset: Bits) -> int:
        key = subset.tobytes()
        if key not in self._known:
            data = self._data.columns(members(subset))
            self._known[key] = sum(self._hits(data, test) for test in self._tested)
        return self._known[key]

    def _hits(self, data: Training, test: np.ndarray) -> int:
        predicted = self._fit(data.rows(~test)).scores(data.X[test]).argmax(axis=1)
        return int((predicted == data.y[test]).sum())
