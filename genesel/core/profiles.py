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
        """Types by genes: the gap of each gene that is clearly highest in the type, or else 0."""
        genes, top = np.arange(self.means.shape[1]), self.means.argmax(axis=0)
        usual = np.quantile(self.means, 0.5, axis=0, method="lower")
        rise, variance = self.means[top, genes] - usual, self.variances[top, genes]
        pooled = self.variances.mean(axis=0)
        gap = rise * 2 / (np.sqrt(variance) + np.sqrt(np.median(self.variances, axis=0)))
        evidence = rise * np.sqrt(self.sizes[top] / np.maximum(variance, pooled))
        clear = (gap >= MARKER_GAP) & (evidence >= MARKER_EVIDENCE)
        marking = np.zeros(self.means.shape)
        marking[top, genes] = gap * (clear & (self.detected[top, genes] >= SEEN_IN))
        return marking


def _column_sums(cells: Any) -> list[Floats]:
    """Of the values, of their squares, and of the cells that have one."""
    if isinstance(cells, np.ndarray):
        return [cells.sum(axis=0), np.einsum("cg,cg->g", cells, cells), (cells > 0).sum(axis=0)]
    genes, values = cells.indices.astype(np.intp), cells.data
    return [np.bincount(genes, part, cells.shape[1]) for part in (values, values**2, None)]
