"""Symbols for a study's genes, from a file of the user's or from the bundled table."""

import csv
import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

import numpy as np

from genesel.core.errors import InputError
from genesel.core.study import Study
from genesel.core.wording import amount, listing
from genesel.kernels.arrays import Names
from genesel.readers.files import read_text, reading
from genesel.readers.names.genes import (
    Texts,
    match_spellings,
    symbols_of,
    with_symbols,
)

_DATE = (
    r"X?\d\d?[-./ ]+(Feb|Mar|Mär|Mrz|Apr|Sep|Oct|Okt|Nov|Dec|Dez)t?([-./ ]\d+)?"
    r"|(Feb|Mar|Apr|Sep|Oct|Nov|Dec)[-/ ]\d\d"
    r"|\d{4}-\d\d-\d\d([ T]00:00:00)?|\d\d?[/.]\d\d?[/.](19|20)\d\d"
)
_DATE_START = r"(?=X?\d|..[a-z])"  # which most names fail quickly
_DAY_NUMBER = r"(3[6-9]|4\d)\d{3}"  # how a spreadsheet stores 1998 to 2036
_SYMBOL_HEADER = re.compile(r"symbol|gene.?assignment|ILMN_Gene", re.IGNORECASE)
_NO_SYMBOL = ("", "---", "NA", "N/A", "nan", "null")


def named(study: Study, path: str | Path | None, expected: Iterable[str] = ()) -> Study:
    """With `gene_table["symbol"]`, where symbols are known and say more than the names.

    The file may be one for the genes that a model expects, and name none of the table's.
    """
    study = _dates_noted(study)
    if path is None:
        return with_symbols(study)
    symbols = symbols_in_file(Path(path), study.genes, sorted(expected))
    if not (count := np.count_nonzero(symbols)):
        return with_symbols(study)
    known = np.where(symbols == "", study.gene_table.get("symbol", ""), symbols)
    note = f"{Path(path).name} names {count:,} of the {amount(len(symbols), 'gene')}."
    return replace(study, gene_table=study.gene_table | {"symbol": known}).noted(note)


def symbols_in_file(path: Path, genes: Texts, others: Texts = ()) -> Names:
    """Empty for a gene that it lacks. It must name some of these genes, or some of the others."""
    some = [str(name) for names in (genes, others) for name in names[:: 1 + len(names) // 500]]
    ids, symbols = _read_names(path, list(dict.fromkeys(some)))
    return np.array([*symbols, ""])[match_spellings(genes, ids)]


def _dates_noted(study: Study) -> Study:
    numbered = 10 * np.strings.isdigit(study.genes).sum() > len(study.genes)
    pattern = _DATE if numbered else f"{_DATE}|{_DAY_NUMBER}"
    lines = "\n".join(["", *study.genes.tolist(), ""])
    dates = [found[1] for found in re.finditer(rf"\n{_DATE_START}({pattern})(?=[#\n])", lines)]
    if not dates:
        return study
    return study.noted(
        f"A spreadsheet seems to have turned {amount(len(dates), 'gene name')} into dates, as it"
        f" does with SEPT2 and MARCH1: {listing(dates)}. Restore the names in the file."
    )


def _read_names(path: Path, genes: list[str]) -> tuple[list[str], list[str]]:
    """Each identifier once, and its symbol. Several symbols are kept together, and match none."""
    columns = _columns(path)
    hits = [int((match_spellings(genes, sorted(set(c))) >= 0).sum()) for c in columns[:4]]
    pairs = [
        (i, k) for i, count in enumerate(hits) for k in range(len(columns)) if count and i != k
    ]
    if not pairs:
        raise InputError(
            f"{path}: it names none of the genes. It has {listing(columns[0][1:], 3)}, and"
            f" the data have {listing(genes, 3)}."
        )
    likeness = [_likeness_to_symbols(column) for column in columns]
    key, value = max(pairs, key=lambda pair: (likeness[pair[1]], hits[pair[0]]))
    if len(columns) > 2 and not any(likeness[value]):
        heads = listing([column[0] for column in columns], 12)
        raise InputError(f"{path}: none of {heads} holds symbols. Head their column 'symbol'.")
    found: dict[str, dict[str, None]] = {}
    for name, cell in zip(columns[key], columns[value], strict=True):
        found.setdefault(name, {}).update(dict.fromkeys(_symbols_in(cell)))
    return list(found), [" /// ".join(symbols)[:60] for symbols in found.values()]


def _columns(path: Path) -> list[list[str]]:
    if not path.is_file():
        raise InputError(f"{path}: no such file of gene names.")
    text = read_text(path).partition("!platform_table_end")[0]
    lines = [line for line in text.split("\n") if line.strip() and line[0] not in "#!^"]
    delimiter = next((mark for mark in "\t;, " if lines and mark in lines[0]), "\t")
    with reading(path, "a table of gene names"):
        rows = list(csv.reader(lines, delimiter=delimiter))
    if len(rows) > 1 and len(rows[0]) == len(rows[1]) - 1:  # R names no column of row names
        rows[0].insert(0, "")
    columns = [list(map(str.strip, column)) for column in zip_longest(*rows, fillvalue="")]
    if len(columns) < 2:
        raise InputError(f"{path}: expected two columns of text: identifiers, and their symbols.")
    return columns


def _likeness_to_symbols(column: list[str]) -> tuple[bool, bool, bool]:
    """Human symbols, a header that says so, and other names of human genes, in that order."""
    some = [name for cell in column[:: 1 + len(column) // 300] for name in _symbols_in(cell)[:1]]
    symbols = symbols_of(some)
    return (
        2 * int((symbols == np.array(some, dtype=str)).sum()) > len(some),
        bool(_SYMBOL_HEADER.search(column[0])) or column[0].lower() in ("gene name", "gene_name"),
        2 * int((symbols != "").sum()) > len(some),
    )


def _symbols_in(cell: str) -> list[str]:
    """GEO parts genes by ///. Affymetrix writes each as accession // symbol // description."""
    entries = (entry.split("//")[:2][-1].strip() for entry in cell.split("///"))
    return [entry for entry in entries if entry not in _NO_SYMBOL]
