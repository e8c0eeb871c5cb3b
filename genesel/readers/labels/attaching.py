"""Gathering what is known of a table's samples, and giving each column its role."""

from dataclasses import replace

import numpy as np

from genesel.core.errors import InputError, did_you_mean
from genesel.core.matrix import dense
from genesel.core.outcome import Outcome, Values
from genesel.core.study import Columns, Study
from genesel.core.wording import amount, listing
from genesel.kernels.arrays import Mask, Names
from genesel.readers.cleaning import without_ignored
from genesel.readers.grids.cells import spell
from genesel.readers.labels import outcomes
from genesel.readers.labels.joining import Joined, join
from genesel.readers.labels.roles import GivenColumn, Roles
from genesel.readers.names import vocabulary
from genesel.readers.names.samples import match_samples
from genesel.readers.subsets import with_genes
from genesel.readers.table import Request, Table

_SIDES = dict.fromkeys(["train", "training", "discovery"], "train")
_SIDES |= dict.fromkeys(["test", "testing", "validation", "holdout"], "test")


def gathered(table: Table, roles: Roles, request: Request) -> tuple[Study, list[str]]:
    """The study with all sample data in its `sample_table`, and the columns of its outcome."""
    file, name = roles.file, table.data.name
    table = replace(table, data=without_ignored(table, request))
    joined = join(file, table) if file else Joined({})
    given = {key: _aligned(vector, key, table) for key, vector in roles.vectors.items()}
    outside = joined.columns | given
    study, own = _without_named_genes(table, request.columns.difference(joined.columns))
    known = {key: outcomes.known_texts(texts) for key, texts in (own | outside).items()}
    known = study.sample_table | known
    source = {key: known[key] for key in (outside if file else known)}
    place = str(file.path) if file else name
    columns, notes = roles.outcome, []
    may_guess = request.find_classes or roles.kind != "classes"
    if not columns and not file and table.own_labels:
        columns = [table.own_labels]
    elif not columns and may_guess and (file or study.outcome is None):
        free = {k: v for k, v in source.items() if k not in (*roles.design, *request.ignore)}
        columns = _usual_column(free, place, roles, request.need_labels, joined)
        if columns and (not file or len(free) > 1):
            notes.append(f"The {roles.kind} are from '{columns[0]}'.")
    for key in columns:
        _require(key, source, place, joined)
    for key in roles.design:
        hint = "" if file else " It may also stand in a file that --labels names."
        _require(key, known, f"{name} and {place}" if file else name, joined, hint)

    spent = {table.names_from, *roles.design, *(() if file else columns)}
    if unused := [key for key in own if key not in spent and any(own[key])]:
        notes.append(f"Left out as not genes: {listing(unused, 12)}.")
    empty = (key for key, texts in own.items() if key not in outside and not any(texts))
    unwanted = {table.names_from, *request.ignore, *empty} - {*columns, *roles.design}
    kept = {key: texts for key, texts in known.items() if key not in unwanted}
    study = replace(study, sample_table=kept)
    return study.noted(*notes, *joined.notes, *(file.notes if file else ())), columns


def _without_named_genes(table: Table, named: frozenset[str]) -> tuple[Study, dict[str, list[str]]]:
    """A column that has a role is no gene, though its format declares it one."""
    study = table.data
    own = dict(table.sample_data)
    is_named = np.isin(study.genes, list(named.difference(own)))
    for gene in np.flatnonzero(is_named):
        cells = dense(study.values[:], np.array([gene])).ravel().tolist()
        own[str(study.genes[gene])] = list(map(spell, cells))
    return with_genes(study, ~is_named), own


def _aligned(vector: GivenColumn, role: str, table: Table) -> list[str]:
    samples, place = table.data.samples.tolist(), table.data.name
    if vector.samples is None:
        if len(vector.texts) != len(samples):
            raise InputError(
                f"{place} has {amount(len(samples), 'sample')}, but '{role}' has"
                f" {amount(len(vector.texts), 'value')}."
            )
        return vector.texts
    found = match_samples(samples, vector.samples).found
    texts = dict(zip(vector.samples, vector.texts, strict=True))
    if not found or len(texts) < len(vector.samples):
        raise InputError(
            f"The index of '{role}' ({listing(vector.samples, 3)}) does not name each sample of"
            f" {place} ({listing(samples, 3)}) once. Give an array to go by position."
        )
    return [texts[found[sample]] if sample in found else "" for sample in samples]


