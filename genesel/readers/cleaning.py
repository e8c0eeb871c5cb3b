"""Making a table's names unique, and leaving out what cannot be used, with a note for each."""

from collections import Counter
from dataclasses import replace

import numpy as np

from genesel.core.errors import InputError, did_you_mean
from genesel.core.matrix import evenly
from genesel.core.outcome import Classes, Survival, Values
from genesel.core.study import Study, made_unique
from genesel.core.wording import amount, listing
from genesel.kernels.arrays import Floats, Ints, Mask
from genesel.readers.names.controls import named_controls
from genesel.readers.names.genes import known_genes
from genesel.readers.subsets import part
from genesel.readers.table import Request, Table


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
    gaps = isinstance(study.values, np.ndarray) and np.isnan(study.values.sum())
    if gaps and not np.isnan(study.values[:]).all():
        study = _without_samples(study, np.isnan(study.values[:]).all(axis=1), "without values")
    if not request.expected_genes and isinstance(study.values, np.ndarray):
        if gaps:
            empty = np.asarray(np.isnan(study.values[:]).all(axis=0))
            study = _without_genes(study, empty, "gene", "without values")
        study = _without_genes(
            study, _outcome_copies(study), "column", "holding the outcome as numbers"
        )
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


def _outcome_copies(study: Study) -> Mask:
    """The columns that only repeat the outcome. As genes they would give away the answer."""
    outcome, copies = study.outcome, np.zeros(len(study.genes), bool)
    if outcome is None or not copies.size:
        return copies
    rows = np.flatnonzero(outcome.known)
    if not isinstance(outcome, Classes):
        amounts = outcome.time if isinstance(outcome, Survival) else outcome.values
        copies[_in_line_with(study.values[:], rows, amounts[rows])] = True
    if not isinstance(outcome, Values):
        copies[_class_codes(study, rows, outcome.strata[rows])] = True
    return copies


def _in_line_with(values: Floats, rows: Ints, amounts: Floats) -> Ints:
    """The columns that hold these amounts, in any unit."""
    columns = np.arange(values.shape[1] if len(rows) >= 8 else 0)
    for some in (evenly(len(rows), 12), slice(None)):
        block, target = values[np.ix_(rows[some], columns)], amounts[some]
        block, target = block - block.mean(axis=0), target - target.mean()
        spread = (block**2).sum(axis=0) * (target @ target)
        columns = columns[(target @ block) ** 2 > 0.99999 * spread]
    return columns


def _class_codes(study: Study, rows: Ints, classes: Ints) -> Ints:
    """The columns that number the classes, but for genes that happen to."""
    values, names = study.values[:], study.genes
    _, firsts, classes = np.unique(classes, return_index=True, return_inverse=True)
    if len(firsts) < 2 or len(rows) < 2 * len(firsts):
        return np.zeros(0, np.int64)
    codes = values[rows[firsts]]
    whole = codes == codes.round()
    small = (whole & (np.abs(codes) <= len(firsts))).all(axis=0)
    columns = np.flatnonzero(small & (codes != codes[0]).any(axis=0))
    columns = columns[
        (values[np.ix_(rows, columns)] == codes[np.ix_(classes, columns)]).all(axis=0)
    ]
    usual = whole.all(axis=0).sum() > max(len(columns), 0.05 * len(names))
    if not columns.size or (usual and len(rows) < 30):  # among few counts, chance can do this
        return columns[:0]
    stems = np.strings.rstrip(names, "0123456789.")
    akin = np.array([np.count_nonzero(stems == stems[column]) > 3 for column in columns])
    outermost = (columns == 0) | (columns == len(names) - 1)
    return columns[~known_genes(names[columns]) & (~akin | (outermost & ~usual))]
