"""model.json: a fitted model as plain numbers, with the names that it needs."""

import hashlib
import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from genesel import __version__
from genesel.core.covariates import Covariate, covariates_of
from genesel.core.errors import InputError
from genesel.core.outcome import Classes
from genesel.core.scales import Scale
from genesel.core.study import Study
from genesel.kernels.arrays import Names
from genesel.pipeline.cells import CellMarks
from genesel.pipeline.fingerprints import Fingerprints
from genesel.pipeline.fitting import Fit
from genesel.pipeline.migration import from_format_1
from genesel.pipeline.model import Model
from genesel.pipeline.parts import Refitted, from_plain, is_listed, to_plain, with_genes
from genesel.pipeline.sample_kinds import sample_kind
from genesel.pipeline.soundness import check_model, require

MODEL_FORMAT = 2


@dataclass(frozen=True, eq=False)
class NamedModel:
    model: Model
    genes: Names  # all that it reads: the columns of the tables that it takes
    symbols: Names  # theirs, or empty texts
    outcome: str  # its kind
    classes: tuple[str, ...]
    scale: Scale | None  # of the training table
    covariates: tuple[Covariate, ...]
    trained_on: Fingerprints | CellMarks | None
    settings: dict[str, Any]  # of the method, for the record

    @property
    def panel(self) -> list[str]:
        return self.genes[self.model.panel].tolist()


def model_state(fit: Fit) -> dict[str, Any]:
    """What a task records. Its genes are columns of the table."""
    model = fit.model
    if not is_listed(model.predictor):
        data, settings = fit.pool.panel(fit.genes), fit.method.classifier.model_dump()
        outcome = None if isinstance(data.outcome, Classes) else data.outcome
        stored = Refitted(settings, data.X, data.y, data.groups, fit.seed, outcome)
        model = replace(model, predictor=stored)
    marks = sample_kind(fit.pool.design).marks
    return {
        "settings": fit.method.model_dump(include=_ON_RECORD, exclude_none=True),
        "model": to_plain(model),
        "trained_on": to_plain(marks(fit.pool.table, model.panel)),
    }


_ON_RECORD = {
    *("preprocess", "ranking", "search", "classifier", "n_genes", "reference"),
    *("positive", "sensitivity", "specificity", "prevalence", "horizon"),
}


def model_file(state: dict[str, Any], study: Study) -> bytes:
    assert study.outcome is not None
    read: dict[int, str] = {}

    def name(column: int) -> str:
        return read.setdefault(column, str(study.genes[column]))

    parts = {key: with_genes(value, name) for key, value in state.items()}
    symbols = study.gene_table.get("symbol", study.genes)
    content = {
        "format_version": MODEL_FORMAT,
        "genesel": __version__,
        "outcome": study.outcome.kind,
        "classes": study.outcome.names if isinstance(study.outcome, Classes) else [],
        "genes": parts["model"]["chain"]["genes"],
        "scale": study.scale,
        "covariates": to_plain(covariates_of(study.covariates)),
        **parts,
        "symbols": {n: str(symbols[c]) for c, n in read.items() if symbols[c] not in ("", n)},
    }
    return json.dumps(content | {"checksum": _checksum(content)}, ensure_ascii=False).encode()


def read_model(path: Path) -> NamedModel:
    """From model.json, or from the folder that holds it."""
    path = path / "model.json" if path.is_dir() else path
    try:
        return named_model(path.read_bytes())
    except OSError as error:
        inside = sorted(str(model.parent) for model in path.parent.glob("*=*/model.json"))
        hint = f" Runs with options have folders of their own: {', '.join(inside)}" * bool(inside)
        raise InputError(f"{path}: cannot read the model: {error.strerror}.{hint}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def named_model(text: bytes) -> NamedModel:
    try:
        content = json.loads(text)
        if content["format_version"] > MODEL_FORMAT:
            raise InputError("written by a later genesel. Upgrade to open it.")
        if content["format_version"] == 1:
            content = from_format_1(content)
        elif content.pop("checksum") != _checksum(content):
            raise InputError("damaged or edited: its content does not match its checksum.")
        return _restored(content)
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InputError("not a whole model.json from `genesel select`.") from None


def _restored(content: dict[str, Any]) -> NamedModel:
    columns: dict[str, int] = {}
    model, trained_on = (
        from_plain(with_genes(content[key], lambda name: columns.setdefault(name, len(columns))))
        for key in ("model", "trained_on")
    )
    classes, covariates = tuple(content["classes"]), from_plain(content["covariates"])
    require(all(isinstance(name, str) for name in (*columns, *classes)))
    require(len(set(classes)) == len(classes) and len(model.panel))
    check_model(model, len(classes), sum(len(covariate.terms) for covariate in covariates))
    return NamedModel(
        model,
        np.array(list(columns), str),
        np.array([content["symbols"].get(name, "") for name in columns], str),
        content["outcome"],
        classes,
        content["scale"],
        covariates,
        trained_on,
        content["settings"],
    )


def _checksum(content: dict[str, Any]) -> str:
    """Of the values, so that another program may lay the file out anew."""
    values = json.loads(json.dumps(content), parse_int=float)
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()
