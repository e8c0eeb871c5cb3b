"""What each type of cell expresses, from one pass over the values that are not zero."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from genesel.kernels.arrays import Floats, Ints, Mask

OWN_VARIANCE = 0.7  # the rest of a type's variance is borrowed from all types
VARIANCE_FLOOR = 0.03
SEEN_IN = 0.25  # the least share of its type's cells that show a marker
MARKER_GAP = 0.8  # in SDs: how far a marker's type stands above the median of the others
MARKER_EVIDENCE = 5.0  # the same in standard errors: more than chance gives among all genes
OWN_GAP = 0.8  # in SDs: how far it stands above the next type


class Profiles(NamedTuple):
    """Types by genes, of log(1 + scaled counts). Types without cells are left out."""

    types: Ints
    sizes: Ints
    means: Floats
    variances: Floats  # moderated, and never 0
    detected: Floats  # the share of cells with a count

    @classmethod
    def of(cls, logs: Any, y: Ints, rows: Mask | None = None) -> Profiles:
        """From cells by genes, as an array or a `csr_array`."""
        y = y if rows is None else np.where(rows, y, -1)
        types, sizes = np.unique(y[y >= 0], return_counts=True)
        means, squares, detected = np.empty((3, len(types), logs.shape[1]))
        for place, code in enumerate(types):
            sums = _column_sums(logs[np.flatnonzero(y == code)])
            means[place], squares[place], detected[place] = np.divide(sums, sizes[place])
        own = (squares - means**2).clip(0) * (sizes / np.maximum(sizes - 1, 1))[:, None]
        variances = OWN_VARIANCE * own + (1 - OWN_VARIANCE) * own.mean(axis=0) + VARIANCE_FLOOR
        return cls(types, sizes, means, variances, detected)

    def columns(self, columns: Ints) -> Profiles:
        return Profiles(self.types, self.sizes, *(part[:, columns] for part in self[2:]))

    def gaps(self, first: Any, second: Any) -> Floats:
        """How far each gene sets one type above another, in SDs, less what chance explains.

        Each type has its own spread: a gene that is silent in one and patchy in the other parts
        them better than a pooled variance would say.
        """
        difference = self.means[first] - self.means[second]
        one, other = self.variances[first], self.variances[second]
        noise = one / self.sizes[first, None] + other / self.sizes[second, None]
        squared = difference**2
        return difference * squared / (squared + noise) * 2 / (np.sqrt(one) + np.sqrt(other))

    def marking(self) -> Floats:
        """Types by genes: how clearly each marker stands above all other types, and else 0.

        Close relatives may have no gene to themselves, and then the best that they have will do.
        """
        genes, order = np.arange(self.means.shape[1]), np.argsort(self.means, axis=0)
        top, second, middle = order[-1], order[len(order) - 2], order[(len(order) - 1) // 2]
        high, spread = self.means[top, genes], np.sqrt(self.variances)
        over_most, over_all = (
            (high - self.means[other, genes]) * 2 / (spread[top, genes] + spread[other, genes])
            for other in (middle, second)
        )
        variance = np.maximum(self.variances[top, genes], self.variances.mean(axis=0))
        evidence = (high - self.means[middle, genes]) * np.sqrt(self.sizes[top] / variance)
        clear = (over_most >= MARKER_GAP) & (evidence >= MARKER_EVIDENCE)
        marking = np.zeros(self.means.shape)
        marking[top, genes] = over_all * (clear & (self.detected[top, genes] >= SEEN_IN))
        best = marking.max(axis=1, keepdims=True)
        return marking * (marking >= np.minimum(OWN_GAP, best / 2))


def _column_sums(cells: Any) -> list[np.ndarray]:
    """Of the values, of their squares, and of the cells that have one."""
    if isinstance(cells, np.ndarray):
        return [cells.sum(axis=0), np.einsum("cg,cg->g", cells, cells), (cells > 0).sum(axis=0)]
    genes, values = cells.indices.astype(np.intp), cells.data
    return [np.bincount(genes, part, cells.shape[1]) for part in (values, values**2, None)]
