"""Single cells: the genes that are worth a search, and the values that an assay can give."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from genesel.core.cells import at_one_depth, logs_of
from genesel.core.errors import InputError
from genesel.core.matrix import dense
from genesel.core.profiles import Profiles
from genesel.core.scales import holds_counts
from genesel.kernels.arrays import Floats, Ints, Mask
from genesel.methods.preprocessing.chain import Candidates
from genesel.methods.preprocessing.steps import Step, refuse
from genesel.methods.searches.forward.cells.rivals import shortlist
from genesel.settings.cell import Method

SHORTLIST = 800  # genes at least; or so many for each type, or for each gene of the panel:
FOR_A_TYPE, FOR_A_GENE = 5, 2.5


@dataclass(frozen=True, eq=False)
class PanelShare(Step):
    """log(1 + percent of the panel's counts). A spatial assay does not know the cell's total."""

    joint: ClassVar[bool] = True

    logged: bool  # the training values were log(1 + normalised counts)

    def __call__(self, X: Floats, table: Any = None) -> Floats:
        refuse(X < 0, X, "is not a count, which a model of cells needs.")
        if self.logged:  # an assay's own counts are whole numbers
            X = np.expm1(X, out=X.copy(), where=(X % 1 > 0).any(axis=1, keepdims=True))
        # The 1 keeps the counts of a lone gene apart.
        return np.log1p(X * (100 / (1 + np.nansum(X, axis=1, keepdims=True))))

    def describe(self) -> str:
        return "taken as log(1 + percent of the cell's counts in the panel's genes)"


def shortlisted(table: Any, y: Ints, candidates: Candidates, method: Method) -> tuple[Ints, Floats]:
    """The columns for a search, ascending, and their logs at one depth."""
    scaled = at_one_depth(table, logged=not holds_counts(candidates.scale))
    logs, columns = logs_of(scaled), candidates.columns
    if not method.genes:
        profiles, columns = Profiles.of(logs, y), columns[within_limits(scaled, y, method)[columns]]
        wanted = max(
            SHORTLIST, FOR_A_TYPE * len(profiles.types), FOR_A_GENE * (method.n_genes or 0)
        )
        best = shortlist(profiles.columns(columns), int(wanted))
        columns = np.union1d(columns[best], candidates.forced)
        if len(columns) < min(method.n_genes or 1, len(candidates.columns)):
            raise InputError(f"only {len(columns):,} genes are within the limits on expression.")
    return columns, dense(logs, columns)


def within_limits(scaled: Any, y: Ints, method: Method) -> Mask:
    """For each gene, by its mean in the type where that is highest."""
    if method.min_expression is None and method.max_expression is None:
        return np.full(scaled.shape[1], True)
    highest = Profiles.of(scaled, y).means.max(axis=0)
    return (highest >= (method.min_expression or 0)) & (
        highest <= (method.max_expression or np.inf)
    )
