"""From a name or a file to a Dataset."""

from collections.abc import Sequence
from pathlib import Path

from genesel.core.errors import InputError
from genesel.datasets.catalogue import CATALOGUE, load_bundled
from genesel.readers.dataset import Dataset
from genesel.readers.table import Orientation, Request


def load_dataset(
    source: str | Path,
    labels: str | Path | None = None,
    groups: str | None = None,
    split: str | None = None,
    ignore: Sequence[str] = (),
    *,
    samples_in: Orientation | None = None,
    sheet: str | None = None,
    green: str | Path | None = None,
    counts: bool | None = None,
    need_labels: bool = True,
    expected_genes: Sequence[str] = (),
) -> Dataset:
    """Read a data set of the catalogue, or a file.

    labels: a column, row or GEO characteristic; or a file, as FILE or FILE:COLUMN.
    groups, split: a column of the table or of the label file.
    ignore: columns or rows that are neither genes nor samples.
    samples_in, sheet: for a file that leaves them open.
    green: the green intensities of two-colour arrays, whose red ones are in `source`.
    counts: whether the values are raw counts, to overrule what they look like.
    need_labels: if false, any number of classes will do, and unlabelled samples have the class "".
    expected_genes: genes that the table should have, which show how it lies.
    """
    if samples_in not in (None, "rows", "columns"):
        raise InputError(f"samples_in is 'rows' or 'columns', not '{samples_in}'.")
    known = _from_catalogue(str(source))
    if known and counts:
        raise InputError(f"{source} does not hold raw counts.")
    if known and not (labels or groups or split or ignore or green):
        return known

    from genesel.readers.assembly import assemble  # the readers are slow to import

    request = Request(
        groups=groups,
        split=split,
        ignore=[ignore] if isinstance(ignore, str) else list(ignore),
        samples_in=samples_in,
        sheet=sheet,
        need_labels=need_labels,
        expected_genes=frozenset(map(str, expected_genes)),
    )
    return assemble(known or Path(source), labels, request, green, counts)


def _from_catalogue(name: str) -> Dataset | None:
    if name not in CATALOGUE:
        return None
    if CATALOGUE[name].bundled:
        return load_bundled(name)
    from genesel.datasets.leukemia_full import load_leukemia_full

    return load_leukemia_full()
