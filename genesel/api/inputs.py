"""What Python callers pass, as the pipeline takes it."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from genesel.core.errors import InputError
from genesel.core.outcome import Survival
from genesel.core.study import Columns
from genesel.kernels.arrays import Names


def with_named_columns(X: Any) -> Any:
    """Entrez numbers are names too, though scikit-learn takes only texts for such."""
    if not isinstance(X, pd.DataFrame) or X.columns.equals(pd.RangeIndex(X.shape[1])):
        return X
    return X if X.columns.inferred_type == "string" else X.rename(columns=str)


def as_matrix(values: Any) -> Any:
    if not sparse.issparse(values):
        return values
    return values.toarray() if np.isnan(values.data).any() else sparse.csr_array(values)


def as_texts(values: Any, name: str, count: int) -> Names | None:
    """Empty where a value is missing."""
    if values is None:
        return None
    values = np.asarray(values, object)
    if values.shape != (count,):
        raise InputError(f"{name} needs one value for each of the {count:,} rows of X.")
    return np.char.strip(np.where(pd.isna(values), "", values).astype(str))


def columns_of(covariates: Any, count: int) -> Columns:
    frame = pd.DataFrame(covariates)
    return {str(name): as_texts(frame[name], "covariates", count) for name in frame}  # type: ignore[misc]


def survival_of(y: Any) -> Survival:
    """From records or two columns: whether the event was seen, and the time."""
    columns = [column.to_numpy() for _, column in pd.DataFrame(y).items()]
    is_flag = [np.isin(column, (0, 1)).all() for column in columns]
    if len(columns) != 2 or not any(is_flag):
        raise InputError("y needs two fields: whether the event was seen (0 or 1), and the time.")
    event, time = columns if is_flag[0] else columns[::-1]
    if not (np.isfinite(time := time.astype(np.float64)) & (time >= 0)).all():
        raise InputError("y has a time that is negative or missing.")
    if not event.any():
        raise InputError("y has no event: every time is censored.")
    return Survival(time, event.astype(bool))
