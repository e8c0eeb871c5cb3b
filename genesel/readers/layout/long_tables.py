"""Long tables, which have a row for each sample and gene, turned into wide ones."""

import re
from collections import defaultdict
from dataclasses import replace
from statistics import fmean

import numpy as np

from genesel.core.errors import InputError
from genesel.core.wording import amount, listing
from genesel.kernels.arrays import Floats
from genesel.readers.grids.delimited import grid_of_rows
from genesel.readers.grids.grid import Cells, Grid
from genesel.readers.layout.view import Stubs
from genesel.readers.names import vocabulary
from genesel.readers.table import Request

_WIDEST = 60
_STACKED = "ind"  # under this, R's stack() puts the names of the columns
_TECHNICAL = re.compile(r"well|rep|plate|lane|row|index|^id$|^no$|unnamed", re.IGNORECASE)


def widened(
    grid: Cells, numbers: Floats, stubs: Stubs, request: Request
) -> tuple[Grid, Request] | None:
    """A row for each sample, and how to read it; or None if the table is not long."""
    heads = grid.header
    if request.declared_genes or request.sample_data_fields or len(heads) > _WIDEST:
        return None
    numeric = [
        k
        for k, head in enumerate(heads)
        if head not in request.columns
        and (k not in stubs or vocabulary.is_measure(head))
        and np.isfinite(numbers[:, k]).any()
    ]
    gene = _gene_column(stubs, len(numeric), request)
    if gene is None:
        return None
    columns = [column[1:] for column in grid.columns(range(len(heads)))]
    named = [k for k in numeric if heads[k] == request.layer or vocabulary.is_measure(heads[k])]
    sample = _sample_column(heads, columns, gene, {gene, *named}, request)
    if sample is None and named and vocabulary.is_gene_id(heads[gene]):
        raise InputError(
            f"{grid.path}: this is a long table, with a row for each sample and gene"
            f" ('{heads[gene]}'), but no column names the samples. Add one, headed 'sample'."
        )
    if sample is None and named and heads[gene] == _STACKED:
        raise InputError(
            f"{grid.path}: this is a long table from R's stack(), which drops the rows' names."
            " Save the table as it was before, or add them in a column headed 'sample' or 'gene'."
        )
    if sample is None:
        return None
    values = named or [
        k for k in numeric if not any(_follows(columns[k], columns[key]) for key in (gene, sample))
    ]
    values = [k for k in values if named or not vocabulary.sample_data_among([heads[k]])]
    if not values or (not named and len(values) > 3):
        return None
    value = _value_column(grid, values, bool(named), request.layer)
    return _pivoted(grid, columns, numbers[1:, value], (sample, gene, value), request)


def _gene_column(stubs: Stubs, n_numeric: int, request: Request) -> int | None:
    merits = {}
    for place, (head, *cells) in stubs.items():
        headed = vocabulary.heads_long_genes(head)
        described = vocabulary.sample_data_among([head]) or (head and vocabulary.heads_names(head))
        if head in request.columns or not (headed or (n_numeric <= 2 and not described)):
            continue
        names = set(cells)
        hits = len(names & request.expected_genes)
        if (2 if headed or hits or head == _STACKED else 5) <= len(names) <= len(cells) / 2:
            unlisted = names.isdisjoint(request.listed_samples)
            merits[place] = hits, headed, unlisted, len(names), vocabulary.is_symbol(head)
    return max(merits, key=merits.__getitem__, default=None)


def _sample_column(
    heads: list[str], columns: list[list[str]], gene: int, taken: set[int], request: Request
) -> int | None:
    """The column whose names each come with most of the genes."""
    n_genes, merits = len(set(columns[gene])), {}
    for place, (head, cells) in enumerate(zip(heads, columns, strict=True)):
        if place in taken or head == request.labels:
            continue
        n_samples, n_pairs = len(set(cells)), len(set(zip(cells, columns[gene], strict=True)))
        headed = vocabulary.is_sample_id(head) or vocabulary.is_other_id(head)
        full = n_pairs / (n_samples * n_genes)
        if (headed and n_pairs > 1.5 * n_samples) or (n_pairs == len(cells) and full > 0.8):
            merits[place] = n_samples > 1, vocabulary.is_sample_id(head), n_pairs, headed
    return max(merits, key=merits.__getitem__, default=None)


