"""How often each gene is chosen."""

from itertools import chain

import numpy as np
import pandas as pd

from genesel.core.numbering import renumbered
from genesel.experiment.results import CellResult, joined
from genesel.settings.outputs import Frequency

COLUMNS = ["gene", "description", "count", "frequency", "z_score", "rank", "split_frequency"]


def counted_panels(result: CellResult, settings: Frequency) -> list[list[int]]:
    panels = [record["genes"] for record in result.own.finals]
    if settings.over == "best":
        return panels
    perfect = (
        panel for panel, flag in zip(panels, result.by_trial["perfect"], strict=False) if flag
    )
    return [list(panel) for panel in dict.fromkeys(map(tuple, map(sorted, perfect)))]


def gene_frequencies(result: CellResult, settings: Frequency) -> pd.DataFrame:
    """The pool's genes and any other that was chosen, most often chosen first.

    Z = (S - A·P) / sqrt(A·P·(1 - P)), where S of the A panels hold the gene, and P is the mean
    panel size over the pool's size. `split_frequency` counts the estimator's searches instead.
    """
    table, own = result.planned.data.study, result.own
    panels, n_genes = counted_panels(result, settings), len(table.genes)
    counts = np.bincount(np.fromiter(chain.from_iterable(panels), np.int64), minlength=n_genes)
    in_splits = np.bincount(joined(own.held_out, "genes"), minlength=n_genes)
    pool = np.array(own.finals[0].get("pool", []) if own.finals else [], np.int64)
    columns = np.concatenate([pool, np.setdiff1d(np.flatnonzero(counts + in_splits), pool)])
    columns = columns[np.lexsort((-in_splits[columns], -counts[columns]))]
    counts = counts[columns]

    expected = counts.sum() / own.finals[0]["pool_size"] if panels else np.nan
    variance = expected * (1 - expected / len(panels)) if panels else np.nan
    values = (
        table.genes[columns],
        "" if table.descriptions is None else table.descriptions[columns],
        counts,
        100 * counts / (len(panels) or np.nan),
        (counts - expected) / np.sqrt(variance if variance > 0 else np.nan),
        renumbered(-counts) + 1,
        100 * in_splits[columns] / (len(own.held_out) or np.nan),
    )
    return pd.DataFrame(dict(zip(COLUMNS, values, strict=True)))
