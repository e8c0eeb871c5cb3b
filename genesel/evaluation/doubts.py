"""What in a study should make a reader doubt its figures."""

import re
from collections.abc import Iterator

import numpy as np

from genesel.core.balance import groups_by_class
from genesel.core.matrix import evenly, row_sums
from genesel.core.outcome import Classes, Outcome, Survival
from genesel.core.scales import LOG_BASES
from genesel.core.study import Study
from genesel.core.wording import amount, listing
from genesel.evaluation.confounding import Association, association, quartiles
from genesel.evaluation.markers import unlearned
from genesel.evaluation.metrics import Assessment, main_metric, measures
from genesel.kernels.arrays import Ints

FEW = 10  # independent samples of a class, or events
FEW_IN_ALL = 30
FEW_COHORTS = 4
_STRONG, _SIGNIFICANT = 0.3, 0.01
_MOST_SAMPLES = 1000  # enough to see any association that matters
_MOST_LEVELS = 30
_TECHNICAL = re.compile(
    "(?i)batch|chip|cent(re|er)|date|flow.?cell|instrument|kit|lane|lab(?!el)|machine|operator"
    "|plat(e|form)|protocol|run|scan|sequencer|site|slide|year"
)


def doubts(study: Study, rows: Ints, groups: Ints, assessment: Assessment | None) -> list[str]:
    """Sentences on these rows, which have these groups. The gravest come first."""
    assert study.outcome is not None
    figures = _about_the_figures(assessment) if assessment else ()
    return [
        *figures,
        *_too_few(study.outcome[rows], groups),
        *_lone_types(study, rows),
        *_confounded(study, rows[evenly(len(rows), _MOST_SAMPLES)]),
        *_replicates(groups),
    ]


def _about_the_figures(assessment: Assessment) -> Iterator[str]:
    outcome = assessment.held.outcome
    if assessment.figure(main_metric(outcome)).low <= measures(outcome).CHANCE:
        where = " in a new cohort" if assessment.cohorts else ""
        yield f"The interval includes chance: it does not show that the panel works{where}."
    if 0 < len(assessment.cohorts) < FEW_COHORTS:
        yield f"{len(assessment.cohorts)} cohorts say little about the next one."


def _too_few(outcome: Outcome, groups: Ints) -> Iterator[str]:
    n_groups = len(np.unique(groups))
    if isinstance(outcome, Classes):
        sizes = groups_by_class(outcome.codes, groups, len(outcome.names))
        if small := [outcome.names[label] for label in np.flatnonzero((sizes > 0) & (sizes < FEW))]:
            yield f"Too few samples: under {FEW} independent ones of {listing(small)}."
    elif isinstance(outcome, Survival) and outcome.event.sum() < FEW_IN_ALL:
        yield f"Too few events: {outcome.event.sum()}."
    elif n_groups < FEW_IN_ALL:
        yield f"Too few samples: {n_groups} independent ones."


def _lone_types(study: Study, rows: Ints) -> Iterator[str]:
    outcome, donors = study.outcome, study.cohorts
    if study.cells and isinstance(outcome, Classes) and donors is not None:
        lone = [outcome.names[kind] for kind in unlearned(outcome.codes[rows], donors[rows])]
        if lone and len(set(donors[rows].tolist())) > 1:
            yield f"Recall is 0 for a type from one donor, which is held out: {listing(lone)}."


def _confounded(study: Study, rows: Ints) -> Iterator[str]:
    assert study.outcome is not None
    bands = study.outcome[rows].bands
    if study.cohorts is not None and _matters(found := association(study.cohorts[rows], bands)):
        yield (
            f"Batch or cohort goes with the outcome (Cramér's V {found.strength:.2f}). Each is"
            " therefore judged by itself."
        )
    # Types of cells truly differ in their RNA, but two classes may as well be two conditions.
    if study.counts and not (study.cells and bands.max() > 1):
        block = study.values[rows]
        if study.scale in LOG_BASES:
            block = np.expm1(block * np.log(LOG_BASES[study.scale]))
        if _matters(found := association(quartiles(row_sums(block)), bands)):
            yield (
                f"Sequencing depth goes with the outcome (Cramér's V {found.strength:.2f}), so the"
                " samples may differ in how they were handled."
            )
    linked = [name for name in study.sample_table if _is_linked(study, name, rows)]
    if linked and not study.cells:
        yield (
            f"The outcome goes with {listing(linked)} in the sample table. If that is no part or"
            " effect of the outcome, the genes may follow it instead. Give it to select as"
            " --cohort or --covariate."
        )


def _is_linked(study: Study, name: str, rows: Ints) -> bool:
    """Whether a column goes with the outcome, and is neither that nor the cohort over again."""
    assert study.outcome is not None
    bands, own = study.outcome[rows].bands, study.sample_table[name][rows]
    n_levels = len(np.unique(own))
    if n_levels > _MOST_LEVELS or not _matters(association(own, bands)):
        return False
    gives_the_outcome = len(set(zip(own, bands, strict=True))) == n_levels
    if gives_the_outcome and not _TECHNICAL.search(name):  # a subtype, or other words for it
        return False
    return study.cohorts is None or association(own, study.cohorts[rows]).strength < 0.99


def _matters(found: Association) -> bool:
    return found.strength > _STRONG and found.p_value < _SIGNIFICANT


def _replicates(groups: Ints) -> Iterator[str]:
    if (n_groups := len(np.unique(groups))) < len(groups):
        yield (
            f"Replicates or samples of one source: the {len(groups):,} samples are"
            f" {amount(n_groups, 'independent group')}, which the intervals allow for."
        )
