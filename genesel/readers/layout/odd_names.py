"""Names that are spelt unlike those of the table's genes, however those are spelt."""

import re
from collections.abc import Set
from dataclasses import dataclass
from string import ascii_lowercase, ascii_uppercase, digits

import numpy as np

from genesel.kernels.arrays import Ints, Mask

FLY_SYMBOL = re.compile(r"^(?![Aa]ge|[Ss]ex|[Ii]dx?$|[Bb]mi)[A-Za-z][a-z]{0,2}$")  # run, y, os
_REPORTER = re.compile(r"^(m|td|e|sf|Ds|Zs)[A-Z]")  # mCherry, tdTomato, eGFP
_UNIT = re.compile(r"%|\?$|[(\[]\D*([a-zµ]|/)[^()]*[)\]]$|[a-zµ]/[dmµu]?[lL]\b")
_KINDS = [ascii_uppercase, ascii_lowercase, digits, " ", "_", ".", "([%/<>=?#"]
_KIND_BITS = bytes(
    sum(1 << bit for bit, kind in enumerate(_KINDS) if chr(byte) in kind) for byte in range(256)
)
_LONGEST_RUN = 100  # of clinical columns


@dataclass(frozen=True)
class Spelling:
    """Which names have a trait that few genes' names have: the clinical are wordy, those odd."""

    odd: Mask  # any such trait: marker_1 among symbols, TSH among probes
    wordy: Mask  # words without a number: alcohol, pack_count
    clinical: Mask  # a unit, or several words among numbered names: Tumor size (cm), t.dmfs
    unit: Mask
    # And whatever the other names are like:
    unnumbered: Mask
    lower_case: Mask
    capitals: Mask
    phrase: Mask


def spelling_of(names: list[str], genes: Ints) -> Spelling:
    upper, lower, digit, space, underscore, dot, sign = _kinds_of_characters(names)
    unnumbered = ~digit

    def rare(trait: Mask) -> Mask:
        return trait & _is_rare(trait[genes])

    parted = rare(space) | rare(underscore) | rare(dot & unnumbered)
    if len(genes) >= 10:
        parted |= rare((space | underscore | dot) & lower & unnumbered)
    small = rare(lower) | rare(lower & ~upper)
    words = small & ~parted & unnumbered
    if np.count_nonzero(words[genes]) > max(1, len(genes) // 50):  # some genes are named so
        words &= False
    words &= ~(matching(FLY_SYMBOL, names, words) | matching(_REPORTER, names, words))
    units = rare(matching(_UNIT, names, sign & (space | unnumbered)))
    clinical = (units & (space | parted)) | (parted & small & rare(unnumbered))
    wordy = units | words | (parted & unnumbered) | clinical
    odd = wordy | parted | small | rare(unnumbered)
    phrase = space | (parted & small & unnumbered)
    return Spelling(odd, wordy, clinical, units, unnumbered, lower, upper, phrase)


def _kinds_of_characters(names: list[str]) -> list[Mask]:
    """For each of the kinds, the names that hold such a character."""
    text = ("\n" + "\n".join(names)).encode(errors="replace")
    starts = np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n"))
    bits = np.bitwise_or.reduceat(np.frombuffer(text.translate(_KIND_BITS), np.uint8), starts)
    return [bits & (1 << bit) > 0 for bit in range(len(_KINDS))]


def _is_rare(trait: Mask) -> bool:
    """Few names have it, or they stand in one run beside the others, as clinical columns do."""
    count, size = np.count_nonzero(trait), len(trait)
    if count <= min(size / 4, max(30, size / 100)):
        return True
    one_run = np.count_nonzero(np.diff(trait)) <= 2 and not trait[size // 2 :][:5].any()
    return bool(one_run and count < min(_LONGEST_RUN, size / 2))


def matching(pattern: re.Pattern[str], names: list[str], asked: Mask) -> Mask:
    found = np.zeros(len(names), bool)
    found[asked] = [bool(pattern.search(names[k])) for k in np.flatnonzero(asked).tolist()]
    return found


def among(names: list[str], wanted: Set[str]) -> Mask:
    if wanted.isdisjoint(names):
        return np.zeros(len(names), bool)
    return np.fromiter(map(wanted.__contains__, names), bool, len(names))
