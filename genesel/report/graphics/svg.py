"""Marks as an SVG file, whose text stays text."""

import base64
import io
from html import escape

from genesel.report.graphics.marks import Area, Box, Dots, Line, Mark, Raster, Text

_ANCHORS = {0: "start", 0.5: "middle", 1: "end"}
_MIDDLE = 0.35  # of a capital, above the baseline, as a share of the size


def elements(marks: list[Mark]) -> str:
    return "\n".join(map(_element, marks))


def document(body: str, page: Box, unit: str) -> str:
    start = (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
        f' width="{page.width:g}{unit}" height="{page.height:g}{unit}"'
        f' viewBox="{" ".join(map("{:g}".format, page))}" stroke-linejoin="round"'
        ' font-family="Arial, Helvetica, Liberation Sans, sans-serif">'
        f"{_element(Area(page.corners, '#ffffff'))}"
    )
    return "\n".join([start, body, "</svg>\n"])


def _element(mark: Mark) -> str:
    points = [f"{x:.2f},{y:.2f}" for x, y in mark.points.tolist()]
    match mark:
        case Line(_, colour, width, dashed):
            look = f'fill="none" stroke="{colour}" stroke-width="{width:g}"'
            look += ' stroke-dasharray="3"' if dashed else ""
            return f'<polyline points="{" ".join(points)}" {look}/>'
        case Area(_, colour, opacity):
            return f'<polygon points="{" ".join(points)}" fill="{colour}" opacity="{opacity:g}"/>'
        case Dots(centres, colour, width, opacity):
            dots = (f'<circle cx="{x:.2f}" cy="{y:.2f}" r="{width / 2:.2f}"/>' for x, y in centres)
            return f'<g fill="{colour}" fill-opacity="{opacity:g}">{"".join(dots)}</g>'
        case Text(x, y, words, anchor, angle, size, colour):
            # The length holds a viewer with a wider font to the room that was left.
            return (
                f'<text transform="translate({x:.2f} {y:.2f}) rotate({-angle:g})"'
                f' y="{_MIDDLE * size:.2f}" text-anchor="{_ANCHORS[anchor]}"'
                f' textLength="{mark.width:.1f}" lengthAdjust="spacingAndGlyphs"'
                f' font-size="{size:g}" fill="{colour}">{escape(words)}</text>'
            )
        case Raster():
            return _image(mark)


def _image(raster: Raster) -> str:
    from PIL import Image

    Image.fromarray(raster.pixels).save(file := io.BytesIO(), "png")
    return (
        '<image x="{:.2f}" y="{:.2f}" width="{:.2f}" height="{:.2f}"'.format(*raster.box)
        + ' preserveAspectRatio="none" image-rendering="optimizeSpeed"'
        ' style="image-rendering:pixelated"'
        f' xlink:href="data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"/>'
    )
