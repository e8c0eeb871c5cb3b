"""Telling which gene a name stands for, and finding one table's genes in another."""

import gzip
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TypeVar

import numpy as np

from genesel.core.resources import DATA
from genesel.core.study import Study
from genesel.core.wording import listing
from genesel.kernels.arrays import Ints, Mask, Names

Texts = Sequence[str] | Names
Value = TypeVar("Value")

_ENSEMBL = re.compile(r"ENS[A-Z]*[GT]\d{11}")
_VERSION = re.compile(r"(?<=\d{11})\.\d+")
_ENTREZ = re.compile(r"X?([1-9]\d{0,8})")  # R puts an X before a number
_COPY = re.compile(r"#\d+$")
_JOINED = re.compile(r"\|| \((?!.*[/%])")  # TP53|7157 and TP53 (7157), but not CRP (mg/L)


def match_genes(
    wanted: Texts,
    available: Texts,
    wanted_symbols: Texts | None = None,
    available_symbols: Texts | None = None,
    first: Ints | None = None,
) -> Ints:
    """The place of each wanted gene among the available, one to one; -1 if absent or ambiguous.

    The symbols are those of `Study.gene_table`, for names that do not tell their gene. Where
    several wanted probes are one gene, it goes to the one whose place is among `first`.
    """
    places = match_spellings(wanted, available)
    if (places < 0).any():
        ours = _identities(_listed(wanted), wanted_symbols)
        theirs = _identities(_listed(available), available_symbols)
        if first is not None:
            preferred = set(first.tolist())
            _pair(places, [key * (at in preferred) for at, key in enumerate(ours)], theirs)
        _pair(places, ours, theirs)
    return places


def why_unmatched(missing: Texts, symbols: Texts | None, study: Study) -> str:
    """A sentence to append to a message on missing genes, where there is a way out."""
    names = _listed(missing)
    theirs = np.array(_identities(study.genes.tolist(), study.gene_table.get("symbol")))
    for name, key in zip(names, _identities(names, symbols), strict=True):
        fitting = study.genes[theirs == key].tolist()
        if len(fitting) > 1:
            return f" '{name}' could be {listing(fitting)}: leave all but one out with --ignore."
        if fitting:
            return f" '{fitting[0]}' cannot stand for '{name}' and another probe of its gene."
    if known_genes(names).any() and known_genes(study.genes).mean() > 0.5:
        return ""
    return (
        f" It has {listing(study.genes.tolist(), 3)}. If those are identifiers of another kind,"
        " give their symbols, or the panel's, with --gene-names."
    )


def match_spellings(wanted: Texts, available: Texts) -> Ints:
    """The same, by names alone: as they are, without Ensembl's versions, or as R spells them."""
    ours, theirs = _listed(wanted), _listed(available if len(wanted) else [])
    place_of = {name: place for place, name in enumerate(theirs)}
    places = np.array([place_of.get(name, -1) for name in ours], np.int64)
    for spelling in (_without_version, _as_in_r):
        if (places < 0).any():
            _pair(places, list(map(spelling, ours)), list(map(spelling, theirs)))
    return places


def symbols_of(genes: Texts) -> Names:
    """Today's symbol of each human gene; empty where the name does not tell."""
    names = [_COPY.sub("", name) for name in _listed(genes)]
    table = _human_genes()
    numbers = [found[1] if (found := _ENTREZ.fullmatch(name)) else "" for name in names]
    by_number = table.by_entrez if _are_entrez(list(filter(None, numbers))) else {}
    symbols = [
        by_number.get(number) or table.symbol(name)
        for name, number in zip(names, numbers, strict=True)
    ]
    return np.array(symbols, dtype=str)


def known_genes(names: Texts) -> Mask:
    """Which names are human genes, or Ensembl's genes or transcripts of any species."""
    ensembl = np.array([bool(_ENSEMBL.match(name)) for name in _listed(names)], bool)
    return ensembl | (symbols_of(names) != "")


