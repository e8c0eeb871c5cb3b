"""What the module of each kind of outcome gives to a page."""

from collections.abc import Iterable
from importlib import import_module
from typing import Protocol, cast

import numpy as np

from genesel.core.outcome import Outcome
from genesel.evaluation.held_out import HeldOut, Question
from genesel.report.page import Section


class Kind(Protocol):
    LABELS: dict[str, str]  # by metric
    HEADLINE: tuple[str, ...]  # the metrics of the first sentence
    EFFECT: str  # what a gene's effect size is
    METHODS: str  # how the figures were computed, for a paper

    def sections(self, held: HeldOut, question: Question) -> Iterable[Section]: ...

    def prediction_columns(self, held: HeldOut) -> dict[str, np.ndarray]: ...


def kind_of(outcome: Outcome) -> Kind:
    return cast(Kind, import_module(f"genesel.report.kinds.{outcome.kind}"))
