"""Which records of a table are samples."""

import re
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from genesel.core.errors import InputError
from genesel.core.matrix import evenly
from genesel.core.wording import listing
from genesel.kernels.arrays import Floats, Ints, Mask
from genesel.readers.files import printable, stem
from genesel.readers.layout.view import View, whole_and_distinct
from genesel.readers.names import vocabulary
from genesel.readers.names.samples import listed_among
from genesel.readers.table import Request

_MAXQUANT = "LFQ intensity "


@dataclass(frozen=True)
class Records:
    samples: Ints
    annotations: list[int]
    passed_over: list[str] = field(default_factory=list)  # other measures of the same samples
    own_name: list[str] | None = None  # of a lone sample whose columns name its measures
    notes: tuple[str, ...] = ()


def find_samples(view: View, wordy: Mask, request: Request) -> Records:
    names = view.record_names
    is_annotation = np.isin(names, request.ignore) if request.ignore else np.zeros(len(names), bool)
    is_annotation[0] |= view.in_rows or request.declared_genes
    if not request.declared_genes:
        is_annotation |= _annotations(view, wordy, request)
    samples, annotations = np.flatnonzero(~is_annotation), np.flatnonzero(is_annotation).tolist()
    if not samples.size:
        raise InputError(f"{view.grid.path}: no sample with numbers was found.")
    if view.in_rows and request.layer is not None:
        raise InputError(f"{view.grid.path}: it has one kind of values, and no '{request.layer}'.")
    if view.in_rows:
        return Records(samples, annotations)
    return _one_kind(view, samples, annotations, request)


def _annotations(view: View, wordy: Mask, request: Request) -> Mask:
    names, listed = view.record_names, request.listed_samples
    by_name = vocabulary.is_summary if view.in_rows else vocabulary.is_gene_data
    found = np.array([by_name(name) and name not in listed for name in names])
    for record in np.flatnonzero(wordy & ~found).tolist():
        last = np.flatnonzero(np.isinf(view.numbers[record]))[-1]
        found[record] = not record or (
            names[record] not in listed and view.holds_words(record, last)
        )
    corner = names[0]
    if view.in_rows or vocabulary.heads_names(corner) or vocabulary.is_label(corner):
        found[0] = True
    elif corner not in listed and not found[0]:  # numbers, so perhaps the genes' ids
        found[0] = corner in request.columns or _leads_with_ids(view.numbers, names)
    rest = np.flatnonzero(~found)
    if not view.in_rows and rest.size:
        known = listed_among([names[record] for record in rest], listed) if listed else set()
        unlisted = np.array([names[record] not in known for record in rest])
        found[rest] = unlisted & _no_samples(view, rest, unlisted)
    return found


def _leads_with_ids(numbers: Floats, names: list[str]) -> bool:
    like_next = _pattern(names[0]) == _pattern(names[1]) and not names[0].isalpha()
    return whole_and_distinct(numbers[0]) and not like_next


def _pattern(name: str) -> str:
    return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "0", name))


def _no_samples(view: View, records: Ints, unlisted: Mask) -> Mask:
    """Columns named unlike the samples, whose name or values say that they are none."""
    names = [view.record_names[record] for record in records]
    found = np.zeros(len(records), bool)
    if not unlisted.any():
        return found
    if np.count_nonzero(~unlisted) > 1:  # the label file tells which columns' text matters
        text = np.isinf(view.numbers[records])
        found |= (text & ~text[~unlisted].any(axis=0)).any(axis=1)
    statistical = np.array(list(map(vocabulary.is_statistic, names)))
    patterns = list(map(_pattern, names))
    usual = Counter(p for p, odd in zip(patterns, statistical, strict=True) if not odd)
    commonest = max(usual.values(), default=0)
    odd = np.array([2 * usual[pattern] <= commonest for pattern in patterns])
    if odd.all() or not odd.any():
        return found
    some = view.numbers[np.ix_(records, evenly(view.numbers.shape[1], 2000))]
    beside_statistics = any(map(vocabulary.is_test_result, view.record_names))
    measures = np.array(list(map(vocabulary.is_measure, names)))
    unlike = _unlike(some, some[~odd]) if np.count_nonzero(~odd) > 1 else np.zeros(len(odd), bool)
    wordless = np.array([len(name) == 1 and not beside_statistics for name in names])  # t, B, F
    return found | (odd & ((statistical & ~wordless) | (unlike & ~measures)))


def _unlike(values: Floats, samples: Floats) -> Mask:
    """Records whose values lie elsewhere than the samples', or are their mean, sum or spread."""
    usable = np.isfinite(samples).all(axis=0)
    if np.count_nonzero(usable) < 10:
        return np.zeros(len(values), bool)
    values, samples = values[:, usable], samples[:, usable]
    with np.errstate(invalid="ignore"):
        outside = np.mean((values < samples.min()) | (values > samples.max()), axis=1) > 0.5
    summaries = samples.mean(axis=0), samples.sum(axis=0), samples.std(axis=0, ddof=1)
    same = [np.isclose(values, summary, 1e-3, 0.006).all(axis=1) for summary in summaries]
    return outside | np.any(same, axis=0)


def _one_kind(view: View, samples: Ints, annotations: list[int], request: Request) -> Records:
    """Of a table with several measures of each sample, those of one kind."""
    path, layer = view.grid.path, request.layer
    names = [view.record_names[record] for record in samples]
    listed = not request.listed_samples.isdisjoint(names)
    lone = not listed and all(map(vocabulary.is_measure, names))
    if lone:
        layer = layer or min(names, key=vocabulary.measure_rank)
    elif layer is None and not listed and any(name.startswith(_MAXQUANT) for name in names):
        layer = _MAXQUANT.strip()
    if layer is None:
        return Records(samples, annotations)
    chosen = np.array([layer == name if lone else layer in name for name in names])
    if not chosen.any():
        raise InputError(f"{path}: no column holds '{layer}'. There is {listing(names, 8)}.")
    others = [name for name, taken in zip(names, chosen, strict=True) if not taken]
    note = f"{'The file is one sample. Its' if lone else 'The'} values are from '{layer}'"
    notes = (f"{note}; --layer chooses others.",) if others else ()
    return Records(
        samples[chosen],
        annotations,
        others,
        [_lone_name(view, annotations)] if lone else None,
        notes,
    )


def _lone_name(view: View, annotations: list[int]) -> str:
    """From a column, or else from the file. salmon and kallisto name only its folder."""
    for record in annotations:
        if vocabulary.is_sample_id(view.record_names[record]):
            names = set(view.records([record])[0][1:])
            if len(names) == 1:
                return names.pop()
    path = view.grid.path
    by_folder = stem(path) in ("quant", "abundance")
    return printable(path.resolve().parent.name if by_folder else stem(path))
