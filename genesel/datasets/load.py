"""From a name, files or a table in memory to a Study."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from genesel.core.errors import InputError
from genesel.core.study import Study
from genesel.datasets.bundled import load_bundled
from genesel.datasets.catalogue import CATALOGUE
from genesel.readers.files import no_such
from genesel.readers.stated_scale import with_scale
from genesel.readers.table import Orientation, Request


def load_dataset(
    source: Any,
    labels: Any = None,
    groups: Any = None,
    split: Any = None,
    ignore: Sequence[str] = (),
    *,
    survival: Any = None,
    outcome: Any = None,
    cohort: Any = None,
    covariate: Any = (),
    samples_in: Orientation | None = None,
    sheet: str | None = None,
    green: str | Path | None = None,
    counts: bool | None = None,
    ct: bool = False,
    layer: str | None = None,
    gene_names: str | Path | None = None,
    target: Any = None,
    need_labels: bool = True,
    find_classes: bool = True,
    expected_genes: Sequence[str] = (),
) -> Study:
    """Read a study: a name of the catalogue, a file, a DataFrame, AnnData, or a list of cohorts.

    labels, outcome: a column, row or GEO characteristic; or a file, as FILE or FILE:COLUMN.
    survival: TIME,EVENT or FILE:TIME,EVENT. EVENT=VALUE says which value is the event.
    groups, split, cohort, covariate: a column of the table or of the outcome's file.
        In place of any column's name, a Series, a dict or an array will do.
    ignore: columns or rows that are neither genes nor samples.
    samples_in, sheet: for a file that leaves them open.
    layer: the matrix of an AnnData or MATLAB file; else the one with raw counts is taken.
    gene_names: a file with a symbol for each identifier, or a GEO platform table.
    target: a table from the platform that is to be used; genes that it lacks are left out.
    green: the green intensities of two-colour arrays, whose red ones are in `source`.
    counts, ct: whether the values are raw counts or qPCR cycles, whatever they look like.
    need_labels: if false, any number of classes will do, and unlabelled samples have the class "".
    find_classes: if false, a column is not taken for the classes by its name alone.
    expected_genes: genes that the table should have, which show how it lies.
    """
    if samples_in not in (None, "rows", "columns"):
        raise InputError(f"samples_in is 'rows' or 'columns', not '{samples_in}'.")
    outcomes = {"labels": labels, "survival": survival, "outcome": outcome}
    design = {"groups": groups, "cohort": cohort, "split": split, "covariate": covariate}
    sources = [_found(each) for each in (source if isinstance(source, list | tuple) else [source])]
    if not sources:
        raise InputError("No data was given.")
    request = Request(
        ignore=[ignore] if isinstance(ignore, str) else list(map(str, ignore)),
        samples_in=samples_in,
        sheet=sheet,
        counts=counts,
        ct=ct,
        layer=layer,
        need_labels=need_labels,
        find_classes=find_classes,
        expected_genes=frozenset(map(str, expected_genes)),
    )
    options = (*outcomes.values(), *design.values(), green, gene_names, ignore)
    if len(sources) == 1 and _is_complete(sources[0]) and all(map(_is_unset, options)):
        study = with_scale(sources[0], counts, ct)
    else:
        from genesel.readers.assembly import assemble  # the readers are slow to import
        from genesel.readers.labels.roles import find_roles

        roles = find_roles(sources[0], outcomes, design)
        study = assemble(sources, roles, request, green, gene_names)
    if target is None:
        return study
    from genesel.datasets.target import limited_to

    genes = study.genes.tolist()
    return limited_to(study, load_dataset(target, need_labels=False, expected_genes=genes))


def _is_complete(source: Any) -> bool:
    return isinstance(source, Study) and source.outcome is not None and all(source.outcome.known)


def _is_unset(option: Any) -> bool:
    return option is None or (isinstance(option, list | tuple) and not option)


def _found(source: Any) -> Any:
    """A name becomes its study or its path. A table in memory stays as it is."""
    if not isinstance(source, str | PathLike):
        return source
    if study := _from_catalogue(str(source)):
        return study
    if not Path(source).exists():
        raise no_such(Path(source), "file or data set", list(CATALOGUE))
    return Path(source)


def _from_catalogue(name: str) -> Study | None:
    if name not in CATALOGUE:
        return None
    if CATALOGUE[name].bundled:
        return load_bundled(name)
    from genesel.datasets.leukemia_full import load_leukemia_full

    return load_leukemia_full()
