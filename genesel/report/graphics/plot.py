"""From values on two axes to marks."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from genesel.kernels.arrays import Floats
from genesel.report.graphics.axes import Axis
from genesel.report.graphics.marks import (
    BLACK,
    Area,
    Box,
    Dots,
    Line,
    Mark,
    Raster,
    Text,
    bounds,
)

_INCH, _TICK, _TITLE, _MARGIN = 72, 3.5, 9, 6  # points
_GRID, _UNKNOWN = "#e7e7e7", "#c9ced4"
_KEY_ROWS, _KEY_HEIGHT, _KEY_WIDTH = 20, 12, 16
_MOST_EXACT = 2000  # points of one mark; of more, those that the eye cannot part are merged


class Plot:
    """The inches are the plot's own. Titles, names and the legend add to them."""

    def __init__(self, across: float, down: float, x: Axis, y: Axis):
        self.box, self.x, self.y = Box(0, 0, _INCH * across, _INCH * down), x, y
        self.marks: list[Mark] = []
        self._keys: list[tuple[str, Line | Dots]] = []

    def at(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """The points on the page of the values that are known."""
        values = np.column_stack(np.broadcast_arrays(np.ravel(x), np.ravel(y)))
        start, end = np.array([(self.x.low, self.y.high), (self.x.high, self.y.low)])
        return (values[np.isfinite(values).all(axis=1)] - start) / (end - start) * self.box[2:]

    def line(
        self, x: ArrayLike, y: ArrayLike, colour: str, width: float = 1.5, label: str = ""
    ) -> None:
        self._add(Line(_thinned(self.at(x, y)), colour, width), label)

    def dashes(self, x: ArrayLike, y: ArrayLike, colour: str, label: str = "") -> None:
        self._add(Line(self.at(x, y), colour, 1, dashed=True), label)

    def area(self, x: ArrayLike, y: ArrayLike, colour: str, opacity: float = 1) -> None:
        if len(points := _thinned(self.at(x, y))) > 2:
            self.marks.append(Area(points, colour, opacity))

    def dots(
        self,
        x: ArrayLike,
        y: ArrayLike,
        colour: str,
        width: float = 4,
        label: str = "",
        opacity: float = 1,
    ) -> None:
        if len(points := self.at(x, y)) > _MOST_EXACT:
            points = points[np.unique((points / width * 3).round(), axis=0, return_index=True)[1]]
        self._add(Dots(points, colour, width, opacity), label)

    def text(self, x: float, y: float, words: str, shift: Any = 0, **look: Any) -> Text:
        """`shift` is in points."""
        left, top = (self.at(x, y)[0] + shift).tolist()
        self.marks.append(text := Text(left, top, words, **look))
        return text

    def grid(self) -> None:
        for at, _ in self.x.ticks:
            self.line(at, self.y[:2], _GRID, 0.8)

    def cells(self, values: Floats, scale: Axis, colours: Sequence[str]) -> None:
        """Over the whole plot, with their scale to its right."""
        shares = (values - scale.low) / (scale.high - scale.low)
        bar = Box(self.box.width + 9, 0, 9, min(86, self.box.height))
        self.marks.append(Raster(self.box, shades(shares, colours)))
        self.marks.append(Raster(bar, shades(np.linspace(1, 0, 64)[:, None], colours)))
        left, names = bar.left + bar.width + _TICK, []
        for at, name in scale.ticks:
            top = bar.height * (scale.high - at) / (scale.high - scale.low)
            self.marks.append(_rule((left - _TICK, top), (left, top)))
            names.append(Text(left + 2, top, name))
        beside = left + 9 + max(name.width for name in names)
        self.marks += [*names, Text(beside, bar.height / 2, scale.title, 0.5, 90, _TITLE)]

    def key(self, label: str, like: Line | Dots) -> None:
        self._keys.append((label, like))

    def finished(self) -> tuple[list[Mark], Box]:
        """All marks, and the page that holds them."""
        marks = [*self.marks, *self._x_axis(), *self._y_axis(), *self._legend()]
        return marks, bounds([*marks, Area(self.box.corners, BLACK)], _MARGIN)

    def _add(self, mark: Line | Dots, label: str) -> None:
        fewest = 2 if isinstance(mark, Line) else 1
        if len(mark.points) >= fewest:
            self.marks.append(mark)
            if label:
                self.key(label, mark)

    def _x_axis(self) -> list[Mark]:
        marks: list[Mark] = []
        if self.x.title:
            _, _, right, bottom = self.box
            marks.append(_rule((0, bottom), (right, bottom)))
            marks.append(Text(right / 2, bottom + 24, self.x.title, 0.5, size=_TITLE))
            for at, name in self.x.ticks:
                left = self.at(at, self.y.low)[0, 0]
                marks.append(_rule((left, bottom), (left, bottom + _TICK)))
                marks.append(Text(left, bottom + 10, name, 0.5))
        return marks

    def _y_axis(self) -> list[Mark]:
        names = [Text(-6, self.at(self.x.low, at)[0, 1], name, 1) for at, name in self.y.ticks]
        if not self.y.title:
            return [*names]
        beside = -16 - max(name.width for name in names)
        return [
            *names,
            *(_rule((-_TICK, name.y), (0, name.y)) for name in names),
            _rule((0, 0), (0, self.box.height)),
            Text(beside, self.box.height / 2, self.y.title, 0.5, 90, _TITLE),
        ]

    def _legend(self) -> list[Mark]:
        marks: list[Mark] = []
        left = right = self.box.width
        for number, (label, like) in enumerate(self._keys):
            if not (row := number % _KEY_ROWS):
                left = right + 10
            top = _KEY_HEIGHT * (row + 0.5)
            ends = np.array([(left, top), (left + _KEY_WIDTH, top)])
            key = like._replace(points=ends if isinstance(like, Line) else ends.mean(0)[None])
            name = Text(left + _KEY_WIDTH + 6, top, label)
            marks += [key, name]
            right = max(right, name.x + name.width)
        return marks


def shades(shares: Floats, colours: Sequence[str]) -> np.ndarray:
    """Red, green and blue, from the first colour at 0 to the last at 1."""
    levels, stops = np.transpose([_rgb(c) for c in colours]), np.linspace(0, 1, len(colours))
    mixed = np.stack([np.interp(shares, stops, own) for own in levels], axis=-1)
    return np.where(np.isnan(mixed), _rgb(_UNKNOWN), mixed).round().astype(np.uint8)


def _rule(start: tuple[float, float], end: tuple[float, float]) -> Line:
    return Line(np.array([start, end]), BLACK, 0.8)


def _rgb(colour: str) -> list[int]:
    return list(bytes.fromhex(colour[1:]))


def _thinned(points: Floats) -> Floats:
    if len(points) <= _MOST_EXACT:
        return points
    return points[np.append(True, np.diff((4 * points).round(), axis=0).any(axis=1))]
