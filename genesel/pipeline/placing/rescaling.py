"""Whether new rows are on the training scale, and what they would be on it."""

from typing import NamedTuple

import numpy as np

from genesel.kernels.arrays import Floats, Mask
from genesel.methods.preprocessing.levelling import levelled
from genesel.methods.preprocessing.steps import medians
from genesel.pipeline.placing.likeness import Likeness, mean_present, misfit

FEWEST_ROWS = 4  # for a table to speak for its samples


class Rescaled(NamedTuple):
    values: Floats
    moved: Mask
    levelled: Floats  # every row by its own anchors, if it has them


class Ruler(NamedTuple):
    """The anchors in training. They are the first columns of the rows that it measures."""

    anchors: Likeness
    levels: Floats  # classes by anchors

    def each_levelled(self, raw: Floats) -> Floats:
        """Classes can differ in their whole distribution, so a row takes its nearest one's."""
        anchors, out = raw[:, : self.levels.shape[1]], np.empty(raw.shape)
        nearest = self.anchors.nearest(levelled(anchors, anchors, self.levels.mean(axis=0)))
        for number in np.unique(nearest):
            own = nearest == number
            out[own] = levelled(raw[own], anchors[own], self.levels[number])
        return out

    def gains(self, X: Floats, flat: Floats) -> Floats:
        """The log of how much better each row fits when it is levelled."""
        before, after = (misfit(self._residuals(rows)) + 1e-9 for rows in (X, flat))
        return np.where(np.isnan(after), 0, np.nan_to_num(np.log(before / after), nan=np.inf))

    def rescaled(
        self, raw: Floats, as_is: Floats, limit: float, table_limit: float | None
    ) -> Rescaled:
        """The least change that makes the rows fit: none, one curve for all, or one for each."""
        flat = self.each_levelled(raw)
        can = ~np.isnan(mean_present(flat[:, : self.levels.shape[1]]))
        flat = np.where(can[:, None], flat, as_is)
        gains, moved = self.gains(as_is, flat), np.zeros(len(raw), bool)
        if table_limit is not None and can.sum() >= FEWEST_ROWS:
            if np.median(gains) > table_limit:
                as_is, moved = self._all_levelled(raw, flat), can
                gains = self.gains(as_is, flat)
            if np.median(gains) > table_limit:
                return Rescaled(flat, can, flat)
        apart = (gains > limit) | ~can
        return Rescaled(np.where(apart[:, None], flat, as_is), moved | apart & can, flat)

    def _residuals(self, X: Floats) -> Floats:
        return self.anchors.residuals(X[:, : self.levels.shape[1]])

    def _all_levelled(self, raw: Floats, flat: Floats) -> Floats:
        """It keeps the differences of scale between samples, which the training rows had too."""
        n = self.levels.shape[1]
        nearest = self.anchors.nearest(flat[:, :n])
        commonest = np.bincount(nearest).argmax()
        anchors = raw[nearest == commonest, :n]
        present = ~np.isnan(anchors).all(axis=0)
        anchors = np.where(np.isnan(anchors), medians(anchors), anchors)[:, present]
        typical = np.median(np.sort(anchors, axis=1), axis=0)
        values = levelled(raw.reshape(1, -1), typical[None], self.levels[commonest, present])
        return values.reshape(raw.shape)
