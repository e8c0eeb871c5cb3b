"""Classes, groups and the split: which sample data gives them, and what its texts mean."""

from collections import Counter
from dataclasses import replace
from unicodedata import normalize

import numpy as np

from genesel.core.errors import InputError, did_you_mean
from genesel.core.outcome import Classes
from genesel.core.study import Study
from genesel.core.wording import listing
from genesel.kernels.arrays import Names
from genesel.readers import vocabulary
from genesel.readers.cells import MISSING, NUMBER
from genesel.readers.label_files import LabelFile, join
from genesel.readers.table import Request, SampleData, Table

_SIDES = dict.fromkeys(["train", "training", "discovery"], "train")
_SIDES |= dict.fromkeys(["test", "testing", "validation", "holdout"], "test")


def attach_labels(
    table: Table, request: Request, file: LabelFile | None, column: str | None
) -> Study:
    """Give the samples their classes (empty if unknown), groups and sides of the split.

    `column` names the classes' column in the label file, or without a file in the table.
    """
    data, needed = table.data, request.need_labels
    joined = join(file, table) if file else {}
    known = table.sample_data | joined
    source, place = (joined, str(file.path)) if file else (table.sample_data, data.name)
    used = request.columns.union(request.ignore)
    free = {key: texts for key, texts in source.items() if key not in used}
    if column is None and not file:
        column = table.own_labels
    if column is None:
        column = _usual_column(free, place, needed or bool(file), in_file=bool(file))
        if column and (not file or len(free) > 1):
            data = data.noted(f"The classes are from '{column}'.")
    if column is not None:
        texts = _column(source, column, place)
        if needed and not any(texts):
            raise InputError(f"{place}: '{column}' gives no sample a class.")
        data = replace(data, outcome=Classes.of(_classes(texts, column, place)))
    places = f"{data.name} and {place}" if file else place
    if request.groups is not None:
        data = replace(data, groups=_groups(_column(known, request.groups, places)))
    if request.cohort is not None:
        data = replace(data, cohorts=_groups(_column(known, request.cohort, places)))
    if request.split is not None:
        sides = _column(known, request.split, places)
        data = replace(data, split=_split(sides, data, f"{places}, column '{request.split}'"))
    spent = {table.names_from, request.groups, request.split, None if file else column}
    unused = [key for key in table.sample_data if key not in spent and any(known[key])]
    notes = [f"Left out as not genes: {listing(unused, 12)}."] if unused else []
    roles = {table.names_from, column, *request.columns, *request.ignore}
    rest = {key: np.array(_texts(texts)) for key, texts in known.items() if key not in roles}
    data = replace(data, sample_table=rest)
    return data.noted(*notes, *(file.notes if file else ()))


def _column(source: SampleData, name: str, place: str) -> list[str]:
    if name not in source:
        others = f" There is {listing(source, 12)}." if source else ""
        raise InputError(f"{place}: no column '{name}'.{did_you_mean(name, source) or others}")
    if source.get(f"{name}#2", source[name]) != source[name]:
        raise InputError(f"{place}: two columns that differ are named '{name}'.")
    return _texts(source[name])


def _texts(cells: list[str]) -> list[str]:
    texts = (normalize("NFC", text.strip()) for text in cells)
    return ["" if text.lower() in MISSING else text for text in texts]


def _usual_column(source: SampleData, place: str, needed: bool, in_file: bool) -> str | None:
    if in_file and len(source) == 1:
        return next(iter(source))
    usual = list(filter(vocabulary.is_label, source))
    if len(usual) == 1:
        return usual[0]
    if not needed:
        return None
    sizes = {key: len(set(texts)) for key, texts in source.items()}
    candidates = [key for key in source if 1 < sizes[key] < len(source[key])] or usual
    if in_file and len(candidates) == 1:
        return candidates[0]
    how = f"--labels {place}:COLUMN" if in_file else "--labels COLUMN or --labels FILE"
    found = f"Candidates: {listing(candidates, 12)}." if candidates else "No column looks like it."
    raise InputError(f"{place}: say where the classes are, with {how} (dataset.labels). {found}")


def _sameness(text: str) -> str | float:
    """Equal for two spellings of what may be one name."""
    if NUMBER.fullmatch(text) and not text.startswith("00"):
        return float(text.replace(",", ".").replace("−", "-"))
    return " ".join(normalize("NFKC", text).casefold().split()).rstrip(".")


def _classes(texts: list[str], column: str, place: str) -> Names:
    # Not merged, as they can be two classes (the genotypes AA and Aa).
    spellings: dict[str | float, str] = {}
    for text in dict.fromkeys(texts):
        other = spellings.setdefault(_sameness(text), text)
        if other != text:
            raise InputError(
                f"{place}: '{column}' has both '{other}' and '{text}'. Spell them alike if they"
                " are one class, and further apart if they are two."
            )
    return np.array(texts)


def _groups(texts: list[str]) -> Names:
    """Spellings are merged, which can only keep more samples together. No name is no group."""
    spellings: dict[str, str] = {}
    return np.array([spellings.setdefault(text.casefold(), text) for text in texts])


def _split(texts: list[str], data: Study, place: str) -> Names:
    for index, text in enumerate(texts):
        if text.lower() not in _SIDES and (data.classes is None or data.classes[index]):
            sample = data.samples[index]
            raise InputError(f"{place}: sample '{sample}' has '{text}', not 'train' or 'test'.")
    return np.array([_SIDES.get(text.lower(), "") for text in texts])


def check_classes(data: Study) -> None:
    """Refuse labels that no classifier could be trained on."""
    sizes = Counter([] if data.classes is None else data.classes.tolist())
    if len(sizes) < 2:
        found = f"there is only one class, {listing(sizes)}" if sizes else "no sample has a class"
        raise InputError(f"{data.name}: {found}. At least two classes are needed.")
    if len(sizes) > max(5, sizes.total() / 2):
        raise InputError(
            f"{data.name}: {len(sizes):,} different labels for {sizes.total():,} samples"
            f" ({listing(sizes, 3)}). These look like names or measurements, not classes."
        )
