"""Marks as a PNG file."""

import io
import zlib
from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from genesel.kernels.arrays import Floats
from genesel.report.graphics import font
from genesel.report.graphics.marks import Area, Box, Dots, Line, Mark, Raster, Text, rgb

DPI = 200
_FINER = 2  # Pillow's edges are hard: they are drawn so much larger, and then averaged
_SCALE = _FINER * DPI / 72


def encode(marks: list[Mark], page: Box) -> bytes:
    image = Image.new("RGB", (round(page.width * _SCALE), round(page.height * _SCALE)), "white")
    for mark in marks:
        _draw(image, mark, ((mark.points - page[:2]) * _SCALE).round())
    file = io.BytesIO()
    image.reduce(_FINER).save(file, "png", dpi=(DPI, DPI), compress_type=zlib.Z_RLE)
    return file.getvalue()


def _draw(image: Image.Image, mark: Mark, points: Floats) -> None:
    pen, outline = ImageDraw.Draw(image, "RGBA"), points.ravel().tolist()
    match mark:
        case Line(_, colour, width):
            pen.line(outline, colour, round(width * _SCALE), joint="curve")
        case Area(_, colour, opacity):
            pen.polygon(outline, (*rgb(colour), round(255 * opacity)))
        case Dots(_, colour, width, opacity):
            for centre in points.tolist():
                pen.circle(centre, width * _SCALE / 2, (*rgb(colour), round(255 * opacity)))
        case Text(colour=colour):
            ink = _ink(mark)
            image.paste(colour, _whole(points.mean(axis=0) - np.divide(ink.size, 2)), ink)
        case Raster(_, pixels):
            size = _whole(np.ptp(points, axis=0))
            cells = Image.fromarray(pixels).resize(size, Image.Resampling.NEAREST)
            image.paste(cells, _whole(points[0]))


def _ink(text: Text) -> Image.Image:
    """With the text at its centre. Each letter is placed by its true width, as in the others."""
    size = text.size * _SCALE
    ink = Image.new("L", (round(text.width * _SCALE + size), round(1.4 * size)))
    left, baseline = size / 2, round((0.7 + font.MIDDLE) * size)
    for letter in text.words:
        shape, (x, y) = _letter(letter, size)
        ink.paste(255, (round(left) + x, baseline + y), shape)
        left += size * font.width(letter)
    return ink.rotate(text.angle, Image.Resampling.BILINEAR, expand=True)


@cache
def _letter(letter: str, size: float) -> tuple[Image.Image, tuple[int, int]]:
    """Its shape, and where that starts from the pen's place."""
    left, top, right, bottom = map(int, _face(size).getbbox(letter, anchor="ls"))
    shape = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(shape).text((-left, -top), letter, 255, _face(size), "ls")
    return shape, (left, top)


@cache
def _face(size: float) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font.FILE, size, layout_engine=ImageFont.Layout.BASIC)


def _whole(pair: Floats) -> tuple[int, int]:
    return round(pair[0]), round(pair[1])
