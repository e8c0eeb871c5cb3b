"""The columns that the caller names as the outcome, groups, cohorts, covariates and split."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from genesel.core.errors import InputError
from genesel.readers.files import no_such, suffix
from genesel.readers.grids.cells import spell
from genesel.readers.labels.sheets import LabelFile, read_label_file

NONE = "none"  # in place of a column: use none, whatever looks like one
_FILE_TYPES = (".csv", ".tsv", ".txt", ".cls", ".xlsx", ".xls")


@dataclass(frozen=True)
class GivenColumn:
    """Sample data that the caller gave as a Series or an array."""

    texts: list[str]
    samples: list[str] | None  # None if it goes by position


@dataclass
class Roles:
    kind: str = "classes"
    outcome: list[str] = field(default_factory=list)  # empty if it is left to be found
    event_value: str | None = None
    groups: str | None = None
    cohort: str | None = None
    split: str | None = None
    covariates: list[str] = field(default_factory=list)
    declined: set[str] = field(default_factory=set)  # "groups" and "cohort", if named as none
    file: LabelFile | None = None
    vectors: dict[str, GivenColumn] = field(default_factory=dict)

    @property
    def design(self) -> list[str]:
        """The columns beside the outcome's."""
        return [*filter(None, (self.groups, self.cohort, self.split)), *self.covariates]


def find_roles(source: Any, outcomes: dict[str, Any], design: dict[str, Any]) -> Roles:
    """From the arguments of `load_dataset`. Of the `outcomes`, one at most may be given."""
    roles, index = Roles(), getattr(source, "obs_names", getattr(source, "index", None))
    given = {key: value for key, value in outcomes.items() if value is not None}
    if len(given) > 1:
        raise InputError(f"Give one outcome, not {' and '.join(f'--{key}' for key in given)}.")

    def named(value: Any, role: str) -> str:
        if isinstance(value, str | int):
            return str(value)
        name = str(getattr(value, "name", None) or role)
        name = f"{name} ({role})" if name in roles.vectors else name
        roles.vectors[name] = _vector(value, role, index)
        return name

    for option, value in given.items():
        roles.kind = {"labels": "classes", "outcome": "values"}.get(option, option)
        if isinstance(value, str | Path):
            roles.file, value = _file_and_column(str(value))
        if option == "survival":
            time, event = _time_and_event(value)
            if isinstance(event, str) and "=" in event:
                event, roles.event_value = map(str.strip, event.rsplit("=", 1))
            roles.outcome = [named(time, "time"), named(event, "event")]
        elif value is not None:
            roles.outcome = [named(value, option)]
    for role in ("groups", "cohort", "split"):
        if role != "split" and isinstance(design[role], str) and design[role] == NONE:
            roles.declined.add(role)
        elif design[role] is not None:
            setattr(roles, role, named(design[role], role))
    roles.covariates = [named(value, name) for name, value in _covariates(design["covariate"])]
    roles.covariates = list(dict.fromkeys(roles.covariates))
    if both := [name for name in roles.covariates if name in roles.outcome]:
        raise InputError(f"'{both[0]}' is the outcome, so it cannot be a covariate too.")
    return roles


def _file_and_column(text: str) -> tuple[LabelFile | None, str | None]:
    """From COLUMN, FILE or FILE:COLUMN. A column's own name may hold colons."""
    colons = [at for at, mark in enumerate(text) if mark == ":"]
    paths = [text, *(text[:at] for at in reversed(colons))]
    for path in paths:
        if Path(path).is_file():
            return read_label_file(Path(path)), text[len(path) + 1 :] or None
    for path in paths:
        if suffix(Path(path)) in _FILE_TYPES:
            raise no_such(Path(path), "label file")
    return None, text


def _time_and_event(survival: Any) -> tuple[Any, Any]:
    parts = [] if survival is None else survival
    if isinstance(survival, str):
        parts = [part.strip() for part in survival.split(",") if part.strip()]
    elif hasattr(survival, "columns"):
        parts = [survival[name] for name in survival.columns]
    elif fields := getattr(getattr(survival, "dtype", None), "names", None):
        # scikit-survival's arrays have the event first.
        parts = sorted((survival[name] for name in fields), key=lambda part: part.dtype == bool)
    if len(parts) != 2:
        raise InputError("--survival takes two columns: TIME,EVENT or FILE:TIME,EVENT.")
    return parts[0], parts[1]


def _covariates(given: Any) -> list[tuple[str, Any]]:
    if given is None:
        return []
    if isinstance(given, dict) or hasattr(given, "columns"):
        return [(str(name), given[name]) for name in given]
    if getattr(given, "ndim", 1) == 2:
        given = list(given.T)
    several = given if isinstance(given, list | tuple) else [given]
    return [(f"covariate_{k}", value) for k, value in enumerate(several, 1)]


def _vector(values: Any, role: str, table_index: Any) -> GivenColumn:
    import pandas as pd

    if isinstance(values, dict):
        values = pd.Series(values)
    elif isinstance(values, pd.DataFrame):
        values = values.squeeze(axis="columns")
    if np.ndim(values) != 1:
        raise InputError(f"Give {role} as a column's name, or as one value for each sample.")
    series = pd.Series(values)
    index, own = series.index, isinstance(values, pd.Series)
    if own and isinstance(table_index, pd.Index):
        if index.equals(table_index):
            own = False
        elif index.is_unique and table_index.isin(index).all():
            series, own = series.reindex(table_index), False
    texts = list(map(spell, series.astype(object).where(series.notna(), None)))
    counted = index.equals(pd.RangeIndex(len(index)))
    return GivenColumn(texts, list(map(spell, index)) if own and not counted else None)
