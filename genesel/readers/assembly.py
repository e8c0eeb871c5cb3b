"""The way from a table and its labels to a Study."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from genesel.core.errors import InputError
from genesel.core.outcome import Classes, Survival
from genesel.core.study import Study
from genesel.readers.cleaning import usable_part, with_unique_names, without_controls
from genesel.readers.files import no_such, printable, stem, suffix
from genesel.readers.formats.choice import read_table
from genesel.readers.grids.cells import spell
from genesel.readers.labels.attaching import gathered, with_roles
from genesel.readers.labels.joining import listed_names
from genesel.readers.labels.outcomes import check_outcome
from genesel.readers.labels.roles import Roles
from genesel.readers.labels.sheets import read_label_file
from genesel.readers.layout.found import tabulate
from genesel.readers.matrices.objects import is_sparse_or_anndata, memory_table
from genesel.readers.names.symbols import named
from genesel.readers.several import stacked
from genesel.readers.stated_scale import with_scale
from genesel.readers.table import Request, Table
from genesel.readers.two_colour import log_ratios


def assemble(
    sources: list[Any],
    roles: Roles,
    request: Request,
    green: str | Path | None,
    gene_names: str | Path | None,
) -> Study:
    """Each source is a path, a Study or a table in memory."""
    parts = [_part(source, roles, request, green) for source in sources]
    parts = [(named(part, gene_names, request.expected_genes), own) for part, own in parts]
    study, columns = parts[0]
    if len(parts) > 1:
        paths = [
            source if isinstance(source, Path) else Path(part.name)
            for source, (part, _) in zip(sources, parts, strict=True)
        ]
        parts = [(with_scale(part, request.counts, request.ct), own) for part, own in parts]
        study, columns = stacked(parts, paths, roles)
    study = usable_part(with_roles(study, roles, columns, request.need_labels), request)
    if request.need_labels:
        check_outcome(study, columns[-1] if columns else "outcome")
    return with_scale(study, request.counts, request.ct)


def _part(
    source: Any, roles: Roles, request: Request, green: str | Path | None
) -> tuple[Study, list[str]]:
    """One table with all its sample data, and the names of the outcome's columns among those."""
    has_cls = isinstance(source, Path) and suffix(source) in (".gct", ".res")
    if has_cls and not (roles.file or roles.outcome):
        beside = source.with_name(f"{stem(source)}.cls")
        roles = replace(roles, file=read_label_file(beside) if beside.is_file() else None)
    request = _informed(request, roles)
    table = _table_of(source, request)
    if green is not None:
        alike = replace(request, labels=None, expected_genes=frozenset(table.data.genes.tolist()))
        table = replace(table, data=log_ratios(table.data, _table_of(Path(green), alike).data))
    if isinstance(source, Study):
        table = _with_own_columns(table, {*roles.outcome, *roles.design})
    return gathered(table, roles, request)


def _informed(request: Request, roles: Roles) -> Request:
    """With what the roles say of the table's layout."""
    file, vectors = roles.file, roles.vectors
    in_table = [name for name in roles.outcome if not file and name not in vectors]
    listed = [name for vector in vectors.values() for name in vector.samples or ()]
    unnamed = [vector.texts for vector in vectors.values() if vector.samples is None]
    unnamed += file.columns if file and len(file.columns) == 1 else []
    return replace(
        request,
        labels=in_table[0] if in_table else None,
        columns=frozenset([*in_table, *roles.design, *vectors]),
        listed_samples=frozenset(listed).union(listed_names(file) if file else ()),
        label_count=len(unnamed[0]) if unnamed else None,
    )


def _table_of(source: Any, request: Request) -> Table:
    if isinstance(source, Study):
        return Table(source)
    if isinstance(source, Path):
        if not source.exists():
            raise no_such(source, "file")
        table = read_table(source, request)
    elif is_sparse_or_anndata(source):
        table = memory_table(source, request)
    elif hasattr(source, "columns") or getattr(source, "ndim", 0) == 2:
        from genesel.readers.grids.frames import FrameGrid  # pandas is slow to import

        table = tabulate(FrameGrid(source), request)
    else:
        raise InputError(f"Give the data as a path, a table or AnnData, not {type(source)}.")
    study = with_unique_names(replace(table.data, name=printable(table.data.name)))
    return replace(table, data=without_controls(study, request) if table.has_controls else study)


def _with_own_columns(table: Table, wanted: set[str]) -> Table:
    """What a study already knows can be named as if it stood in columns."""
    study, outcome = table.data, table.data.outcome
    known: dict[str, Any] = {"split": study.split, "cohort": study.cohorts, "groups": study.groups}
    if isinstance(outcome, Classes):
        known["class"] = outcome.labels
    elif isinstance(outcome, Survival):
        known |= {"time": outcome.time, "event": np.where(outcome.event, 1, 0)}
    elif outcome is not None:
        known["value"] = outcome.values
    columns = {
        name: list(map(spell, cells.tolist()))
        for name, cells in (known | study.covariates | study.sample_table).items()
        if name in wanted and cells is not None
    }
    return replace(table, sample_data=columns)
