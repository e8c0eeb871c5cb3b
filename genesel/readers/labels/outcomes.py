"""What the texts of sample data mean as classes, survival times or values."""

import re
from collections import Counter
from collections.abc import Sequence
from unicodedata import normalize

import numpy as np

from genesel.core.errors import InputError
from genesel.core.outcome import Classes, Outcome, Survival, Values
from genesel.core.study import Columns, Study
from genesel.core.wording import amount, listing
from genesel.kernels.arrays import Floats, Names
from genesel.readers.grids.cells import MISSING, NUMBER, has_decimal_commas, number
from genesel.readers.names import vocabulary

FEWEST_EVENTS = 5  # one for each fold
_FOR_CLASSES = "For classes, use --labels."

# As TCGA, cBioPortal, GDC, CMap and spreadsheets say that nothing is known.
_UNKNOWN = re.compile(
    r"\[(not \w+|unknown|discrepancy|pending|completed)\]|'?[-–—]{2,}|[–—]|#\w+[!?]"
    r"|not[ _](available|applicable|evaluated|reported|known|collected|provided|specified"
    r"|determined|assessed|done|recorded)|unknown|unk|missing|n\.a\.?"
)
# Codes for the same, however a spreadsheet shows a negative number: -666, -999.0, (99).
_UNKNOWN_CODE = re.compile(r"[-−(]\s?(666|9{2,})([.,]0+)?\)?|(666|9{2,})([.,]0+)?-")
_EVENT = re.compile(
    r"t(rue)?|y(es)?|event|dead( .*)?|deceased|died( .*)?|death|dod|expired|failed|relapsed?"
    r"|recurred.*|recurrence|progress(ed|ion)|metastasis"
)
_NO_EVENT = re.compile(
    r"f(alse)?|n|(no|non|not)([-_ ].*)?|none|alive( .*)?|living|censored|ned|.*free|remission"
)
_INVISIBLE = dict.fromkeys([0xAD, 0x200B, 0x200E, 0x200F, 0x2060, 0xFEFF])  # come with pasted text
_AMOUNT = re.compile(r"(?<![a-z])(age|time|days|months|years)(?![a-z])", re.IGNORECASE)


def known_texts(cells: Sequence[str]) -> Names:
    """The cells in one spelling, and empty where they say that nothing is known."""
    spelt = {cell: normalize("NFC", cell.translate(_INVISIBLE).strip()) for cell in set(cells)}
    blank = MISSING if "+" in spelt.values() else MISSING | {"-"}
    codes = set(filter(_UNKNOWN_CODE.fullmatch, spelt.values()))
    for code in codes:
        # Beside -80, as in a change in percent, -99 is a value.
        low = -float(re.findall(r"\d+", code)[0]) / 2
        if not any(number(text.replace(",", ".")) < low for text in set(spelt.values()) - codes):
            blank |= {code}
    for cell, text in spelt.items():
        if text.lower() in blank or _UNKNOWN.fullmatch(text.lower()):
            spelt[cell] = ""
    known = list(filter(None, spelt.values()))
    if all(map(NUMBER.fullmatch, known)) and has_decimal_commas(known):
        spelt = {cell: text.replace(",", ".") for cell, text in spelt.items()}
    places = {cell: place for place, cell in enumerate(spelt)}
    return np.array(list(spelt.values()), dtype=str)[list(map(places.__getitem__, cells))]


def read_classes(texts: Names, place: str) -> Classes:
    # Not merged, as they can be two classes (the genotypes AA and Aa).
    spellings: dict[str | float, str] = {}
    for text in dict.fromkeys(texts.tolist()):
        other = spellings.setdefault(_sameness(text), text)
        if other != text:
            raise InputError(
                f"{place} has both '{other}' and '{text}'. Spell them alike if they are one class,"
                " and further apart if they are two."
            )
    return Classes.of(texts)


def _sameness(text: str) -> str | float:
    """Equal for two spellings of what may be one name."""
    if NUMBER.fullmatch(text) and not text.startswith("00"):
        return number(text.replace(",", "."))
    return " ".join(normalize("NFKC", text).casefold().split()).rstrip(".")


def read_values(texts: Names, samples: Names, place: str) -> Floats:
    values = np.array([number(text) for text in texts.tolist()])
    if (wordy := np.isinf(values)).any():
        advice = "Write plain numbers, or NA." if np.isfinite(values).any() else _FOR_CLASSES
        raise InputError(
            f"{place}: sample '{samples[wordy][0]}' has {listing(texts[wordy][:1])}, not a number."
            f" {advice}"
        )
    return values


