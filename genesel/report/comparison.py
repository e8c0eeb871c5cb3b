"""Our figures beside published ones."""

from typing import get_args

import numpy as np
import pandas as pd

from genesel.core.errors import InputError, did_you_mean
from genesel.report.tables import Run
from genesel.settings.cell import Cell
from genesel.settings.outputs import Quantity
from genesel.spec.loading import dotted_keys

_OF_A_GENE = ("rank", "count", "z_score")
_NOT_KEYS = ("gene", "quantity", "published", "note")


def read_published(path: str) -> pd.DataFrame:
    """Columns of dotted keys say which cells a row is about; an empty key matches any."""
    try:
        table = pd.read_csv(path, dtype=str, keep_default_na=False)
    except (OSError, ValueError) as error:
        raise InputError(f"published: cannot read {path}: {error}") from None
    if absent := {"quantity", "published"} - set(table.columns):
        raise InputError(f"{path}: there is no column '{min(absent)}'.")
    for what, given, known in (
        ("column", table.columns, {"variant", *_NOT_KEYS, *dotted_keys(Cell)}),
        ("quantity", table["quantity"], {*get_args(Quantity), *_OF_A_GENE}),
    ):
        if unknown := set(given) - known:
            word = min(unknown)
            raise InputError(f"{path}: unknown {what} '{word}'.{did_you_mean(word, known)}")
    numbers = pd.to_numeric(table["published"], errors="coerce")
    if words := table["published"][numbers.isna() & (table["published"] != "")].tolist():
        raise InputError(f"{path}: the published figure '{words[0]}' is not a number.")
    return table.assign(published=numbers)


def compared(run: Run, published: pd.DataFrame) -> pd.DataFrame:
    keys = [column for column in published.columns if column not in _NOT_KEYS]
    shown = list(dict.fromkeys([*run.axes, *keys]))
    entries, rows = published.to_dict("records"), []
    for result, quantities, genes in zip(
        run.results, run.quantities, run.genes_by_cell, strict=True
    ):
        own = result.keys(shown)
        for entry in entries:
            if any(entry[key] not in ("", str(own[key])) for key in keys):
                continue
            if entry["quantity"] in _OF_A_GENE:
                ours = genes.loc[genes["gene"] == entry.get("gene"), entry["quantity"]].mean()
            else:
                ours = quantities.get(entry["quantity"], np.nan)
            figures = {"ours": round(ours, 2), "difference": round(ours - entry["published"], 2)}
            rows.append(entry | own | figures)
    gene, note = ([name] if name in published else [] for name in ("gene", "note"))
    columns = [*shown, *gene, "quantity", "published", "ours", "difference", *note]
    return pd.DataFrame(rows, columns=columns)
