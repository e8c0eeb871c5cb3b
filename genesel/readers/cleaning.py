"""Making a table's names unique, and leaving out what cannot be used, with a note for each."""

from collections import Counter
from dataclasses import replace

import numpy as np

from genesel.core.errors import InputError, did_you_mean
from genesel.core.matrix import has_gaps
from genesel.core.study import Study, made_unique
from genesel.core.wording import amount, listing
from genesel.kernels.arrays import Mask
from genesel.readers.names.controls import named_controls
from genesel.readers.outcome_copies import outcome_copies
from genesel.readers.subsets import left_out, with_genes, with_samples
from genesel.readers.table import Request, Table


def with_unique_names(data: Study) -> Study:
    samples, genes = data.samples.tolist(), data.genes.tolist()
    if all(len({"", *names}) > len(names) for names in (samples, genes)):
        return data
    samples, genes = _filled(samples, "sample"), _filled(genes, "gene")
    if repeated := repeats(samples):
        raise InputError(
            f"{data.name}: more than one sample is named {listing(repeated)}. Give each its own"
            " name; --groups keeps replicates together."
        )
    if repeated := repeats(genes):
        data = data.noted(f"Repeated gene names were numbered (#2, #3): {listing(repeated, 3)}.")
    return replace(data, samples=np.array(samples), genes=np.array(made_unique(genes), dtype=str))


def _filled(names: list[str], kind: str) -> list[str]:
    return [name or f"{kind}_{position}" for position, name in enumerate(names, 1)]


def repeats(names: list[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]


def without_controls(study: Study, request: Request) -> Study:
    controls = named_controls(study.genes.tolist())
    controls[controls] = [name not in request.expected_genes for name in study.genes[controls]]
    return _without_genes(study, controls, "control", "of the assay")


def without_ignored(table: Table, request: Request) -> Study:
    study = table.data
    names = [name for name in request.ignore if name not in table.ignored]
    names = [name for name, gone in zip(names, named_controls(names), strict=True) if not gone]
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
    gaps = has_gaps(study.values)
    if gaps and not (empty := np.isnan(study.values[:]).all(axis=1)).all():
        study = _without_samples(study, empty, "without values")
    if not request.expected_genes and isinstance(study.values, np.ndarray):
        if gaps:
            empty = np.asarray(np.isnan(study.values).all(axis=0))
            study = _without_genes(study, empty, "gene", "without values")
        copies = outcome_copies(study)
        study = _without_genes(study, copies, "column", "holding the outcome as numbers")
    missing = int(np.isnan(study.values[:]).sum()) if gaps else 0
    if missing == np.prod(study.values.shape):
        raise InputError(" ".join([f"{study.name}: no gene with numbers was found.", *study.notes]))
    return study.noted(f"{amount(missing, 'value')} missing.") if missing else study


def _without_samples(study: Study, unwanted: Mask, why: str) -> Study:
    if not unwanted.any():
        return study
    note = left_out(study.samples[unwanted].tolist(), "sample", why)
    if unwanted.all():
        raise InputError(f"{study.name}: no sample is left. {note}")
    study = with_samples(study, ~unwanted)
    return replace(study, outcome=study.outcome and study.outcome.narrowed()).noted(note)


def _without_genes(study: Study, unwanted: Mask, noun: str, why: str) -> Study:
    if not unwanted.any():
        return study
    return with_genes(study, ~unwanted).noted(left_out(study.genes[unwanted].tolist(), noun, why))