def _require(name: str, source: Columns, place: str, joined: Joined, hint: str = "") -> None:
    if name in joined.disputed:
        sample = joined.disputed[name]
        raise InputError(f"{place}: sample '{sample}' has two rows that differ in '{name}'.")
    if name not in source:
        others = f" There is {listing(source, 12)}." if source else ""
        raise InputError(
            f"{place}: no column '{name}'.{did_you_mean(name, source) or others + hint}"
        )
    if not np.array_equal(source.get(f"{name}#2", source[name]), source[name]):
        raise InputError(f"{place}: two columns that differ are named '{name}'.")


def _usual_column(
    source: Columns, place: str, roles: Roles, needed: bool, joined: Joined
) -> list[str]:
    in_file = roles.file is not None
    if in_file and len(source) + len(joined.disputed) == 1:
        return [*source, *joined.disputed]
    usual = list(filter(vocabulary.is_label, [*source, *joined.disputed]))
    if len(usual) == 1 and roles.kind == "classes":
        return usual
    if not needed and not in_file:
        return []
    sizes = {key: len(set(texts.tolist()) - {""}) for key, texts in source.items()}
    candidates = [key for key in source if 1 < sizes[key] < np.count_nonzero(source[key])] or usual
    if roles.kind != "classes":
        raise InputError(f"{place}: name the column, as {place}:COLUMN, of {listing(source, 12)}.")
    if in_file and len(candidates) == 1 and not joined.disputed:
        return candidates
    if not needed and roles.covariates:  # the file may be there for those alone
        return []
    how = f"--labels {place}:COLUMN" if in_file else "--labels COLUMN or --labels FILE"
    found = f"Candidates: {listing(candidates, 12)}." if candidates else "No column looks like it."
    raise InputError(f"{place}: say where the classes are, with {how} (dataset.labels). {found}")


def with_roles(study: Study, roles: Roles, columns: list[str], needed: bool) -> Study:
    """Move the named columns out of the `sample_table`. `columns` are those of the outcome."""
    known = study.sample_table
    if "groups" in roles.declined:
        study = replace(study, groups=None)
    if "cohort" in roles.declined:
        study = replace(study, cohorts=None)
    if columns:
        outcome, notes = _outcome(study, roles, columns, needed)
        study = replace(study, outcome=outcome).noted(*notes)
    used = np.ones(len(study.samples), bool) if study.outcome is None else study.outcome.known
    if roles.groups:
        study = replace(study, groups=_in_one_spelling(known[roles.groups]))
    if roles.cohort:
        if lacking := study.samples[used & (known[roles.cohort] == "")].tolist():
            raise InputError(
                f"{study.name}: sample '{lacking[0]}' has no cohort in '{roles.cohort}'."
            )
        study = replace(study, cohorts=_in_one_spelling(known[roles.cohort]))
    if roles.split:
        study = replace(study, split=_sides(study, roles.split, used))
    covariates = study.covariates | {name: known[name] for name in roles.covariates}
    for name, texts in covariates.items():
        if needed and len(set(texts[used].tolist()) - {""}) < 2:
            raise InputError(f"{study.name}: the covariate '{name}' does not vary.")
    rest = {key: texts for key, texts in known.items() if key not in (*columns, *roles.design)}
    return replace(study, sample_table=rest, covariates=covariates)


def _sides(study: Study, column: str, used: Mask) -> Names:
    texts = study.sample_table[column]
    sides = np.array([_SIDES.get(text.lower(), "") for text in texts.tolist()])
    if (unfit := used & (sides == "")).any():
        raise InputError(
            f"{study.name}, column '{column}': sample '{study.samples[unfit][0]}' has"
            f" '{texts[unfit][0]}', not 'train' or 'test'."
        )
    return sides


def _outcome(
    study: Study, roles: Roles, columns: list[str], needed: bool
) -> tuple[Outcome, list[str]]:
    known, place = study.sample_table, str(roles.file.path) if roles.file else study.name
    for name in columns:
        if needed and not any(known[name]):
            what = "class" if roles.kind == "classes" else "value"
            raise InputError(f"{place}: '{name}' gives no sample a {what}.")
    if roles.kind == "survival":
        survival, note = outcomes.read_survival(
            known, columns, roles.event_value, study.samples, place
        )
        return survival, [note]
    texts, place = known[columns[0]], f"{place}, column '{columns[0]}'"
    if roles.kind == "values":
        return Values(outcomes.read_values(texts, study.samples, place)), []
    hint = outcomes.survival_hint(columns[0], known) if needed else []
    return outcomes.read_classes(texts, place), hint


def _in_one_spelling(texts: Names) -> Names:
    """Merging spellings can only keep more samples together."""
    spellings: dict[str, str] = {}
    return np.array([spellings.setdefault(text.casefold(), text) for text in texts.tolist()])
