"""An axis: its ends, its title and its ticks."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

_PADDING = 0.05


class Axis(NamedTuple):
    low: float  # at the left, or at the bottom
    high: float
    title: str = ""  # without one, the axis has no line
    ticks: Sequence[tuple[float, str]] = ()


def between(low: float, high: float, title: str, steps: int = 6, whole: bool = False) -> Axis:
    """With at most so many steps of a round size between its ticks."""
    least = max((high - low) / steps, whole)
    unit = 10.0 ** math.floor(math.log10(least))
    step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= least * (1 - 1e-9))
    values = step * np.arange(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return Axis(low, high, title, [(value, _number(value, step)) for value in values.tolist()])


def around(values: ArrayLike, title: str, whole: bool = False) -> Axis:
    known = np.ravel(values)[np.isfinite(np.ravel(values))]
    low, high = (float(known.min()), float(known.max())) if known.size else (0, 1)
    padding = _PADDING * (high - low if high - low > 1e-9 * abs(high) else abs(high) or 1)
    return between(low - padding, high + padding, title, 7, whole)


def around_powers(powers: ArrayLike, title: str) -> Axis:
    """For values that are drawn as their logarithms to base 10."""
    axis = around(powers, title, whole=True)
    return axis._replace(ticks=[(at, _number(10**at, 10**at)) for at, _ in axis.ticks])


def percent(title: str, padding: float = 0) -> Axis:
    return Axis(-padding, 100 + padding, title, [(at, str(at)) for at in range(0, 101, 25)])


def rows(names: Sequence[str]) -> Axis:
    """From the top down."""
    return Axis(len(names) - 0.5, -0.5, ticks=list(enumerate(names)))


def _number(value: float, step: float) -> str:
    if not 1e-5 <= step < 1e9:
        return f"{value:z.9g}"
    return f"{value:z,.{max(0, -math.floor(math.log10(step) + 1e-9))}f}"
