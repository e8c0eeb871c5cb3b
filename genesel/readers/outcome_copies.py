"""Columns that only repeat the outcome. As genes they would give away the answer."""

import numpy as np

from genesel.core.matrix import evenly
from genesel.core.outcome import Classes, Survival, Values
from genesel.core.study import Study
from genesel.kernels.arrays import Floats, Ints, Mask
from genesel.readers.names.genes import known_genes


def outcome_copies(study: Study) -> Mask:
    outcome, copies = study.outcome, np.zeros(len(study.genes), bool)
    if outcome is None or not copies.size:
        return copies
    rows = np.flatnonzero(outcome.known)
    if not isinstance(outcome, Classes):
        amounts = outcome.time if isinstance(outcome, Survival) else outcome.values
        copies[_in_line_with(study.values[:], rows, amounts[rows])] = True
    if not isinstance(outcome, Values):
        copies[_class_codes(study, rows, outcome.strata[rows])] = True
    return copies


def _in_line_with(values: Floats, rows: Ints, amounts: Floats) -> Ints:
    """The columns that hold these amounts, in any unit."""
    columns = np.arange(values.shape[1] if len(rows) >= 8 else 0)
    for some in (evenly(len(rows), 12), slice(None)):
        block, target = values[np.ix_(rows[some], columns)], amounts[some]
        block, target = block - block.mean(axis=0), target - target.mean()
        spread = (block**2).sum(axis=0) * (target @ target)
        columns = columns[(target @ block) ** 2 > 0.99999 * spread]
    return columns


def _class_codes(study: Study, rows: Ints, classes: Ints) -> Ints:
    """The columns that number the classes, but for genes that happen to."""
    values, names = study.values[:], study.genes
    _, firsts, classes = np.unique(classes, return_index=True, return_inverse=True)
    if len(firsts) < 2 or len(rows) < 2 * len(firsts):
        return np.zeros(0, np.int64)
    codes = values[rows[firsts]]
    whole = codes == codes.round()
    small = (whole & (np.abs(codes) <= len(firsts))).all(axis=0)
    columns = np.flatnonzero(small & (codes != codes[0]).any(axis=0))
    columns = columns[
        (values[np.ix_(rows, columns)] == codes[np.ix_(classes, columns)]).all(axis=0)
    ]
    usual = whole.all(axis=0).sum() > max(len(columns), 0.05 * len(names))
    if not columns.size or (usual and len(rows) < 30):  # among few counts, chance can do this
        return columns[:0]
    stems = np.strings.rstrip(names, "0123456789.")
    akin = np.array([np.count_nonzero(stems == stems[column]) > 3 for column in columns])
    outermost = (columns == 0) | (columns == len(names) - 1)
    return columns[~known_genes(names[columns]) & (~akin | (outermost & ~usual))]
