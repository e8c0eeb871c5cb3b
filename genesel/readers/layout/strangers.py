"""Telling clinical columns and the like from the genes beside them.

Some genes have odd names and some odd values, so the less a name tells, the more else must:

    The name                             is no gene's
    usual for sample data: age, ECOG     always
    clinical: Tumor size (cm)            always
    a test's: TSH, PSA                   with odd values, or among many that HGNC knows or
                                         that are spelt otherwise
    wordy: alcohol, pack_count           with odd values, or at an end
    capitals unknown to HGNC: TTP        with odd decimals, or as the next
    odd: marker_1, or unknown to HGNC    with both, or amid sample data
    usual, and a gene's too: run, y, os  with odd values, or amid sample data
    any other                            with odd values, and amid sample data

A human gene's symbol needs more. A test's too (CRP), it needs two of an odd spelling, odd values
and a place at an end; any other needs an odd spelling and odd values, amid sample data.

With samples in rows, the genes also end at any column of sample data in their midst.
"""

import re
from dataclasses import dataclass

import numpy as np

from genesel.core.matrix import evenly
from genesel.kernels.arrays import Floats, Ints, Mask
from genesel.readers.layout.odd_names import FLY_SYMBOL, among, matching, spelling_of
from genesel.readers.layout.odd_values import are_codes, are_off, rounded_otherwise, unlike_values
from genesel.readers.names import vocabulary
from genesel.readers.names.genes import known_genes

_MARGIN = 100  # fields at either end, where sample data usually stands
_PANEL = 30  # so few genes may be called anything
_WORD = re.compile(r"^(?!age|sex|bmi|batch|class|label|total)[a-z]+$", re.IGNORECASE)
_SURVIVAL = re.compile(r"^([pdr]fs|dss|[pd]fi|day)$", re.IGNORECASE)


@dataclass
class _Signs:
    """What speaks against each field as a gene."""

    odd: Mask  # these three are of its name: see `Spelling`
    wordy: Mask
    clinical: Mask
    test: Mask  # it is named as a laboratory test or an embedding is
    symbol: Mask  # it is spelt as one that HGNC may lack
    acronym: Mask  # it is in capitals without a number, and its decimals are odd
    odd_values: Mask
    at_end: Mask  # in a run of suspects that reaches an end
    amid: Mask  # in such a run, with sample data further in


def unlike_genes(
    names: list[str], numbers: Floats, records: Ints, is_data: Mask, in_rows: bool
) -> Mask:
    """`numbers` are records by fields, and `is_data` marks the fields known to be no genes."""
    usual = among(names, vocabulary.sample_data_among(names)) & ~is_data
    either = matching(FLY_SYMBOL, names, usual)
    if not in_rows:  # rows of sample data do not stand alone among the genes
        alone = np.convolve(usual | is_data, np.ones(5))[2:-2] == 1
        either |= matching(
            _WORD, names, usual & alone & (_from_ends(np.array([-1, len(names)])) > 1)
        )
    sure = is_data | (usual & ~either) | among(names, vocabulary.FINDINGS)
    rows = records[evenly(len(records), 60)]
    while True:
        found = _more_strangers(names, numbers, rows, sure, either & ~sure, in_rows)
        many = 20 * np.count_nonzero(found) > np.count_nonzero(~sure)
        sure |= found
        # Many hide each other, and each in the midst is a new end: then look again.
        if not (many or (in_rows and found.any())):
            return sure & ~is_data


