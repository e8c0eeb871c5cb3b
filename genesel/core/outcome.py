"""What a panel predicts: a class, a survival time or a value for each sample.

An outcome gives what the pipeline needs of it: strata for folds and weights, and targets for genes
to follow. Indexing it takes or shuffles samples.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from genesel.core.wording import amount
from genesel.kernels.arrays import Floats, Ints, Mask, Names

_VALUE_STRATA = 4


@dataclass(frozen=True, eq=False)
class Classes:
    kind: ClassVar[str] = "classes"
    codes: Ints  # places among the names; -1 where the class is unknown
    names: tuple[str, ...]  # a class may have no sample here

    @classmethod
    def of(cls, labels: ArrayLike) -> Classes:
        """An empty label is unknown."""
        names, codes = np.unique(np.asarray(labels, str), return_inverse=True)
        unknown = int(len(names) > 0 and names[0] == "")
        return cls(codes - unknown, tuple(names[unknown:].tolist()))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Any) -> Classes:
        return Classes(self.codes[rows], self.names)

    @property
    def known(self) -> Mask:
        return self.codes >= 0

    @property
    def labels(self) -> Names:
        return np.array([*self.names, ""])[self.codes]

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.codes[self.known], minlength=len(self.names))

    @property
    def strata(self) -> Ints:
        """Folds keep the shares of these."""
        return self.codes

    @property
    def bands(self) -> Ints:
        """Parts with unlike outcomes. What else differs between them may pass for signal."""
        return self.codes

    @property
    def levels(self) -> Ints:
        """Each of these counts alike in a fit, whatever its size."""
        return self.codes

    def narrowed(self) -> Classes:
        """Without the classes that no sample has."""
        present = self.sizes > 0
        codes = np.append(present.cumsum() - 1, -1)[self.codes]
        return Classes(codes, tuple(np.array(self.names, object)[present]))

    def as_array(self) -> np.ndarray:
        """As scikit-learn takes it."""
        return self.labels

    def describe(self) -> str:
        sizes = [f"{name} {size}" for name, size in zip(self.names, self.sizes, strict=True)]
        more = [f"{len(sizes) - 60} more"] if len(sizes) > 60 else []
        return f"{amount(len(sizes), 'class')} ({', '.join(sizes[:60] + more)})"


@dataclass(frozen=True, eq=False)
class Survival:
    kind: ClassVar[str] = "survival"
    time: Floats  # to the event or to the last visit; NaN where either is unknown
    event: Mask

    def __len__(self) -> int:
        return len(self.time)

    def __getitem__(self, rows: Any) -> Survival:
        return Survival(self.time[rows], self.event[rows])

    @property
    def known(self) -> Mask:
        return ~np.isnan(self.time)

    @property
    def strata(self) -> Ints:
        return self.event.astype(np.int64)

    @property
    def bands(self) -> Ints:
        return 2 * (self.time > np.median(self.time)) + self.strata

    @property
    def levels(self) -> Ints:
        return np.zeros(len(self), np.int64)

    @property
    def usual_horizon(self) -> float:
        """The largest round time that half the patients were followed to."""
        middle = np.median(self.time[self.time > 0]) if (self.time > 0).any() else 1.0
        power = int(np.floor(np.log10(middle)))
        rounds = (float(f"{digit}e{power}") for digit in (5, 3, 2, 1))
        return next((time for time in rounds if time <= middle), float(middle))

    def narrowed(self) -> Survival:
        return self

    def as_array(self) -> np.ndarray:
        """As scikit-survival takes it."""
        return np.rec.fromarrays([self.event, self.time], [("event", "?"), ("time", "f8")])

    def describe(self) -> str:
        events = int(self.event[self.known].sum())
        return f"{amount(events, 'event')}, {self.known.sum() - events:,} censored"


@dataclass(frozen=True, eq=False)
class Values:
    kind: ClassVar[str] = "values"
    values: Floats  # NaN where unknown

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: Any) -> Values:
        return Values(self.values[rows])

    @property
    def known(self) -> Mask:
        return ~np.isnan(self.values)

    @property
    def strata(self) -> Ints:
        below = np.searchsorted(np.sort(self.values), self.values)
        return _VALUE_STRATA * below // len(self)

    @property
    def bands(self) -> Ints:
        return self.strata

    @property
    def levels(self) -> Ints:
        return np.zeros(len(self), np.int64)

    def narrowed(self) -> Values:
        return self

    def as_array(self) -> np.ndarray:
        return self.values

    def describe(self) -> str:
        return f"an outcome from {np.nanmin(self.values):.4g} to {np.nanmax(self.values):.4g}"


Outcome = Classes | Survival | Values
