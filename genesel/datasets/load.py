"""From a name or a file to a Dataset."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import numpy as np

from genesel.datasets.catalogue import CATALOGUE, load_bundled
from genesel.datasets.counts import looks_like_counts
from genesel.datasets.dataset import Dataset, Names, by_position
from genesel.errors import InputError, did_you_mean


def load_dataset(
    source: str | Path,
    labels: str | Path | None = None,
    groups: str | None = None,
    split: str | None = None,
    ignore: Sequence[str] = (),
    *,
    samples_in: Literal["rows", "columns"] | None = None,
    sheet: str | None = None,
    green: str | Path | None = None,
    counts: bool | None = None,
    need_labels: bool = True,
    expected_genes: Sequence[str] = (),
) -> Dataset:
    """Read a data set of the catalogue, or a CSV file with a sample in each row."""
    if str(source) in CATALOGUE:
        return load_bundled(str(source))
    path = Path(source)
    if not path.is_file():
        raise InputError(f"{path}: no such file or data set.{did_you_mean(str(path), CATALOGUE)}")
    import pandas as pd

    frame = pd.read_csv(path, low_memory=False)

    def take(column: str | Path | None) -> Names | None:
        return None if column is None else frame.pop(str(column)).to_numpy(dtype=str)

    known = {"classes": take(labels), "groups": take(groups), "split": take(split)}
    numbers = frame.drop(columns=list(ignore)).select_dtypes("number")
    text = frame.select_dtypes(exclude="number")
    values = np.ascontiguousarray(numbers, dtype=np.float64)
    return Dataset(
        path.name,
        values,
        numbers.columns.to_numpy(dtype=str),
        text.iloc[:, 0].to_numpy(dtype=str) if text.size else by_position("sample", len(frame)),
        classes=known["classes"],
        groups=known["groups"],
        split=known["split"],
        counts=looks_like_counts(values) if counts is None else counts,
    )
