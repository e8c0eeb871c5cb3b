"""Finding a table's samples among the names of a label file, however either has respelt them."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from unicodedata import normalize

Words = tuple[str, ...]

_WORD = re.compile(r"[^\W_]+")
_PADDING = re.compile(r"^x(?=\d)|(?<!\d)0+(?=\d)")  # R puts an X before a digit
_GLUED = re.compile(r"^X(?=\d)|(?=(?:Aligned|ReadsPerGene)\.)")  # by R, and by STAR
_LONGEST_RUN = 10


@dataclass(frozen=True)
class Match:
    found: dict[str, str]  # by the table's name, the file's
    rivals: dict[str, list[str]]  # names that fit several of the other side, with those

    @property
    def respelt(self) -> dict[str, str]:
        return {ours: theirs for ours, theirs in self.found.items() if ours != theirs}


def match_samples(ours: Sequence[str], theirs: Sequence[str]) -> Match:
    """Pair names one to one: as they are, in one spelling, and then as parts of each other."""
    listed = set(theirs)
    found = {name: name for name in ours if name and name in listed}
    rivals: dict[str, list[str]] = {}
    for fitting in (_spelt_alike, _with_suffix, _within, _around):
        taken = set(found.values())
        open_ours = [name for name in dict.fromkeys(ours) if name and name not in found]
        open_theirs = [name for name in dict.fromkeys(theirs) if name and name not in taken]
        if not open_ours or not open_theirs:
            break
        pairs = [pair for pair in fitting(open_ours, open_theirs) if not rivals.keys() & pair]
        our_uses, their_uses = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
        for our, their in pairs:
            if their_uses[their] > 1:
                rivals.setdefault(their, []).append(our)
            elif our_uses[our] > 1:
                rivals.setdefault(our, []).append(their)
            else:
                found[our] = their
    return Match(found, rivals)


def listed_among(names: Sequence[str], listed: Collection[str]) -> set[str]:
    """The names that stand for a listed sample, one to one or not."""
    found = {name for name in names if name in listed}
    if rest := [name for name in names if name and name not in found]:
        others = [name for name in listed if name not in found]
        for fitting in (_spelt_alike, _within, _around):
            found.update(name for name, _ in fitting(rest, others))
    return found


def _words(name: str) -> Words:
    return tuple(_WORD.findall(normalize("NFKC", name).casefold()))


def _bare(name: str) -> str:
    """Without case, marks and padding zeros. Marks between digits stay: S1_1 is not S11."""
    spelt = " ".join(_PADDING.sub("", word) for word in _words(name))
    return re.sub(r"(?<!\d) | (?!\d)", "", spelt) + "".join(re.findall(r"\+|-$", name))


def _spelt_alike(ours: list[str], theirs: list[str]) -> Iterator[tuple[str, str]]:
    by_spelling = defaultdict(list)
    for name in theirs:
        by_spelling[_bare(name)].append(name)
    by_spelling.pop("", None)
    return ((our, their) for our in ours for their in by_spelling.get(_bare(our), ()))


def _with_suffix(ours: list[str], theirs: list[str]) -> Iterator[tuple[str, str]]:
    """Their name opens ours, or the name of the file that ours is the path of."""
    return _parts(ours, theirs, lambda name: _runs(re.split(r"[/\\]", name)[-1], [0]))


def _within(ours: list[str], theirs: list[str]) -> Iterator[tuple[str, str]]:
    # A number within a name may be anything: a lane, a date, a replicate.
    wordy = [name for name in theirs if not name.isdecimal()]
    return _parts(ours, wordy, lambda name: _runs(name, range(len(name))))


def _around(ours: list[str], theirs: list[str]) -> Iterator[tuple[str, str]]:
    return ((our, their) for their, our in _within(theirs, ours))


def _runs(name: str, starts: Sequence[int]) -> list[Words]:
    """Runs of the name's words."""
    words = _words(_GLUED.sub(" ", name))
    return [
        words[start : start + length]
        for start in starts[: len(words)]
        for length in range(1, min(_LONGEST_RUN, len(words) - start) + 1)
    ]


def _parts(
    wholes: list[str], parts: list[str], runs: Callable[[str], list[Words]]
) -> Iterator[tuple[str, str]]:
    """Each whole with its longest parts, so that S1_2.bam is S1_2 and not S1."""
    by_words = defaultdict(list)
    for part in parts:
        by_words[_words(part)].append(part)
    for whole in wholes if by_words else ():
        held = [run for run in dict.fromkeys(runs(whole)) if run in by_words]
        longest = max(map(len, held), default=0)
        yield from ((whole, p) for run in held if len(run) == longest for p in by_words[run])
