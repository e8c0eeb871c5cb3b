"""The figures' font, whose letters are as wide as Arial's."""

from functools import cache
from pathlib import Path

from fontTools.ttLib import TTFont

FILE = Path(__file__).with_name("Arimo.ttf")
MIDDLE = 0.35  # of a capital, above the baseline. Lengths are shares of the font's size

_MISSING = 0, 1.0  # a browser finds such a letter in another font, where it may be square


def glyph(letter: str) -> tuple[int, float]:
    """Its number in the font, and its width."""
    return _glyphs().get(letter, _MISSING)


def width(words: str) -> float:
    return sum(glyph(letter)[1] for letter in words)


@cache
def _glyphs() -> dict[str, tuple[int, float]]:
    with TTFont(FILE) as font:
        widths, unit = font["hmtx"], font["head"].unitsPerEm
        return {
            chr(code): (font.getGlyphID(name), widths[name][0] / unit)
            for code, name in font.getBestCmap().items()
        }
