"""From a matrix, and columns on its samples and its genes, to a Table."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from genesel.core.errors import InputError
from genesel.core.study import Study, by_position, made_unique
from genesel.core.wording import amount, listing
from genesel.kernels.arrays import Ints, Names
from genesel.readers.grids.cells import spell
from genesel.readers.matrices.stored import Stored
from genesel.readers.subsets import with_genes
from genesel.readers.table import Request, Table

_ATLAS = 50_000  # cells, past which a column that nobody has named must be worth its memory
_SYMBOLS = ("feature_name", "gene_symbols", "gene_symbol", "symbol", "gene_name", "gene_names")
_BARCODE = re.compile("[ACGT]{8}")
_EXPRESSION = "Gene Expression"


@dataclass(frozen=True)
class Column:
    """Any typed column, as its distinct values and a place among them for each row."""

    levels: np.ndarray
    codes: Ints  # -1 if missing

    @classmethod
    def of(cls, values: Any) -> "Column":
        values = np.asarray(values)
        if values.dtype.kind in "fiub":
            return cls(*np.unique(values, return_inverse=True))
        places: dict[Any, int] = {}
        codes = [places.setdefault(value, len(places)) for value in values.tolist()]
        return cls(np.fromiter(places, object, len(places)), np.array(codes, np.int64))

    @property
    def sorts_cells(self) -> bool:
        """Whether it could name types, donors or batches, being no constant and no measurement."""
        return 1 < len(self.levels) <= (500 if self.levels.dtype.kind in "fiu" else 20_000)

    def texts(self) -> list[str]:
        return np.array([*spelt(self.levels), ""], object)[self.codes].tolist()


def spelt(values: Any) -> list[str]:
    """Numbers as a spreadsheet shows them, and NaN as empty."""
    values = np.asarray(values)
    if values.dtype == np.float32:  # as typed, and not with a double's digits
        values = values.astype(str).astype(float)
    cells = values.tolist()
    if set(map(type, cells)) == {bytes}:  # as HDF5 gives text
        return list(map(bytes.decode, cells))
    return [spell(cell) if cell == cell else "" for cell in cells]


def table_of(
    stored: Stored,
    request: Request,
    genes: Any = None,
    samples: Any = None,
    gene_columns: Mapping[str, Column] = {},
    sample_columns: Mapping[str, Column] = {},
) -> Table:
    source, (n_samples, n_genes) = stored.source, stored.shape
    study = Study(
        source.name,
        stored.matrix(),
        _names(stored, "gene", genes, n_genes),
        _names(stored, "sample", samples, n_samples),
    )
    if not request.listed_samples:  # else a label could reach the wrong one
        study = _with_numbered_barcodes(study)
    if isinstance(study.values, np.ndarray) and np.isinf(study.values).any():
        sample, gene = np.argwhere(np.isinf(study.values))[0]
        place = f"sample '{study.samples[sample]}', gene '{study.genes[gene]}'"
        raise InputError(f"{source}: {place} is infinite.")
    for name, column in sample_columns.items():
        if len(column.codes) != n_samples:
            count = amount(n_samples, "sample")
            raise InputError(f"{source}: '{name}' has {len(column.codes):,} entries for {count}.")
    sample_data = {
        name: column.texts()
        for name, column in sample_columns.items()
        if n_samples <= _ATLAS or column.sorts_cells or name in {*request.columns, *request.ignore}
    }
    described = _described(study, {key.lower(): column for key, column in gene_columns.items()})
    return Table(described, sample_data, has_sample_names=samples is not None)


def _names(stored: Stored, kind: str, names: Any, count: int) -> Names:
    if names is None:
        return by_position(kind, count)
    if len(names) != count:
        raise InputError(f"{stored.source}: {len(names):,} names for {amount(count, kind)}.")
    return np.array(spelt(names), dtype=str)


def _with_numbered_barcodes(study: Study) -> Study:
    """Cells of different runs share barcodes. Other samples with one name are refused later."""
    if not (len(study.samples) and _BARCODE.search(study.samples[0])):
        return study
    names = study.samples.tolist()
    if (unique := made_unique(names)) == names:
        return study
    return replace(study, samples=np.array(unique)).noted("Repeated barcodes were numbered (#2).")


def _described(study: Study, columns: Mapping[str, Column]) -> Study:
    """With symbols and descriptions, and without the features that are no genes."""
    known = {}
    for key, names in [("symbol", _SYMBOLS), ("description", ("description", "descriptions"))]:
        if name := next(filter(columns.__contains__, names), None):
            known[key] = np.array(columns[name].texts(), dtype=str)
    declared = columns.get("feature_types", columns.get("feature_type"))
    kinds = np.array(declared.texts() if declared else [])
    is_gene = kinds == _EXPRESSION
    study = replace(study, gene_table=known)
    if is_gene.all() or not is_gene.any():
        return study
    others = kinds[~is_gene].tolist()
    note = f"Left out {amount(len(others), 'feature')} of another kind: {listing(others)}."
    return with_genes(study, is_gene).noted(note)