def with_symbols(study: Study) -> Study:
    """With symbols beside Ensembl's and Entrez's identifiers, where the file gave none."""
    genes = study.genes.tolist()
    some = genes[:: 1 + len(genes) // 100]
    coded = sum(bool(name.startswith("ENSG0") or _ENTREZ.fullmatch(name)) for name in some)
    if "symbol" in study.gene_table or 2 * coded <= len(some):
        return study
    symbols = symbols_of(genes)
    if not any(symbols):
        return study
    return replace(study, gene_table=study.gene_table | {"symbol": symbols})


def _listed(names: Texts) -> list[str]:
    return np.asarray(names, dtype=str).tolist()


def _pair(places: Ints, ours: list[str], theirs: list[str]) -> None:
    """Fill the open places whose key stands once among the unmatched of each side."""
    taken = set(places.tolist())
    unmatched = np.flatnonzero(places < 0).tolist()
    free = _single([(key, at) for at, key in enumerate(theirs) if at not in taken])
    for key, gene in _single([(ours[gene], gene) for gene in unmatched]).items():
        places[gene] = free.get(key, -1)


def _single(pairs: list[tuple[str, Value]]) -> dict[str, Value]:
    """The keys that stand once. An empty one is no key."""
    copies = Counter(key for key, _ in pairs)
    return {key: value for key, value in pairs if key and copies[key] == 1}


def _without_version(name: str) -> str:
    return _VERSION.sub("", name) if name.startswith("ENS") else name


def _as_in_r(name: str) -> str:
    """As `make.names` spells it. R numbers a second TP53 as TP53.1."""
    name = _COPY.sub(lambda copy: f".{int(copy[0][1:]) - 1}", name)
    return re.sub(r"[^\w.]", ".", name if re.match(r"[^\W\d_]|\.(?!\d)", name) else f"X{name}")


def _identities(genes: list[str], symbols: Texts | None) -> list[str]:
    """What stands for the gene itself: today's symbol, or else the best name that it has."""
    own = symbols_of(genes).tolist()
    given = [""] * len(genes) if symbols is None else _listed(symbols)
    renewed = symbols_of(given).tolist()
    plain = [_without_version(_COPY.sub("", gene)) for gene in genes]
    return [next(filter(None, names), "") for names in zip(own, renewed, given, plain, strict=True)]


@dataclass(frozen=True)
class _HumanGenes:
    by_name: dict[str, str]  # by symbol or former symbol in its plain spelling, and by Ensembl id
    by_entrez: dict[str, str]

    def symbol(self, name: str) -> str:
        if ensembl := _ENSEMBL.match(name):
            # The copy on chromosome Y has no reads: they all go to the one on X.
            return "" if name.endswith("_PAR_Y") else self.by_name.get(ensembl[0], "")
        return self.by_name.get(_plain(_JOINED.split(name, maxsplit=1)[0]), "")


def _plain(symbols: str) -> str:
    """One spelling for HLA-A and R's HLA.A, and for C1orf21 and C1ORF21."""
    return symbols.replace("-", ".").replace("orf", "ORF")


@cache
def _human_genes() -> _HumanGenes:
    text = gzip.decompress((DATA / "hgnc.tsv.gz").read_bytes()).decode()
    cells = text.replace("\n", "\t").split("\t")[4:-1]
    symbols, ensembl, entrez, former = (cells[column::4] for column in range(4))
    earlier = [
        (name, symbol)
        for names, symbol in zip(former, symbols, strict=True)
        if names
        for name in set(_plain(names).split("|"))
    ]
    by_name = _single(earlier) | _single(list(zip(ensembl, symbols, strict=True)))
    by_name.update(zip(map(_plain, symbols), symbols, strict=True))
    return _HumanGenes(by_name, _single(list(zip(entrez, symbols, strict=True))))


def _are_entrez(numbers: list[str]) -> bool:
    """Whether these numbers hit Entrez ids more often than their neighbours do.

    Most numbers up to 12,000 are some gene's id, so hits alone would let row numbers pass.
    """
    if not numbers:
        return False
    ids = np.sort(np.array(list(_human_genes().by_entrez), np.int64))
    given = np.unique(np.array(numbers, np.int64))
    nearby = np.searchsorted(ids, given + 50) - np.searchsorted(ids, given - 50)
    chance = (nearby + 1) / 102
    # The log of the odds, if a table of Entrez ids misses a quarter as often as chance does.
    odds = np.where(np.isin(given, ids), (1 - (1 - chance) / 4) / chance, 1 / 4)
    return bool(np.log(odds).sum() > np.log(100))
