"""Telling clinical columns and the like from the genes beside them.

No one sign is enough, as some genes have odd names and some odd values. Each sign gives points:
a name unlike the others', values unlike the others', and a place among other sample data.
"""

import re
from collections.abc import Set

import numpy as np

from genesel.core.matrix import evenly
from genesel.core.scales import is_linear
from genesel.kernels.arrays import Floats, Ints, Mask
from genesel.readers.names import vocabulary
from genesel.readers.names.genes import known_genes

_ENOUGH = 2  # points
_MARGIN = 100  # fields at either end, where sample data usually stands
_FEW_GENES = 30  # up to here it is a panel, whose genes may be called anything

_UPPER, _LOWER, _DIGIT, _SPACE, _UNDERSCORE, _DOT, _SIGN = (1 << bit for bit in range(7))
_KIND_OF_BYTE = np.zeros(256, np.uint8)
for _kind, _letters in [
    (_UPPER, bytes(range(65, 91))),
    (_LOWER, bytes(range(97, 123))),
    (_DIGIT, b"0123456789"),
    (_SPACE, b" "),
    (_UNDERSCORE, b"_"),
    (_DOT, b"."),
    (_SIGN, b"([%/<>=?#"),
]:
    _KIND_OF_BYTE[list(_letters)] = _kind

_UNIT = re.compile(r"%|\?$|[(\[]\D*([a-zµ]|/)[^()]*[)\]]$|[a-zµ]/[dmµu]?[lL]\b")
_WORD = re.compile(r"^(?!age|sex|bmi|batch|class|label|total)[a-z]+$", re.IGNORECASE)
_SURVIVAL = re.compile(r"^([pdr]fs|dss|[pd]fi|day)$", re.IGNORECASE)
_FLY_SYMBOL = re.compile(r"^(?![Aa]ge|[Ss]ex|[Ii]dx?$|[Bb]mi)[A-Za-z][a-z]{0,2}$")  # run, y, os


def unlike_genes(
    names: list[str], numbers: Floats, records: Ints, is_data: Mask, in_rows: bool
) -> Mask:
    """`numbers` are records by fields, and `is_data` marks the fields known to be no genes."""
    usual = among(names, vocabulary.sample_data_among(names)) & ~is_data
    either = _matching(_FLY_SYMBOL, names, usual)
    if not in_rows:  # rows of sample data do not stand alone among the genes
        alone = np.convolve(usual | is_data, np.ones(5))[2:-2] == 1
        either |= _matching(_WORD, names, usual & alone & (_from_ends(len(names)) > 1))
    sure, rows = is_data | (usual & ~either), records[evenly(len(records), 60)]
    found = _judged(names, numbers, rows, sure, either, in_rows)
    # Many strangers hide each other, so look again without those that were found.
    while 20 * np.count_nonzero(found) > len(names) - np.count_nonzero(sure):
        sure |= found
        found = _judged(names, numbers, rows, sure, either & ~sure, in_rows)
    return (sure | found) & ~is_data


def _judged(
    names: list[str], numbers: Floats, rows: Ints, sure: Mask, either: Mask, in_rows: bool
) -> Mask:
    """More strangers than the `sure` ones. `either` are usual names that genes have too."""
    genes = np.flatnonzero(~(sure | either))
    if not genes.size:
        return either
    kinds, others = _letter_kinds(names), genes[evenly(len(genes), 200)]
    points, assay = _name_points(names, kinds, genes), among(names, vocabulary.ASSAYS)
    asked = ((points > 0) | either | assay | (_from_ends(len(names)) < _MARGIN)) & ~sure
    assay |= _matching(vocabulary.EMBEDDING, names, asked)
    values = numbers[np.ix_(rows, np.flatnonzero(asked))]
    unlike, coded = np.zeros((2, len(names)), bool)
    unlike[asked] = _unlike_values(values, numbers[np.ix_(rows, others)])
    coded[asked] = _coded(values)
    at_end, enclosed = _places(sure | either | (points > 0) | unlike | assay, sure)

    # Words in the midst of the genes, with values like theirs, are how these genes are named.
    worded = either | (points > 0) | (kinds & (_LOWER | _DIGIT) == _LOWER)
    if np.count_nonzero(worded & ~(sure | unlike | at_end)) > max(2, len(genes) / 20):
        points[(kinds & _SPACE == 0) & (points < 1.5) & ~assay] = 0
        coded[:], enclosed = False, enclosed & (unlike | (points > 0))
    if not in_rows and np.count_nonzero(sure) == 1:  # no row of sample data so far: they are rare
        at_end &= unlike | assay | ((kinds & _UPPER == 0) & (points > 1))
        points = np.where(points < 2.5, points.clip(max=1), points)
    odd, large = points > 0, len(genes) > _FEW_GENES
    points += unlike + np.where(enclosed, 1.5, at_end)
    assay &= unlike | large

    doubtful = (odd | assay | enclosed) & (points + 1.5 * assay + 0.5 >= _ENOUGH) & ~(sure | either)
    if doubtful.any():
        known = np.zeros(len(names), bool)
        looked_up = np.union1d(np.flatnonzero(doubtful), others)
        known[looked_up] = known_genes([names[k].upper() for k in looked_up])
        unheard_of = ~known & ~odd & (large and known[others].mean() > 0.8)
        points += 0.5 * unheard_of + 1.5 * (assay & (odd | unheard_of | unlike)) - known
    flanked = np.roll(sure, 1) & np.roll(sure, -1)
    outside = at_end & in_rows & (coded | _matching(_SURVIVAL, names, either & at_end))
    return (doubtful & (points >= _ENOUGH)) | (either & (unlike | enclosed | flanked | outside))


