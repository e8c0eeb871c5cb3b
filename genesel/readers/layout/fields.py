"""Which fields of a table describe the samples, and which of those names them."""

import numpy as np

from genesel.kernels.arrays import Floats, Ints, Mask
from genesel.readers.grids.cells import NUMBER
from genesel.readers.layout.annotation import Annotation
from genesel.readers.layout.odd_names import among
from genesel.readers.layout.strangers import unlike_genes
from genesel.readers.layout.view import View, counts_up, whole_and_distinct
from genesel.readers.names import vocabulary
from genesel.readers.names.genes import match_genes
from genesel.readers.table import Request, SampleData


def sample_data_fields(
    view: View, records: Ints, about: Annotation, wordy: Mask, request: Request
) -> Mask:
    names = about.names
    declared = among(names, request.columns.union(request.ignore))
    declared[list(request.sample_data_fields)] = True
    declared[0] |= not view.in_rows
    if request.declared_genes:
        return declared
    expected = among(names, request.expected_genes) & ~declared
    is_data = declared.copy()
    is_data[1] |= not view.in_rows and vocabulary.is_gene_id(names[1])  # a second header
    is_data[0] |= vocabulary.heads_names(names[0]) or _are_ids(view.numbers[records, :50], request)
    for field in np.flatnonzero(wordy & ~is_data).tolist():
        is_data[field] = not field or _is_text(view, records, field)
    for field in np.flatnonzero(among(names, {""})).tolist():  # around a stray cell
        is_data[field] |= not np.isfinite(view.numbers[records, field]).any()
    is_data |= unlike_genes(names, view.numbers, records, is_data & ~expected, view.in_rows)
    is_data &= ~expected & (declared | ~about.controls)
    if request.expected_genes:  # text in a column that the model does not use cannot matter
        spoilt = np.flatnonzero(
            np.isinf(view.numbers)[records].any(axis=0) & ~(is_data | expected | about.controls)
        )
        if spoilt.size:
            is_data[spoilt] = ~np.isin(spoilt, match_genes(sorted(request.expected_genes), names))
    return is_data


def _is_text(view: View, records: Ints, field: int) -> bool:
    """Numbers beside one word, such as ND, may be a gene that is off in most samples."""
    numbers = view.numbers[records, field]
    texts, values = records[np.isinf(numbers)], numbers[np.isfinite(numbers)]
    if not texts.size or not view.holds_words(texts[0], field):
        return not texts.size
    if not values.size or (len(values) > 1 and len(np.unique(values)) == 1):
        return True
    cells = view.fields([field])[0]
    return len({cells[record] for record in texts.tolist()}) > 1


def _are_ids(numbers: Floats, request: Request) -> bool:
    """Whether the numbers in the first field name the samples, and are no gene's values."""
    first, others = numbers[:, 0], numbers[:, 1:]
    if not whole_and_distinct(first):
        return False
    listed = all(f"{number:.0f}" in request.listed_samples for number in first)
    return listed or counts_up(first) or bool(np.any(others[np.isfinite(others)] % 1))


def naming_key(data: SampleData, first: str | None, in_rows: bool, request: Request) -> str | None:
    """The sample data that names the samples. Repeats in it are refused later."""

    def distinct(key: str) -> bool:
        return len(set(filter(None, data[key]))) == sum(map(bool, data[key])) > 0

    def wordy(key: str) -> bool:
        return not all(map(NUMBER.fullmatch, filter(None, data[key])))

    def whole(key: str) -> bool:
        return wordy(key) or all(map(str.isdigit, filter(None, data[key])))

    shared = request.columns.union(request.ignore)
    keys = [key for key in data if key != request.labels and (key not in shared or distinct(key))]
    unique = [key for key in keys if distinct(key) and whole(key)]
    leading = [key for key in keys[:2] if first and not vocabulary.sample_data_among([key])]
    leading = [key for key in leading if key in unique and (key == first or wordy(key))]
    header = [] if in_rows else [k for k in keys if k == first and not vocabulary.is_label(k)]
    candidates = [
        *filter(distinct, header),
        *filter(vocabulary.is_sample_id, unique),
        *filter(wordy, leading),
        *filter(wordy, filter(vocabulary.is_other_id, unique)),
        *(key for key in keys if vocabulary.is_sample_id(key) and key.lower().startswith("s")),
        *filter(vocabulary.is_other_id, unique),
        *filter(vocabulary.is_gene_id, unique),  # under a header of classes
        *filter(wordy, filter(vocabulary.heads_row_names, unique)),
        *leading,
        *header,
    ]
    return candidates[0] if candidates else None
