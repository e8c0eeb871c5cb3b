"""Marks as a PDF file of vectors, with its font embedded."""

import zlib
from functools import cache
from itertools import accumulate

from genesel.report.graphics import font
from genesel.report.graphics.marks import Area, Box, Dots, Line, Mark, Raster, Text, rgb


class _Objects(list[bytes]):
    def add(self, entries: str, stream: bytes | None = None) -> str:
        """Gives the reference to a new dictionary, which a compressed stream may follow."""
        body = f"<< {entries} >>".encode()
        if stream is not None:
            body = f"<< {entries} /Filter /FlateDecode /Length {len(stream)} >>".encode()
            body += b"\nstream\n%b\nendstream" % stream
        self.append(b"%d 0 obj\n%b\nendobj\n" % (len(self) + 1, body))
        return f"{len(self)} 0 R"

    def file(self, root: str) -> bytes:
        parts = [b"%PDF-1.4\n%\xff\xff\xff\xff\n", *self]
        *starts, end = accumulate(map(len, parts))
        index = f"xref\n0 {len(parts)}\n0000000000 65535 f \n"
        index += "".join(f"{start:010} 00000 n \n" for start in starts)
        index += f"trailer\n<< /Size {len(parts)} /Root {root} >>\nstartxref\n{end}\n%%EOF\n"
        return b"".join(parts) + index.encode()


def encode(marks: list[Mark], page: Box) -> bytes:
    objects = _Objects()
    letters = {letter for mark in marks if isinstance(mark, Text) for letter in mark.words}
    opacities = sorted({mark.opacity for mark in marks if isinstance(mark, Area | Dots)})
    states = " ".join(f"/A{each:g} << /ca {each:g} /CA {each:g} >>" for each in opacities)
    images = " ".join(
        f"/I{number} {_image(objects, mark)}"
        for number, mark in enumerate(marks)
        if isinstance(mark, Raster)
    )
    resources = f"/Font << /F {_font(objects, sorted(letters))} >>"
    resources += f" /ExtGState << {states} >> /XObject << {images} >>"
    steps = [f"1 0 0 -1 {-page.left:g} {page.top + page.height:g} cm 1 j"]  # y runs down
    steps += [f"q {_steps(mark, number)} Q" for number, mark in enumerate(marks)]
    contents = objects.add("", zlib.compress("\n".join(steps).encode()))
    leaf = objects.add(
        f"/Type /Page /Parent {len(objects) + 2} 0 R /Contents {contents}"
        f" /MediaBox [0 0 {page.width:g} {page.height:g}] /Resources << {resources} >>"
    )
    pages = objects.add(f"/Type /Pages /Kids [{leaf}] /Count 1")
    return objects.file(objects.add(f"/Type /Catalog /Pages {pages}"))


def _steps(mark: Mark, number: int) -> str:
    points = [f"{x:.2f} {y:.2f}" for x, y in mark.points.tolist()]
    path = f"{points[0]} m " + "".join(f"{point} l " for point in points[1:])
    match mark:
        case Line(_, colour, width):
            return f"{_colour(colour)} RG {width:g} w {path}S"
        case Area(_, colour, opacity):
            return f"/A{opacity:g} gs {_colour(colour)} rg {path}f"
        case Dots(_, colour, width, opacity):  # lines of no length, with round ends
            dots = " ".join(f"{point} m {point} l S" for point in points)
            return f"/A{opacity:g} gs {_colour(colour)} RG {width:.2f} w 1 J {dots}"
        case Text(x, y, words, anchor, _, size, colour):
            cos, sin = mark.turn
            glyphs = "".join(f"{font.glyph(letter)[0]:04x}" for letter in words)
            return (
                f"{_colour(colour)} rg BT /F {size:g} Tf"
                f" {cos:.4f} {-sin:.4f} {-sin:.4f} {-cos:.4f} {x:.2f} {y:.2f} Tm"
                f" {-anchor * mark.width:.2f} {-font.MIDDLE * size:.2f} Td <{glyphs}> Tj ET"
            )
        case Raster(Box(left, top, across, down)):
            return f"{across:.2f} 0 0 {-down:.2f} {left:.2f} {top + down:.2f} cm /I{number} Do"


def _colour(colour: str) -> str:
    return " ".join(f"{level / 255:.3f}" for level in rgb(colour))


def _image(objects: _Objects, raster: Raster) -> str:
    height, width, _ = raster.pixels.shape
    return objects.add(
        f"/Subtype /Image /Width {width} /Height {height} /ColorSpace /DeviceRGB"
        " /BitsPerComponent 8",
        zlib.compress(raster.pixels.tobytes()),
    )


def _font(objects: _Objects, letters: list[str]) -> str:
    """Texts are written as the font's own numbers. A table gives the letters back, for a search."""
    glyphs = {font.glyph(letter): letter.encode("utf-16-be").hex() for letter in letters}
    widths = " ".join(f"{number} [{1000 * width:.0f}]" for number, width in glyphs)
    codes = (
        f"1 beginbfchar <{n:04x}> <{code}> endbfchar\n" for (n, _), code in glyphs.items() if n
    )
    table = (
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap /CMapName /Letters def\n"
        "/CMapType 2 def 1 begincodespacerange <0000> <ffff> endcodespacerange\n"
        f"{''.join(codes)}endcmap CMapName currentdict /CMap defineresource pop end end"
    )
    file = objects.add(f"/Length1 {font.FILE.stat().st_size}", _packed_font())
    descriptor = objects.add(
        "/Type /FontDescriptor /FontName /Arimo /Flags 4 /FontBBox [-544 -389 2797 1043]"
        f" /ItalicAngle 0 /Ascent 905 /Descent -212 /CapHeight 688 /StemV 80 /FontFile2 {file}"
    )
    inner = objects.add(
        f"/Type /Font /Subtype /CIDFontType2 /BaseFont /Arimo /FontDescriptor {descriptor}"
        " /CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) /Supplement 0 >>"
        f" /CIDToGIDMap /Identity /W [{widths}]"
    )
    return objects.add(
        "/Type /Font /Subtype /Type0 /BaseFont /Arimo /Encoding /Identity-H"
        f" /DescendantFonts [{inner}] /ToUnicode {objects.add('', zlib.compress(table.encode()))}"
    )


@cache
def _packed_font() -> bytes:
    return zlib.compress(font.FILE.read_bytes())
