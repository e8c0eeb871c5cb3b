"""What a table's annotation says of its genes: their names, symbols, and which are controls."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from genesel.core.errors import InputError
from genesel.core.wording import listing
from genesel.kernels.arrays import Mask
from genesel.readers.layout.orientation import expected_in
from genesel.readers.layout.view import View, counts_up
from genesel.readers.names import vocabulary
from genesel.readers.names.controls import marked_controls, may_mark_controls, named_controls
from genesel.readers.table import Request

_MOST_CANDIDATES = 8
# An array of text gives every item the room of the longest.
_LONGEST_DESCRIPTION, _LONGEST_NAME = 300, 3000


@dataclass(frozen=True)
class Annotation:
    names: list[str]  # of all fields
    table: dict[str, list[str]]  # `description` and `symbol`, if there are any
    controls: Mask
    unused: list[str]


def gene_annotation(view: View, records: list[int], request: Request) -> Annotation:
    heads, n_fields = view.record_names, view.numbers.shape[1]
    if not records:
        return Annotation([""] * n_fields, {}, np.zeros(n_fields, bool), [])
    chosen = 0 if view.in_rows else _identifier(view, records, request)
    others = [record for record in records if record != chosen]
    names, first = view.records([chosen, 0])
    if chosen:  # a row of sample data may be named in the first column alone
        names = [
            f if not n or f in request.columns else n for n, f in zip(names, first, strict=True)
        ]
    if len(longest := max(names, key=len)) > _LONGEST_NAME:
        raise InputError(
            f"{view.grid.path}: the name {listing([longest])} runs on. Is a quote left open?"
        )
    kinds = {"description": vocabulary.is_description, "symbol": vocabulary.is_symbol}
    found = {key: next((r for r in others if fits(heads[r])), None) for key, fits in kinds.items()}
    table = {
        key: [text[:_LONGEST_DESCRIPTION] for text in view.records([record])[0]]
        for key, record in found.items()
        if record is not None
    }
    controls = named_controls(names)
    marking = [record for record in others if may_mark_controls(heads[record])]
    for record, texts in zip(marking, view.records(marking), strict=True):
        controls |= marked_controls(heads[record], texts)
    if controls.any():
        controls &= ~np.isin(names, list(request.expected_genes))
    return Annotation(names, table, controls, [heads[r] for r in others if r not in found.values()])


def _identifier(view: View, records: list[int], request: Request) -> int:
    """The record with the model's genes, or else the one that tells the genes apart."""
    heads = view.record_names

    def named(record: int) -> bool:
        return vocabulary.is_gene_id(heads[record]) or vocabulary.is_other_id(heads[record])

    def wordy(record: int) -> bool:
        return 2 * np.count_nonzero(np.isinf(view.numbers[record])) > view.numbers.shape[1]

    def counter(record: int) -> bool:
        return counts_up(view.numbers[record, 1:]) and view.numbers[record, 1] <= 1

    able = [r for r in records[:_MOST_CANDIDATES] if not r or named(r) or wordy(r)]
    able = [r for r in able if heads[r].lower() != "call"] or records[:1]
    if len(able) == 1:
        return able[0]
    texts = dict(zip(able, view.records(able), strict=True))
    hits = dict(zip(able, expected_in(list(texts.values()), request.expected_genes), strict=True))

    def merit(record: int) -> tuple[float, ...]:
        copies = Counter(filter(None, texts[record][1:]))
        share = len(copies) / max(1, len(texts[record]) - 1)
        # A few blanks are rows of sample data.
        unique = len(copies) == copies.total() and share > 0.8
        return (
            hits[record],
            heads[record] not in request.ignore,
            not counter(record),
            share > 0.5,
            not vocabulary.is_description(heads[record]),
            named(record) or not record,
            unique,
            round(share, 1),
        )

    return max(able, key=merit)
