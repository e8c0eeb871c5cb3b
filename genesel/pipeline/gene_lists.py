"""Genes that `genes`, `force` or `exclude` give by a file, such as a vendor's base panel."""

import csv
from itertools import zip_longest
from pathlib import Path
from typing import TypeVar

from genesel.core.errors import InputError
from genesel.core.study import Study
from genesel.core.wording import amount, listing
from genesel.readers.files import read_text
from genesel.readers.names.genes import match_genes
from genesel.settings.cell import GENE_LISTS, Method

AnyMethod = TypeVar("AnyMethod", bound=Method)


def with_lists_read(method: AnyMethod, study: Study) -> tuple[AnyMethod, list[str]]:
    """With the study's genes in place of each file, and remarks on those that it lacks."""
    lists: dict[str, list[str]] = {}
    remarks = []
    for key in GENE_LISTS:
        entries = getattr(method, key) or []
        # The spec has made each file's path absolute, so no gene's name is taken for one.
        files = [entry for entry in entries if Path(entry).is_absolute()]
        if files:
            lists[key] = [entry for entry in entries if entry not in files]
        for file in map(Path, files):
            found, absent = _read(file, study)
            if not found:
                raise InputError(f"{key}: {file} names no gene of {study.name}.")
            lists[key] = list(dict.fromkeys(lists[key] + found))
            if absent and key != "exclude":
                lacking = f"{amount(len(absent), 'name')} of {file.name}"
                remarks.append(f"{key}: the data lack {lacking}, left out: {listing(absent, 30)}.")
    if method.n_genes and (n_forced := len(lists.get("force", ()))) > method.n_genes:
        raise InputError(f"force: {n_forced:,} genes do not fit in {method.n_genes:,}.")
    forced = set(lists.get("force", method.force))
    if lists:
        lists["exclude"] = [g for g in lists.get("exclude", method.exclude) if g not in forced]
    return method.model_copy(update=lists), remarks


def _read(file: Path, study: Study) -> tuple[list[str], list[str]]:
    """The study's genes in the column that has most of them, and that column's other names."""
    lines = [line for line in read_text(file).splitlines() if not line.startswith("#")]
    rows = list(csv.reader(line.replace("\t", ",").replace(";", ",") for line in lines))
    columns = [rows[0]] if len(rows) == 1 else zip_longest(*rows, fillvalue="")
    best: tuple[list[str], list[str]] = [], []
    for column in columns:
        names = [name for name in dict.fromkeys(map(str.strip, column)) if name]
        places = match_genes(names, study.genes, None, study.gene_table.get("symbol"))
        absent = [name for name, place in zip(names, places, strict=True) if place < 0]
        if len(names) - len(absent) > len(best[0]):
            has_header = len(rows) > 1 and len(rows[0]) > 1 and places[0] < 0
            best = study.genes[places[places >= 0]].tolist(), absent[int(has_header) :]
    return best