def _follows(cells: list[str], keys: list[str]) -> bool:
    """Whether the cells are alike wherever the keys are, but for empty ones."""
    pairs = {pair for pair in zip(keys, cells, strict=True) if pair[1]}
    return len(pairs) == len({key for key, _ in pairs})


def _value_column(grid: Cells, places: list[int], named: bool, layer: str | None) -> int:
    heads = [grid.header[place] for place in places]
    if layer in heads:
        return places[heads.index(layer)]
    if layer is not None or (not named and len(places) > 1):
        raise InputError(
            f"{grid.path}: this is a long table, whose values may be {listing(heads)}. Name one"
            " with --layer."
        )
    return places[heads.index(min(heads, key=vocabulary.measure_rank))]


def _pivoted(
    grid: Cells,
    columns: list[list[str]],
    numbers: Floats,
    keys: tuple[int, int, int],
    request: Request,
) -> tuple[Grid, Request]:
    heads, (sample, gene, value) = grid.header, keys
    others = [k for k in range(len(heads)) if k not in keys]
    samples = _sample_names(heads, columns, sample, gene, others, request)
    wells: dict[tuple[str, str], list[int]] = defaultdict(list)
    for row, pair in enumerate(zip(samples, columns[gene], strict=True)):
        if all(pair):
            wells[pair].append(row)
    ct = request.ct or vocabulary.is_cycles(heads[value])
    repeated = [pair for pair, rows in wells.items() if len(rows) > 1]
    if repeated and not ct:
        raise InputError(
            f"{grid.path}: this is a long table, in which sample '{repeated[0][0]}' has more than"
            f" one row for '{repeated[0][1]}'. Keep one, or give each its own sample name."
        )

    def cell(rows: list[int]) -> str:
        found = [x for x in numbers[rows].tolist() if np.isfinite(x)] if len(rows) > 1 else []
        return (
            str(fmean(found)) if found else max((columns[value][row] for row in rows), default="")
        )

    about = {
        heads[k]: {name: text for name, text in zip(samples, columns[k], strict=True) if text}
        for k in others
        if _follows(columns[k], samples)
        and (heads[k] in request.columns or len(set(columns[k])) > 1)
    }
    if varying := [heads[k] for k in others if heads[k] in request.columns.difference(about)]:
        raise InputError(f"{grid.path}: '{varying[0]}' differs between the rows of one sample.")
    genes = list(dict.fromkeys(name for _, name in wells))
    rows = [
        [name, *(texts.get(name, "") for texts in about.values())]
        + [cell(wells.get((name, each), [])) for each in genes]
        for name in dict.fromkeys(name for name, _ in wells)
    ]
    note = (
        f"Read as a long table: samples from '{heads[sample]}', genes from '{heads[gene]}' and"
        f" values from '{heads[value]}'."
    )
    note += f" Averaged the wells of {amount(len(repeated), 'reaction')}." if repeated else ""
    corner = heads[sample] if heads[sample] in request.columns else "sample"
    wide = grid_of_rows(grid.path, [[corner, *about, *genes], *rows])
    return replace(wide, notes=(*grid.notes, note)), replace(
        request,
        samples_in="rows",
        declared_genes=True,
        sample_data_fields=range(1 + len(about)),
        ignore=[name for name in request.ignore if name in about or name not in heads],
        ct=ct,
        layer=None,
    )


def _sample_names(
    heads: list[str],
    columns: list[list[str]],
    sample: int,
    gene: int,
    others: list[int],
    request: Request,
) -> list[str]:
    """A patient's name may need the visit or the tissue beside it to name a sample."""
    names = columns[sample]
    for k in others:
        pairs = [f"{name}\n{each}" for name, each in zip(names, columns[gene], strict=True)]
        if len(set(pairs)) == len(pairs):
            break
        telling = heads[k] in request.columns or vocabulary.sample_data_among([heads[k]])
        summary = vocabulary.is_summary(heads[k]) or _TECHNICAL.search(heads[k])
        if telling and not summary and not _follows(columns[k], pairs):
            names = [
                name and f"{name} {text}" for name, text in zip(names, columns[k], strict=True)
            ]
    return names