def read_survival(
    columns: Columns, names: Sequence[str], event_value: str | None, samples: Names, place: str
) -> tuple[Survival, str]:
    """The outcome, and a note on how its events were read."""
    time_name, event_name = names
    times, texts = columns[time_name], columns[event_name]
    if _events(times.tolist()) and not _events(texts.tolist()):
        raise InputError(f"{place}: name the time first: --survival {event_name},{time_name}.")
    time = read_values(times, samples, f"{place}, column '{time_name}'")
    if (negative := time < 0).any():
        raise InputError(
            f"{place}: sample '{samples[negative][0]}' has a negative time ({times[negative][0]})"
            f" in '{time_name}'."
        )
    found = sorted(set(texts.tolist()) - {""})
    events = _events(found) if event_value is None else _named_events(found, event_value)
    if events is None or (event_value is None and _may_mark_censoring(event_name, found)):
        raise InputError(
            f"{place}: cannot tell which value of '{event_name}' is the event, of {listing(found)}."
            f" Name it: --survival {time_name},{event_name}=VALUE."
        )
    time[texts == ""] = np.nan
    survival = Survival(time, np.isin(texts, events) & ~np.isnan(time))
    others = listing(text for text in found if text not in events) or "nothing"
    return survival, (
        f"Read {amount(int(survival.event.sum()), 'event')} from '{event_name}':"
        f" {listing(events) or 'nothing'} as the event, {others} as censored."
    )


def _named_events(found: list[str], value: str) -> list[str] | None:
    return [text for text in found if _sameness(text) == _sameness(value)] or None


def _events(texts: list[str]) -> list[str] | None:
    """The texts that mark an event, or None if they follow no coding that is known."""
    meanings = {text: _meaning(text) for text in set(texts) - {""}}
    codes = set(meanings.values())
    event = 2 if codes == {1, 2} and all(map(NUMBER.fullmatch, meanings)) else 1  # as in R
    if not codes <= {event - 1, event}:
        return None
    return sorted(text for text, code in meanings.items() if code == event)


def _meaning(text: str) -> float:
    code = text.partition(":")[0].strip().lower()  # cBioPortal's 1:DECEASED
    return 0 if _NO_EVENT.fullmatch(code) else 1 if _EVENT.fullmatch(code) else number(code)


def _may_mark_censoring(name: str, texts: list[str]) -> bool:
    """Under `censored` or `alive`, some mark the events with 1 or yes, and some the others."""
    bare = all(re.fullmatch(r"[\d.]+|t(rue)?|f(alse)?|y(es)?|no?", t.lower()) for t in texts)
    return bare and bool(re.search(r"cens|cnsr|alive|living|survived", name, re.IGNORECASE))


def survival_hint(name: str, columns: Columns) -> list[str]:
    """A note if the classes are events whose times stand beside them."""
    texts = set(columns[name].tolist()) - {""}
    if len(texts) != 2 or not _events(list(texts)):
        return []
    times = [
        key
        for key, cells in columns.items()
        if key != name and vocabulary.is_time(key) and _mostly_numbers(cells)
    ]
    if not times:
        return []
    time = max(times, key=lambda key: len(_words(key) & _words(name)))
    return [
        f"'{name}' looks like an event, with its time in '{time}'. As classes they ignore how long"
        f" each sample was followed: use --survival {time},{name}."
    ]


def _mostly_numbers(cells: Names) -> bool:
    return len({cell for cell in cells.tolist() if NUMBER.fullmatch(cell)}) > 4


def _words(name: str) -> set[str]:
    return set(re.findall(r"[a-z]+", name.lower()))


def check_outcome(study: Study, column: str) -> None:
    """Refuse an outcome that nothing could be trained on."""
    outcome: Outcome | None = study.outcome
    if isinstance(outcome, Survival) and (events := int(outcome.event.sum())) < FEWEST_EVENTS:
        raise InputError(
            f"{study.name}: too few events. '{column}' has {amount(events, 'event')}, and at least"
            f" {FEWEST_EVENTS} are needed."
        )
    if isinstance(outcome, Survival) and len(set(outcome.time.tolist())) == 1:
        raise InputError(f"{study.name}: all samples have the same time. {_FOR_CLASSES}")
    if isinstance(outcome, Values) and (count := len(set(outcome.values.tolist()))) < 3:
        raise InputError(
            f"{study.name}: '{column}' has only {amount(count, 'value')}. {_FOR_CLASSES}"
        )
    if isinstance(outcome, Classes):
        _check_classes(study.name, Counter(outcome.labels.tolist()), column)


def _check_classes(place: str, sizes: Counter[str], column: str) -> None:
    if len(sizes) < 2:
        found = f"there is only one class, {listing(sizes)}" if sizes else "no sample has a class"
        raise InputError(f"{place}: {found}. At least two classes are needed.")
    if len(sizes) <= 5:
        return
    many = f"{len(sizes):,} different labels for {sizes.total():,} samples ({listing(sizes, 3)})"
    values = np.array([number(text) for text in sizes])
    numbered = not np.any(np.nan_to_num(values, posinf=0) % 1) and values.max() < 1.5 * len(values)
    crowded = len(sizes) > sizes.total() / 2
    measured = crowded or _AMOUNT.search(column) or (len(sizes) > 10 and not numbered)
    if measured and np.isfinite(values).mean() > 0.8:  # ages may end in 90+
        raise InputError(
            f"{place}: {many}. These are measurements, not classes: to predict them, use"
            f" --outcome {column} (dataset.outcome in a spec)."
        )
    if crowded:
        raise InputError(f"{place}: {many}. These look like names or measurements, not classes.")
