"""What a reader is asked for, and what it gives before labels are attached."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from genesel.core.study import Study

Orientation = Literal["rows", "columns"]
SampleData = dict[str, list[str]]  # by column name, a text for each sample


@dataclass(frozen=True)
class Request:
    labels: str | None = None  # a column or row of the table itself
    columns: frozenset[str] = frozenset()  # all that the caller has named as sample data
    ignore: Sequence[str] = ()
    samples_in: Orientation | None = None
    sheet: str | None = None
    counts: bool | None = None
    ct: bool = False
    layer: str | None = None  # which of a file's several kinds of values
    need_labels: bool = False
    find_classes: bool = True  # in a column that looks like them, if no outcome is named
    expected_genes: frozenset[str] = frozenset()
    listed_samples: frozenset[str] = frozenset()  # what a label file may name samples by
    label_count: int | None = None  # of a label file without names
    sample_data_fields: Sequence[int] = ()  # by position, where a format says which they are
    declared_genes: bool = False  # all other fields are genes, and all records samples


@dataclass(frozen=True)
class Table:
    data: Study  # names may still repeat, and there are no classes yet
    sample_data: SampleData = field(default_factory=dict)
    own_labels: str | None = None  # the key in sample_data where the format keeps the classes
    names_from: str | None = None  # the key that gave the sample names
    has_sample_names: bool = True
    has_controls: bool = True  # or else the reader has left them out
    ignored: frozenset[str] = frozenset()  # the names to ignore that the reader has dealt with
