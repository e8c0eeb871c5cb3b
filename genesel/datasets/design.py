"""Which samples belong together: as the user says, or as the sample table and the values show."""

import re
from dataclasses import replace

import numpy as np

from genesel.core.cells import looks_like_cells
from genesel.core.covariates import coded, covariates_of
from genesel.core.design import Design
from genesel.core.errors import InputError
from genesel.core.numbering import by_first_row, renumbered
from genesel.core.outcome import Classes
from genesel.core.study import Study
from genesel.core.wording import amount, listing
from genesel.datasets.replicates import components, identical, near_identical
from genesel.kernels.arrays import Ints, Names

MANY_CELLS = 30  # rows of one donor, on average, that are cells and not replicates
FEWEST_IN_A_COHORT = 4  # fewer give neither an offset nor a figure of their own
FEWEST_TO_TRAIN = 10  # samples, or a third of all, to be left when the largest cohort is held out

_ID = r"( ?(id|identifier|name|number|num|no|nr|code|barcode))?"
_PERSON = re.compile(
    r"(bcr )?(patient|subject|donor|individual|participant|person|animal|mouse|rat|cell ?line"
    rf"|case(?= ?(id|barcode|submitter id))( submitter)?){_ID}"
)
# The first kind that a table has is held out.
_COHORTS = [
    re.compile(rf"(cohort|study|data ?set|series|(study |collection )?site|cent(er|re)){_ID}"),
    re.compile(rf"(\w+ )*(batch|lab|laboratory|hospital|institution)( ?\d)?{_ID}"),
    re.compile(rf"(\w+ )?(plate|flow ?cell)|(seq|sequencing) run{_ID}"),
]
_TCGA_PATIENT = re.compile(r"TCGA[-.]\w\w[-.]\w{4}(?=[-.]\d\d)")


def recognised(study: Study, find_groups: bool = True, find_cohorts: bool = True) -> Study:
    """With the patient and batch columns of its sample table put to use, where none was named."""
    for name in _repeating(study, _PERSON)[:1]:
        people = study.sample_table[name]
        if find_cohorts and study.cohorts is None and _are_donors_of_cells(study, people):
            note = f"Each '{name}' is a cohort, and is held out whole."
            study = replace(study, cohorts=people).noted(note)
        elif find_groups and study.groups is None:
            note = f"Samples of one '{name}' stay together (--groups none parts them)."
            study = replace(study, groups=people).noted(note)
    if find_groups and study.groups is None:
        found = [_TCGA_PATIENT.match(sample) for sample in study.samples.tolist()]
        people = np.array([match[0] if match else "" for match in found])
        if _repeats(people):
            study = replace(study, groups=people).noted(
                "Samples of one TCGA patient stay together."
            )

    if find_cohorts and study.cohorts is None:
        names = [name for kind in _COHORTS for name in _repeating(study, kind)]
        names = [name for name in names if _are_batches(study, study.sample_table[name])]
        for name in names:
            _refuse_confounding(study, study.sample_table[name], f"column '{name}'")
        if names:
            note = f"Each '{names[0]}' is a cohort, held out whole (--cohort none mixes them)."
            study = replace(study, cohorts=study.sample_table[names[0]]).noted(note)
    return study


def designed(study: Study, find_near: bool = True) -> tuple[Study, Design]:
    """The samples as numbers, and the study with a note on the replicates that were found."""
    if study.cohorts is not None and len(np.unique(study.cohorts)) > 1:
        _refuse_confounding(study, study.cohorts, "cohort")
        study = _without_tiny_cohorts(study, study.cohorts)
    outcome, (groups, cohorts) = study.outcome, numbered_samples(study, find_near)
    assert outcome is not None
    named = _numbered(study.groups, len(study.samples))
    if merged := named.max() - groups.max():
        twins = study.samples[groups == groups[np.argmax(groups != named)]].tolist()
        study = study.noted(
            "Identical or near-identical samples stay on one side of every split"
            f" ({amount(merged, 'repeat')}; the first are {listing(twins, 3)})."
        )
    return study, Design(
        outcome,
        groups,
        cohorts,
        coded(covariates_of(study.covariates), study.covariates),
        None if study.split is None else study.split == "test",
        across_cohorts=cohorts is not None and _can_be_held_out(cohorts, groups),
        cells=study.cells,
    )


