"""Paths for types of cells, from logs of counts that are scaled to one depth."""

import numpy as np

from genesel.core.balance import class_weights
from genesel.core.numbering import by_first_row, renumbered
from genesel.core.profiles import Profiles
from genesel.core.training import Training
from genesel.kernels.arrays import Floats, Ints, Mask
from genesel.methods.searches.forward.cells.parting import parting_path
from genesel.methods.searches.forward.held_out import correct_when_left_out, credit_by_size
from genesel.methods.searches.forward.sizing import PROOF
from genesel.methods.searches.forward.walker import Path

USUAL_A_TYPE = 2
CHOSEN_A_TYPE = 4  # genes that a panel of unstated size may have, within these bounds:
FEWEST_ALLOWED, MOST_ALLOWED = 30, 1000
MARKING_ROOM = 1.5  # genes a type, by which each type has its marker
RIDGE = 0.05


class CellWalker:
    proof = PROOF

    def __init__(self, data: Training):
        self.logs, self.y = data.X, renumbered(data.y)
        self.n_types, self.groups = int(self.y.max()) + 1, by_first_row(data.groups)
        self.shares = class_weights(self.y) / self.n_types
        self.usual = USUAL_A_TYPE * self.n_types
        self.most_chosen = min(max(CHOSEN_A_TYPE * self.n_types, FEWEST_ALLOWED), MOST_ALLOWED)

    def walk(self, views: list[Mask], forced: Ints, length: int) -> list[Path]:
        return [self._path(view, forced, length) for view in views]

    def gains(self, path: Path, view: Mask) -> Floats:
        return credit_by_size(path.axes, self.y, self.shares * view) - 1 / self.n_types

    def correct(self, path: Path, size: int) -> int | None:
        return correct_when_left_out(path.axes[:size], self.y, self.groups)

    def _path(self, view: Mask, forced: Ints, length: int) -> Path:
        profiles = Profiles.of(self.logs, self.y, view)
        marked_by = min(length, len(forced) + int(MARKING_ROOM * self.n_types))
        y = np.where(view, self.y, -1)
        genes, fewest = parting_path(self.logs, y, profiles, forced, length, marked_by)
        n_genes = self.logs.shape[1]
        evaluations = sum(n_genes - step for step in range(len(forced), length))
        return Path(genes, self._axes(genes, view, profiles), evaluations, fewest)

    def _axes(self, genes: Ints, view: Mask, profiles: Profiles) -> Floats:
        """What each gene adds to those before it, in SDs within the types."""
        logs, y = self.logs.take(genes, axis=1), np.searchsorted(profiles.types, self.y[view])
        residuals = logs[view] - profiles.means[:, genes][y]
        residuals *= np.sqrt(class_weights(y) / len(profiles.types))[:, None]
        covariance = residuals.T @ residuals + RIDGE * np.eye(len(genes))
        return np.linalg.inv(np.linalg.cholesky(covariance)) @ logs.T
