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


def without_ignored(table: Table, request: Request) -> Study:
    study = table.data
    names = [name for name in request.ignore if name not in table.ignored]
    others = [*table.sample_data, *study.sample_table]
    for name in names:
        # A table to predict need not have all that the training table had.
        if name not in study.genes and name not in others and not request.expected_genes:
            hint = did_you_mean(name, [*others, *study.genes.tolist()])
            raise InputError(f"{study.name}: no column or row '{name}' to ignore.{hint}")
    return _without_genes(study, np.isin(study.genes, names), "gene", "as asked")


def usable_part(study: Study, request: Request) -> Study:
    if request.need_labels and study.outcome is not None:
        what = "a label" if study.classes is not None else "an outcome"
        study = _without_samples(study, ~study.outcome.known, f"without {what}")
    gaps = isinstance(study.values, np.ndarray) and np.isnan(study.values.sum())
    if gaps and not np.isnan(study.values[:]).all():
        study = _without_samples(study, np.isnan(study.values[:]).all(axis=1), "without values")
    if not request.expected_genes and isinstance(study.values, np.ndarray):
        if gaps:
            study = _without_genes(
                study, np.isnan(study.values).all(axis=0), "gene", "without values"
            )
        codes = _class_codes(study, np.ones(len(study.samples), bool))
        study = _without_genes(study, codes, "column", "holding the classes as numbers")
    missing = int(np.isnan(study.values[:]).sum()) if gaps else 0
    if missing == np.prod(study.values.shape):
        raise InputError(" ".join([f"{study.name}: no gene with numbers was found.", *study.notes]))
    return study.noted(f"{amount(missing, 'value')} missing.") if missing else study


def _without_samples(study: Study, unwanted: Mask, why: str) -> Study:
    if not unwanted.any():
        return study
    note = _left_out(study.samples[unwanted].tolist(), "sample", why)
    if unwanted.all():
        raise InputError(f"{study.name}: no sample is left. {note}")
    values = part(study.values, ~unwanted, np.ones(len(study.genes), bool))
    study = study.described_by(np.flatnonzero(~unwanted), values)
    return replace(study, outcome=study.outcome and study.outcome.narrowed()).noted(note)


def _without_genes(study: Study, unwanted: Mask, noun: str, why: str) -> Study:
    if not unwanted.any():
        return study
    return with_genes(study, ~unwanted).noted(_left_out(study.genes[unwanted].tolist(), noun, why))


def _left_out(names: list[str], noun: str, why: str) -> str:
    return f"Left out {amount(len(names), noun)} {why}: {listing(names)}."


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