def numbered_samples(study: Study, find_near: bool = True) -> tuple[Ints, Ints | None]:
    """Their groups, and their cohorts if there are several."""
    assert study.outcome is not None
    cohorts = None
    if study.cohorts is not None and len(set(study.cohorts.tolist())) > 1:
        cohorts = by_first_row(study.cohorts)
    groups = components(_numbered(study.groups, len(study.samples)), identical(study.values))
    if find_near and not (study.cells or looks_like_cells(study.values)):
        levels = study.outcome.levels.clip(0)
        groups = components(groups, near_identical(study.values, levels, cohorts))
    return groups, cohorts


def cohort_names(study: Study) -> list[str]:
    """In the order of their numbers."""
    names = [] if study.cohorts is None else dict.fromkeys(study.cohorts.tolist())
    return [name or "(unknown)" for name in names]


def _repeating(study: Study, kind: re.Pattern[str]) -> list[str]:
    """The columns of this kind in which some samples share a value, and not all."""
    return [
        name
        for name, texts in study.sample_table.items()
        if kind.fullmatch(" ".join(re.findall(r"[^\W_]+", name.casefold()))) and _repeats(texts)
    ]


def _repeats(texts: Names) -> bool:
    named = texts[texts != ""]
    return 1 < len(np.unique(named)) < len(named)


def _are_donors_of_cells(study: Study, people: Names) -> bool:
    return len(people) >= MANY_CELLS * len(np.unique(people)) and not _classes_apart(study, people)


def _are_batches(study: Study, texts: Names) -> bool:
    levels = {text.casefold() for text in np.unique(texts).tolist()} - {""}
    is_a_split = all(re.match("train|test|valid", level) for level in levels)
    return not is_a_split and 2 * len(levels) <= len(texts) and study.split is None


def _classes_apart(study: Study, cohorts: Names) -> list[str]:
    """Classes that no cohort, nor any chain of cohorts, compares with the rest."""
    if not isinstance(classes := study.outcome, Classes):
        return []
    linked = components(classes.codes, renumbered(cohorts))
    apart = np.unique(classes.codes[linked != np.bincount(linked).argmax()])
    return [classes.names[code] for code in apart]


def _refuse_confounding(study: Study, cohorts: Names, source: str) -> None:
    if apart := _classes_apart(study, cohorts):
        assert study.classes is not None
        own = cohorts[np.isin(study.classes, apart)].tolist()
        raise InputError(
            f"{study.name}: the {source} coincides with the class: all samples of {listing(apart)}"
            f" and none of the rest are in {listing(own)}. A panel could not be told from a batch"
            " effect. If these are not batches, add --cohort none."
        )


def _numbered(names: Names | None, count: int) -> Ints:
    """An empty name stands alone."""
    if names is None:
        return np.arange(count)
    numbers = renumbered(names)
    return by_first_row(np.where(names == "", count + np.arange(count), numbers))


def _without_tiny_cohorts(study: Study, cohorts: Names) -> Study:
    """Each stays together as a group. Jointly they are one cohort, or join the next smallest."""
    names, numbers, sizes = np.unique(cohorts, return_inverse=True, return_counts=True)
    is_tiny = (sizes < FEWEST_IN_A_COHORT)[numbers]
    if not is_tiny.any():
        return study
    pooled = "(small cohorts)"
    if is_tiny.sum() < FEWEST_IN_A_COHORT and not is_tiny.all():
        pooled = names[np.where(sizes < FEWEST_IN_A_COHORT, np.inf, sizes).argmin()]
    own = _numbered(np.where(is_tiny & (cohorts != ""), numbers.astype(str), ""), len(cohorts))
    groups = components(_numbered(study.groups, len(cohorts)), own).astype(str)
    joined = np.where(is_tiny, pooled, cohorts)
    study = replace(study, groups=groups, cohorts=joined if (joined != joined[0]).any() else None)
    return study.noted(
        f"Cohorts of under {FEWEST_IN_A_COHORT} samples stay together, but have no figure of their"
        f" own: {listing(cohorts[is_tiny].tolist())}."
    )


def _can_be_held_out(cohorts: Ints, groups: Ints) -> bool:
    """Not if most patients are in several, since a test patient's rows must leave the training."""
    if len(cohorts) - np.bincount(cohorts).max() < min(FEWEST_TO_TRAIN, len(cohorts) / 3):
        return False
    pairs = np.unique(groups * (cohorts.max() + 1) + cohorts)
    in_several = np.bincount(pairs // (cohorts.max() + 1)) > 1
    return bool(in_several[groups].mean() <= 0.5)
