"""Making a table's names unique, and leaving out what cannot be used, with a note for each."""

from collections import Counter
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from genesel.core.errors import InputError, did_you_mean
from genesel.core.study import Study, made_unique
from genesel.core.wording import amount, listing
from genesel.readers.table import Request, Table
from genesel.readers.views import part

Mask = NDArray[np.bool_]


def with_genes(data: Study, kept: Mask) -> Study:
    if kept.all():
        return data
    described = {key: texts[kept] for key, texts in data.gene_table.items()}
    values = part(data.values, np.ones(len(data.samples), bool), kept)
    return replace(data, values=values, genes=data.genes[kept], gene_table=described)


def with_unique_names(data: Study) -> Study:
    samples, genes = data.samples.tolist(), data.genes.tolist()
    if all(len({"", *names}) > len(names) for names in (samples, genes)):
        return data
    samples, genes = _filled(samples, "sample"), _filled(genes, "gene")
    if repeated := _repeated(samples):
        raise InputError(
            f"{data.name}: more than one sample is named {listing(repeated)}. Give each its own"
            " name; --groups keeps replicates together."
        )
    if repeated := _repeated(genes):
        data = data.noted(f"Repeated gene names were numbered (#2, #3): {listing(repeated, 3)}.")
    return replace(data, samples=np.array(samples), genes=np.array(made_unique(genes), dtype=str))


def _filled(names: list[str], kind: str) -> list[str]:
    return [name or f"{kind}_{position}" for position, name in enumerate(names, 1)]


def _repeated(names: list[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]


def usable_part(data: Study, table: Table, request: Request) -> Study:
    held = isinstance(data.values, np.ndarray)  # any other matrix has no gaps
    missing = np.isnan(data.values) if held else np.zeros((len(data.samples), 1), bool)
    no_sample, no_gene = np.zeros(len(data.samples), bool), np.zeros(len(data.genes), bool)
    predicting = bool(request.expected_genes)
    unlabelled = np.asarray(data.classes == "") if request.need_labels else no_sample
    empty = missing.all(axis=1) & ~unlabelled if data.genes.size else no_sample
    samples = ~(unlabelled | empty)
    unmeasured = missing[samples].all(axis=0) if samples.any() and not predicting else no_gene
    ignored = _ignored(data, table, request)
    coded = no_gene if predicting or not held else _class_codes(data, samples)
    notes = [
        f"Left out {amount(int(mask.sum()), noun)} {why}: {listing(names[mask].tolist())}."
        for mask, names, noun, why in [
            (unlabelled, data.samples, "sample", "without a label"),
            (empty, data.samples, "sample", "without values"),
            (unmeasured, data.genes, "gene", "without values"),
            (ignored, data.genes, "gene", "as asked"),
            (coded, data.genes, "column", "holding the classes as numbers"),
        ]
        if mask.any()
    ]
    genes = ~(unmeasured | ignored | coded)
    if not genes.any() or empty.all():
        raise InputError(" ".join([f"{data.name}: no gene with numbers was found.", *data.notes]))
    if not samples.all():
        data = data.described_by(np.flatnonzero(samples), part(data.values, samples, ~no_gene))
    data = with_genes(data, genes)
    if missing.any() and (count := np.count_nonzero(np.isnan(data.values))):
        notes.append(f"{amount(int(count), 'value')} missing.")
    return data.noted(*notes)


def _ignored(data: Study, table: Table, request: Request) -> Mask:
    names = [name for name in request.ignore if name not in table.ignored]
    for name in names:
        # A table to predict need not have all that the training table had.
        if name not in data.genes and name not in table.sample_data and not request.expected_genes:
            hint = did_you_mean(name, [*table.sample_data, *data.genes.tolist()])
            raise InputError(f"{data.name}: no column or row '{name}' to ignore.{hint}")
    return np.isin(data.genes, names) if names else np.zeros(len(data.genes), bool)


def _class_codes(data: Study, samples: Mask) -> Mask:
    """The columns that only number the classes. As genes they would give away the answer."""
    coded = np.zeros(len(data.genes), bool)
    if data.classes is None or not coded.size:
        return coded
    rows = np.flatnonzero(samples)
    _, firsts, classes = np.unique(data.classes[rows], return_index=True, return_inverse=True)
    if len(firsts) < 2 or len(rows) < 2 * len(firsts):
        return coded
    codes = data.values[rows[firsts]]
    whole = codes == codes.round()
    if len(rows) < 30 and whole.mean() > 0.9:  # among few counts, a real gene can look like this
        return coded
    small = (whole & (np.abs(codes) <= len(firsts))).all(axis=0)
    columns = np.flatnonzero(small & (codes != codes[0]).any(axis=0))
    same = data.values[np.ix_(rows, columns)] == codes[np.ix_(classes, columns)]
    coded[columns] = same.all(axis=0)
    return coded
