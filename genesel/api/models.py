"""A saved model, and its answers for a new table."""

import logging
import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from genesel.core.covariates import coded
from genesel.core.errors import InputError
from genesel.core.matrix import dense
from genesel.core.outcome import Survival
from genesel.core.scales import from_cycles
from genesel.core.study import Study
from genesel.core.wording import amount, listing
from genesel.datasets.load import load_dataset
from genesel.kernels.arrays import Floats, Ints, Mask
from genesel.methods.preprocessing.steps import UnfitValue
from genesel.pipeline.forecasts import risk_columns
from genesel.pipeline.model import Predictions
from genesel.pipeline.model_file import NamedModel, read_model
from genesel.pipeline.placing.contract import LEAST_KEPT, Mode
from genesel.readers.names.genes import match_genes, why_unmatched
from genesel.readers.names.symbols import symbols_in_file

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)

# A larger table is predicted in parts.
_ROWS_TOGETHER = 20_000
_VALUES_TOGETHER = 2**27


class Answers(NamedTuple):
    study: Study
    predictions: Predictions
    trained_on: Mask


@dataclass(frozen=True)
class SavedModel:
    """What `select` wrote to model.json."""

    named: NamedModel

    @property
    def genes(self) -> list[str]:
        """The panel."""
        return self.named.panel

    @property
    def classes(self) -> list[str]:
        return list(self.named.classes)

    def predict(
        self, data: Any, *, alone: bool = False, together: bool = False, **reading: Any
    ) -> "pd.DataFrame":
        """The table of `genesel predict`, for a file, a DataFrame or AnnData, with its options."""
        import pandas as pd

        answers = self.answers(data, mode_of(alone, together), reading)
        return pd.DataFrame(self.columns(answers))

    def answers(self, data: Any, mode: Mode, reading: dict[str, Any]) -> Answers:
        named = self.named
        reading = {"covariate": [covariate.name for covariate in named.covariates], **reading}
        study = load_dataset(
            data,
            **reading,
            need_labels=False,
            find_classes=bool(named.classes),
            expected_genes=named.genes.tolist(),
        )
        if file := reading.get("gene_names"):
            symbols = symbols_in_file(Path(file), named.genes, study.genes)
            named = replace(named, symbols=np.where(symbols == "", named.symbols, symbols))
        log.info("%s", _described(study, named))
        try:
            answers = _answers(named, study, mode)
        except UnfitValue as unfit:
            raise unfit.named(study.name, study.samples, named.genes) from None
        for note in answers.predictions.notes:
            log.info("%s", note)
        flags = answers.predictions.flags
        for flag in dict.fromkeys(flags[flags != ""].tolist()):
            samples = study.samples[flags == flag].tolist()
            log.info(
                "No answer for %s (%s): %s.", amount(len(samples), "sample"), flag, listing(samples)
            )
        return answers

    def columns(self, answers: Answers) -> dict[str, np.ndarray]:
        """A flagged sample has no prediction."""
        predictions, scores = answers.predictions, answers.predictions.trusted_scores
        if self.classes:
            columns = {"predicted": np.array([*self.classes, ""])[predictions.trusted_classes]}
            columns |= {f"p_{name}": p for name, p in zip(self.classes, scores.T, strict=True)}
        elif self.named.outcome == Survival.kind:
            columns = risk_columns(scores)
        else:
            columns = {"predicted": scores[:, 0]}
        return {"sample": answers.study.samples, **columns, "flag": predictions.flags}


def load_model(path: str | os.PathLike[str]) -> SavedModel:
    """From model.json, or from the folder that holds it. It imports and runs nothing."""
    return SavedModel(read_model(Path(path)))


def mode_of(alone: bool, together: bool) -> Mode:
    if alone and together:
        raise InputError("Samples are taken either alone or together, not both.")
    return "alone" if alone else "together" if together else "auto"


def _described(study: Study, named: NamedModel) -> str:
    """The model, not the look of these samples, says whether they are counts, and have classes."""
    if study.outcome is not None and study.outcome.kind != named.outcome:
        study = replace(study, outcome=None)
    return (replace(study, scale=None) if study.counts else study).describe()


def _answers(named: NamedModel, study: Study, mode: Mode) -> Answers:
    symbols = named.symbols, study.gene_table.get("symbol")
    places = match_genes(named.genes, study.genes, *symbols, first=named.model.panel)
    absences = _notes_on_absent_genes(named, study, places >= 0)
    covariates = coded(named.covariates, study.covariates)
    parts, known = [], []
    height = min(_ROWS_TOGETHER, _VALUES_TOGETHER // len(places))
    for start in range(0, len(study.samples), height):
        rows = slice(start, start + height)
        table = _aligned(study.values[rows], places)
        if study.scale == "ct" and named.scale != "ct":
            table = from_cycles(table, named.scale)
        own = None if covariates is None else covariates[rows]
        parts.append(_checked(named, table, places >= 0, named.model.predict(table, own, mode)))
        known.append(
            named.trained_on.known(table) if named.trained_on else np.zeros(len(table), bool)
        )
    scores, predicted, flags, notes = zip(*parts, strict=True)
    predictions = Predictions(
        np.concatenate(scores),
        np.concatenate(predicted),
        np.concatenate(flags),
        tuple(dict.fromkeys(sum(notes, absences))),
    )
    return Answers(study, predictions, np.concatenate(known))


def _notes_on_absent_genes(named: NamedModel, study: Study, present: Mask) -> tuple[str, ...]:
    """What the model does without the genes that the table lacks, unless that is too little."""
    panel, placement, notes = named.model.panel, named.model.placement, []
    absent = panel[~present[panel]]
    if missing := named.genes[absent].tolist():
        kept, stand_ins = placement.loss(present) if placement else (0.0, {})
        lack = (
            f"{study.name} lacks {len(missing):,} of the {len(panel):,} genes for the panel:"
            f" {listing(missing, 30)}."
        )
        if kept < LEAST_KEPT:
            raise InputError(
                f"{lack}{why_unmatched(missing, named.symbols[absent], study)} Too little is left:"
                " `select --target` chooses among the genes of a given table."
            )
        pairs = [
            f"{named.genes[other]} for {named.genes[gene]}" for gene, other in stand_ins.items()
        ]
        notes.append(
            f"{lack} Stand-ins: {', '.join(pairs) or 'none'}. On the training samples, what is left"
            f" keeps about {kept:.0%} of the panel's lead over chance."
        )
    try:
        for step in named.model.chain.steps:
            step.check_table(present)
    except InputError as error:
        raise InputError(f"{study.name}: {error}.") from None
    return tuple(notes)


def _aligned(values: Any, places: Ints) -> Floats:
    """With the model's genes as columns. An absent gene is NaN."""
    table = np.full((values.shape[0], len(places)), np.nan)
    table[:, places >= 0] = dense(values, places[places >= 0])
    return table


def _checked(
    named: NamedModel, table: Floats, present: Mask, predictions: Predictions
) -> Predictions:
    """With a flag on each sample that has nothing to go by, and a note on the gaps."""
    gaps = np.isnan(table[:, named.model.panel])
    flags = np.where(gaps.all(axis=1), "no value for any gene of the panel", predictions.flags)
    if named.scale == "counts" and not named.model.chain.joint_step:  # it needs a depth
        flags = np.where(np.nansum(table, axis=1) == 0, "no counts at all", flags)
    notes = predictions.notes
    if genes := np.array(named.panel)[gaps.any(axis=0) & present[named.model.panel]].tolist():
        notes += (f"Gaps in these genes were filled in: {listing(genes)}.",)
    return predictions._replace(flags=flags, notes=notes)
