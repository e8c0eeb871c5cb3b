"""From a name, files or a table in memory to a Study."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from genesel.core.errors import InputError
from genesel.core.scales import LOG_BASES, Scale, judged_scale
from genesel.core.study import Study
from genesel.datasets.catalogue import CATALOGUE, load_bundled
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
    need_labels: bool = True,
    expected_genes: Sequence[str] = (),
) -> Study:
    """Read a study of the catalogue, or a file.

    labels: a column, row or GEO characteristic; or a file, as FILE or FILE:COLUMN.
    groups, split, cohort: a column of the table or of the label file.
    ignore: columns or rows that are neither genes nor samples.
    samples_in, sheet: for a file that leaves them open.
    layer: the matrix of an AnnData or MATLAB file; else the one with raw counts is taken.
    gene_names: a file with a symbol for each identifier, or a GEO platform table.
    green: the green intensities of two-colour arrays, whose red ones are in `source`.
    counts, ct: whether the values are raw counts or qPCR cycles, whatever they look like.
    need_labels: if false, any number of classes will do, and unlabelled samples have the class "".
    expected_genes: genes that the table should have, which show how it lies.
    """
    if samples_in not in (None, "rows", "columns"):
        raise InputError(f"samples_in is 'rows' or 'columns', not '{samples_in}'.")
    groups, cohort = (None if name == "none" else name for name in (groups, cohort))
    known = source if isinstance(source, Study) else _from_catalogue(str(source))
    if known and not (labels or groups or split or cohort or ignore or green or gene_names):
        return _scaled(known, counts, ct)

    from genesel.readers.assembly import assemble, no_such  # the readers are slow to import
    from genesel.readers.gene_names import named

    source = known or (Path(source) if isinstance(source, str | Path) else source)
    if isinstance(source, Path) and not source.exists():
        raise no_such(source, "file or data set", list(CATALOGUE))
    request = Request(
        groups=groups,
        split=split,
        cohort=cohort,
        ignore=[ignore] if isinstance(ignore, str) else list(ignore),
        samples_in=samples_in,
        sheet=sheet,
        layer=layer,
        need_labels=need_labels,
        expected_genes=frozenset(map(str, expected_genes)),
    )
    study = assemble(source, labels, request, green)
    return _scaled(named(study, gene_names, request.expected_genes), counts, ct)


def _from_catalogue(name: str) -> Study | None:
    if name not in CATALOGUE:
        return None
    if CATALOGUE[name].bundled:
        return load_bundled(name)
    from genesel.datasets.leukemia_full import load_leukemia_full

    return load_leukemia_full()


def _scaled(study: Study, counts: bool | None, ct: bool) -> Study:
    """What the caller states overrules what the file states, and that what the values look like."""
    if counts and ct:
        raise InputError("The values are either counts or qPCR cycles, not both.")
    scale: Scale = "ct" if ct else study.scale or judged_scale(study.values)
    if counts and scale != "counts" and scale not in LOG_BASES:
        _check_not_negative(study)
        scale = "counts"
    elif counts is False and scale == "counts":
        scale = "linear"
    elif counts is False and scale in LOG_BASES:
        scale = "log"
    return replace(study, scale=scale)


def _check_not_negative(study: Study) -> None:
    if isinstance(study.values, np.ndarray) and np.any(study.values < 0):
        sample, gene = np.argwhere(study.values < 0)[0]
        place = f"sample '{study.samples[sample]}', gene '{study.genes[gene]}'"
        raise InputError(f"{study.name}: not raw counts, since {place} is negative.")
