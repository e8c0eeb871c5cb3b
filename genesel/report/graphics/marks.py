"""All that a figure is made of. Lengths are in points, from the top left; colours are #rrggbb."""

import math
from typing import NamedTuple

import numpy as np

from genesel.kernels.arrays import Floats
from genesel.report.graphics import font

BLACK = "#000000"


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
        return self.size * font.width(self.words)

    @property
    def turn(self) -> tuple[float, float]:
        return math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))

    @property
    def points(self) -> Floats:
        (cos, sin), width = self.turn, self.width
        level = Box(-self.anchor * width, -0.6 * self.size, width, 1.2 * self.size)
        return level.corners @ [(cos, -sin), (sin, cos)] + (self.x, self.y)


Mark = Line | Area | Dots | Raster | Text


def bounds(marks: list[Mark], margin: float) -> Box:
    points = np.vstack([mark.points for mark in marks])
    low, high = np.floor(points.min(axis=0) - margin), np.ceil(points.max(axis=0) + margin)
    return Box(*low.tolist(), *(high - low).tolist())


def rgb(colour: str) -> bytes:
    return bytes.fromhex(colour[1:])