def _more_strangers(
    names: list[str], numbers: Floats, rows: Ints, sure: Mask, either: Mask, in_rows: bool
) -> Mask:
    """Beside the `sure` ones. `either` are usual names that genes have too."""
    genes = np.flatnonzero(~(sure | either))
    if not genes.size:
        return either
    spelt, peers = spelling_of(names, genes), genes[evenly(len(genes), 200)]
    ends = np.union1d([-1, len(names)], np.flatnonzero(sure & in_rows))
    near_end = _from_ends(ends) < _MARGIN
    tests = among(names, vocabulary.TESTS)
    tests |= matching(vocabulary.EMBEDDING, names, spelt.odd | near_end)
    symbols = spelt.unnumbered & near_end & in_rows
    acronyms = spelt.unnumbered & ~spelt.lower_case & in_rows
    suspects = (spelt.odd | tests | symbols | acronyms | either) & ~sure
    if not suspects.any() and not sure[genes[0] : genes[-1]].any():  # so none is amid sample data
        return suspects

    asked = (suspects | near_end) & ~sure
    values = numbers[np.ix_(rows, np.flatnonzero(asked))]
    odd_values, codes = np.zeros((2, len(names)), bool)
    typical = numbers[np.ix_(rows, peers)]
    odd_values[asked] = unlike_values(values, typical)
    acronyms[asked] &= rounded_otherwise(values, typical) & ~are_off(values)
    codes[asked] = are_codes(values)
    at_end, amid = _places(sure | either | spelt.odd | odd_values | tests, sure, ends)
    signs = _Signs(
        spelt.odd, spelt.wordy, spelt.clinical, tests, symbols, acronyms, odd_values, at_end, amid
    )

    words = either | spelt.odd | (spelt.lower_case & spelt.unnumbered)
    if np.count_nonzero(words & ~(sure | odd_values | at_end)) > max(2, len(genes) / 20):
        # Many words in the midst, with values like the genes', are how these genes are named.
        signs.odd = spelt.odd & (spelt.phrase | spelt.clinical | tests | (odd_values & at_end))
        signs.wordy = spelt.wordy & signs.odd
        signs.amid &= odd_values | signs.odd
        codes[:] = False
    if not in_rows and np.count_nonzero(sure) == 1:
        # Rows of sample data are rare, and this table has shown none so far.
        signs.at_end &= odd_values | tests | (spelt.wordy & spelt.lower_case & ~spelt.capitals)
        signs.clinical = spelt.clinical & spelt.unit

    flanked = np.roll(sure, 1) & np.roll(sure, -1)
    outside = (signs.at_end & codes) | matching(
        _SURVIVAL, names, either & (signs.at_end | spelt.odd)
    )
    found = _verdicts(signs, names, peers, ~(sure | either))
    return found | (either & (odd_values | signs.amid | flanked | (outside & in_rows)))


def _verdicts(signs: _Signs, names: list[str], peers: Ints, asked: Mask) -> Mask:
    """`peers` are fields from all over the table."""
    odd, odd_values, at_end, large = signs.odd, signs.odd_values, signs.at_end, len(peers) > _PANEL
    one, both = odd_values | at_end, (odd_values & (at_end | signs.acronym)) | signs.amid
    found = signs.clinical | (signs.wordy & one) | (odd & both) | (odd_values & signs.amid)
    found |= signs.test & (odd_values | (odd & large))
    if_unlisted = large & (signs.test | signs.amid | ((signs.symbol | signs.acronym) & both))
    doubtful = asked & (found | if_unlisted)
    if not doubtful.any():  # the table of human genes takes a moment to load
        return doubtful
    human, looked_up = np.zeros(len(names), bool), np.union1d(np.flatnonzero(doubtful), peers)
    human[looked_up] = known_genes([names[k].upper() for k in looked_up])
    if_human = signs.test & ((odd & one) | (odd_values & at_end))
    if_human |= odd & odd_values & signs.amid
    if human[peers].mean() > 0.8:
        found |= if_unlisted
    return doubtful & found & (~human | if_human)


def _from_ends(ends: Ints) -> Ints:
    """How many fields part each from the nearest end. The first and last lie outside the table."""
    fields = np.arange(ends[-1])
    following = np.searchsorted(ends, fields)
    return np.minimum(fields - ends[following - 1], ends[following] - fields) - 1


def _places(suspect: Mask, sure: Mask, ends: Ints) -> tuple[Mask, Mask]:
    """The fields in a run of suspects from an end, and those with sample data further on."""
    at_end, amid = np.zeros((2, len(sure)), bool)
    fields, n_open = np.arange(len(sure)), np.count_nonzero(~sure)
    for end in ends.tolist():
        for onwards in (fields[end + 1 :], fields[: max(end, 0)][::-1]):
            run = onwards[: _run_length(suspect[onwards[:_MARGIN]])]
            if np.count_nonzero(~sure[run]) < n_open:  # or no genes are left to be outside of
                at_end[run] = True
                amid[run[: max(np.flatnonzero(sure[run]), default=0)]] = True
    return at_end, amid


def _run_length(suspect: Mask) -> int:
    """A plain field belongs to the run if two suspects make up for it. Three in a row end it."""
    length = balance = best = plain = 0
    for place, is_suspect in enumerate(suspect.tolist(), 1):
        balance, plain = (balance + 1, 0) if is_suspect else (balance - 2, plain + 1)
        if plain == 3:
            break
        if balance >= best:
            length, best = place, balance
    return length