def _from_ends(count: int) -> Ints:
    return np.minimum(np.arange(count), np.arange(count)[::-1])


def _matching(pattern: re.Pattern[str], names: list[str], asked: Mask) -> Mask:
    found = np.zeros(len(names), bool)
    found[asked] = [bool(pattern.search(names[k])) for k in np.flatnonzero(asked).tolist()]
    return found


def among(names: list[str], wanted: Set[str]) -> Mask:
    if wanted.isdisjoint(names):
        return np.zeros(len(names), bool)
    return np.fromiter(map(wanted.__contains__, names), bool, len(names))


def _letter_kinds(names: list[str]) -> Ints:
    """For each name, a bit for each kind of character that it holds."""
    text = np.frombuffer(("\n" + "\n".join(names)).encode(errors="replace"), np.uint8)
    return np.bitwise_or.reduceat(_KIND_OF_BYTE[text], np.flatnonzero(text == ord("\n")))


def _name_points(names: list[str], kinds: Ints, genes: Ints) -> Floats:
    """For the traits that few of the table's names have."""
    few = min(len(genes) / 4, max(30, len(genes) / 100))
    block = genes[len(genes) // 2 :][:5]

    def rare(trait: Mask) -> Mask:
        count = np.count_nonzero(trait[genes])
        # Many clinical columns stand in one run, beside a small panel too.
        run = count < min(_MARGIN, len(genes) / 2) and not trait[block].any()
        run = run and np.count_nonzero(np.diff(trait[genes])) <= 2
        return trait & (count <= few or run)

    def has(kind: int) -> Mask:
        return (kinds & kind) > 0

    wordless = ~has(_DIGIT)
    parted = rare(has(_SPACE)) | rare(has(_UNDERSCORE)) | rare(has(_DOT) & wordless)
    parted |= rare(has(_SPACE | _UNDERSCORE | _DOT) & has(_LOWER) & wordless) & (len(genes) >= 10)
    lower, no_digit = rare(has(_LOWER)) | rare(has(_LOWER) & ~has(_UPPER)), rare(wordless)
    points = parted + 0.5 * lower + 0.5 * no_digit
    # A numbered name, such as marker_1 or IL-1 alpha, is most often a gene's.
    points = np.where(wordless, points, np.minimum(points, 0.5))
    words = lower & ~parted
    if np.count_nonzero(words[genes]) > len(genes) // 50:  # too many to be strangers for that alone
        points[words] = 0.5
    points[_matching(_FLY_SYMBOL, names, words)] = 0.5
    units = rare(_matching(_UNIT, names, has(_SIGN) & (has(_SPACE) | wordless)))
    return points + units * (1 + 0.5 * has(_SPACE))


def _unlike_values(values: Floats, others: Floats) -> Mask:
    """Columns with a trait that hardly any of the other columns has."""
    finite = others[np.isfinite(others)]
    found = np.count_nonzero(np.isinf(values), axis=0) > 0
    if not finite.size or others.shape[1] < 3:
        return found
    most = max(1, 0.05 * others.shape[1])
    if len(values) >= 4:
        ours, theirs = _decimals(values), _decimals(others)
        found |= np.bincount(theirs, minlength=4)[ours] <= most
        found |= (ours == 0) & (np.mean(theirs == 0) < 0.2)
        found |= _coded(values) & (np.count_nonzero(_coded(others)) <= most)
    if others.shape[1] >= 10:
        if is_linear(finite):
            values, others = np.arcsinh(values), np.arcsinh(others)
        # By each column's own median, or a few strangers would stretch the range.
        middles = np.sort(np.nan_to_num(others, posinf=0), axis=0)[len(others) // 2]
        inner = others[:, np.argsort(middles)[int(most) : -int(most)]]
        low, high = np.quantile(np.nan_to_num(inner, nan=middles.mean(), posinf=0), [0.002, 0.998])
        width = high - low
        found |= np.mean((values < low - width / 8) | (values > high + width / 8), axis=0) > 0.9
        found |= np.mean((values < low - width) | (values > high + width), axis=0) > 0.25
    return found


def _decimals(values: Floats) -> Ints:
    """How many decimals each column has: none, one, two, or more."""
    values = np.nan_to_num(values, posinf=0, neginf=0).clip(-1e12, 1e12)
    scaled = (values * 10**digits for digits in range(3))
    return np.sum([(abs(x - x.round()) > 1e-6).any(axis=0) for x in scaled], axis=0)


def _coded(values: Floats) -> Mask:
    """Columns with a few levels, as batches and grades have."""
    ordered = np.sort(values, axis=0)
    return 1 + (ordered[1:] > ordered[:-1]).sum(axis=0) <= min(6, len(values) / 3)


def _places(suspect: Mask, sure: Mask) -> tuple[Mask, Mask]:
    """The fields in a run of suspects at either end, and those with sample data further in."""
    at_end, enclosed = np.zeros(len(sure), bool), np.zeros(len(sure), bool)
    half = min(_MARGIN, len(sure))
    for inwards in (np.arange(half), len(sure) - 1 - np.arange(half)):
        plain = np.convolve(~suspect[inwards], np.ones(3))[2:] == 3  # three in a row: the genes
        places = inwards[: np.append(plain, True).argmax()]
        balance = np.cumsum(np.append(0, np.where(suspect[places], 1, -2)))
        run = places[: len(balance) - 1 - balance[::-1].argmax()]
        if len(run) == len(sure):  # no genes are left to be outside of
            continue
        at_end[run] = True
        enclosed[run[: max(np.flatnonzero(sure[run]), default=0)]] = True
    return at_end, enclosed
