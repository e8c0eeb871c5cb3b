"""All that a figure is made of. Lengths are in points, from the top left; colours are #rrggbb."""

import math
from typing import NamedTuple

import numpy as np

from genesel.kernels.arrays import Floats

BLACK = "#000000"

# About the widths of Arial's letters, as shares of its size. Other scripts' letters may be square.
_WIDTHS = {
    letter: width
    for letters, width in {
        "ijl'|": 0.22,
        " !,./:;I[]ft": 0.28,
        "()-r*": 0.33,
        "Jcksvxyz": 0.5,
        "ABEFKPSTVXYZ&": 0.66,
        "CDGHNOQRUw": 0.74,
        "Mm%W@…": 0.88,
    }.items()
    for letter in letters
}
_USUAL_WIDTH, _FIRST_SQUARE_LETTER = 0.56, "\u2e80"


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def corners(self) -> Floats:
        return np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * self[2:] + self[:2]


class Line(NamedTuple):
    points: Floats
    colour: str
    width: float
    dashed: bool = False


class Area(NamedTuple):
    points: Floats
    colour: str
    opacity: float = 1


class Dots(NamedTuple):
    points: Floats
    colour: str
    width: float
    opacity: float = 1


class Raster(NamedTuple):
    box: Box
    pixels: np.ndarray  # bytes: rows by columns by red, green and blue

    @property
    def points(self) -> Floats:
        return self.box.corners


class Text(NamedTuple):
    x: float
    y: float  # of a capital's middle
    words: str
    anchor: float = 0  # the share of its width that comes before the place: 0, 0.5 or 1
    angle: float = 0  # in degrees, against the clock
    size: float = 8
    colour: str = BLACK

    @property
    def width(self) -> float:
        return self.size * sum(
            _WIDTHS.get(letter, _USUAL_WIDTH if letter < _FIRST_SQUARE_LETTER else 1)
            for letter in self.words
        )

    @property
    def points(self) -> Floats:
        turn, width = math.radians(self.angle), self.width
        cos, sin = math.cos(turn), math.sin(turn)
        level = Box(-self.anchor * width, -0.6 * self.size, width, 1.2 * self.size)
        return level.corners @ [(cos, -sin), (sin, cos)] + (self.x, self.y)


Mark = Line | Area | Dots | Raster | Text


def bounds(marks: list[Mark], margin: float) -> Box:
    points = np.vstack([mark.points for mark in marks])
    low, high = np.floor(points.min(axis=0) - margin), np.ceil(points.max(axis=0) + margin)
    return Box(*low.tolist(), *(high - low).tolist())
