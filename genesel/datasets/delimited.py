"""Delimited text as people save it: finding the delimiter, the header and the table's edges."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import multimode

from genesel.datasets import vocabulary
from genesel.datasets.cells import NUMBER
from genesel.datasets.files import check_size
from genesel.datasets.grid import ESCAPED, Grid, spread
from genesel.datasets.wording import amount, listing
from genesel.errors import InputError

_COMMENT = re.compile(r"\s*#(?!N/A|NAME\?|REF!|VALUE!)")  # a spreadsheet's error is no comment


def grid_of_text(path: Path, text: str, delimiter: str | None = None, first_row: int = 1) -> Grid:
    delimiter = delimiter or _find_delimiter(text)
    if delimiter == " ":
        text = "\n".join(" ".join(line.split()) for line in text.split("\n"))
    lines = _unquote(text, delimiter).split("\n")
    if not text.endswith("\n") and re.search(f'(^|{re.escape(delimiter)})"[^"]*$', lines[-1]):
        raise InputError(f"{path}, row {len(lines) + first_row - 1}: cut off inside quotes.")
    return _frame(path, lines, delimiter, first_row)


def grid_of_rows(path: Path, rows: Iterable[Iterable[object]]) -> Grid:
    """For formats that a library has already split into cells."""
    return _frame(path, ["\t".join(map(spell, row)) for row in rows], "\t", 1)


def spell(cell: object) -> str:
    """A typed cell as a spreadsheet shows it."""
    if isinstance(cell, float):
        return str(cell).removesuffix(".0")
    return "" if cell is None else " ".join(str(cell).replace("\t", " ").splitlines())


def _find_delimiter(text: str) -> str:
    """Of the marks that most lines hold, the one that leaves the most cells as numbers."""
    ends = text if len(text) < 2_000_000 else text[:1_000_000] + "\n" + text[-1_000_000:]
    lines = [line[:2000] for line in spread(ends.split("\n"), 30) if line.strip()]
    lines = [line for line in lines if not _COMMENT.match(line)] or lines
    lines = [re.sub(r'"[^"]*"', lambda m: "0" if NUMBER.match(m[0], 1) else "x", x) for x in lines]

    def merit(mark: str) -> tuple[float, int]:
        holding = [line for line in lines if mark in line]
        if 2 * sum(map(len, holding)) <= sum(map(len, lines)) and 2 * len(holding) <= len(lines):
            return -1, 0
        cells = [cell.strip() for line in holding for cell in line.split(mark)[:40]]
        cells = [cell for cell in cells if cell or mark != " "]
        share = sum(1 for cell in cells if NUMBER.fullmatch(cell)) / len(cells)
        # Names hold spaces, so a space must do clearly better than the others.
        return (share - 0.3 if share > 0.5 else -0.5) if mark == " " else share, len(holding)

    return max("\t;,| ", key=merit)


def _unquote(text: str, delimiter: str) -> str:
    """Take the quotes off quoted cells, so that a plain split finds the cells."""
    if '"' not in text:
        return text
    mark = re.escape(delimiter)
    padding = "" if delimiter == " " else " *+"
    # Runs of simple cells match as one, which keeps wholly quoted files fast.
    simple = f'[^"\n{mark}]*+"'
    cell = f'"(?<![^{mark}\n ]")(?:({simple}(?:{mark}"{simple})*)|((?:[^"]++|"")*+)")'
    quoted = re.compile(f"{cell}(?={padding}(?:{mark}|$))", re.MULTILINE)

    def bare(match: re.Match[str]) -> str:
        start = match.start()
        if text[start - 1] == " " != delimiter:
            before = text[max(0, start - 80) : start].rstrip(" ")
            if before and before[-1] not in (delimiter, "\n"):
                return match[0]  # a quoted word within a cell
        if match[1]:
            return match[1].replace('"', "")
        return match[2].replace('""', '"').replace("\n", " ").replace(delimiter, ESCAPED)

    return quoted.sub(bare, text)


def _frame(path: Path, lines: list[str], delimiter: str, first_row: int) -> Grid:
    """Keep the header and the rows under it, all at the header's width."""
    blank = delimiter + " \t\x1a"
    rows = [row for row, line in enumerate(lines) if line[:1] not in blank or line.strip(blank)]
    if not rows:
        raise InputError(f"{path}: the file is empty.")
    shape = _Shape([lines[row] for row in spread(rows, 30)], delimiter)
    rows, commented = _without_comments(lines, rows, shape)
    start = next((k for k, row in enumerate(rows) if not shape.is_title(lines[row])), 0)
    if start and shape.reach == 2 and shape.is_data(lines[rows[start]]):
        start -= 1  # R's header over one sample looks like a title
    end = len(rows)
    while end > start + 2 and shape.is_footnote(lines[rows[end - 1]]):
        end -= 1
    outside = [lines[row].strip(blank) for row in rows[:start] + rows[end:]]
    notes = [
        f"Left out {what}: {listing(text.replace(ESCAPED, delimiter) for text in texts)}."
        for what, texts in [("text around the table", outside), ("rows marked #", commented)]
        if texts
    ]
    rows = rows[start:end]
    if len(rows) < 2:
        raise InputError(f"{path}: there is no table, which needs a header and rows under it.")
    numbers = [row + first_row for row in rows]
    table = _squared(path, [lines[row] for row in rows], numbers, shape)
    return Grid(path, table, numbers, delimiter, tuple(notes))


class _Shape:
    """What the rows of a table look like, judged from some of them."""

    def __init__(self, lines: Sequence[str], delimiter: str) -> None:
        self.delimiter = delimiter
        lines = [line for line in lines if not _COMMENT.match(line)] or lines
        lines = [line for line in lines if self.reach_of(line) > 1] or lines
        self.width = max(multimode(line.count(delimiter) + 1 for line in lines))
        self.reach = max(multimode(map(self.reach_of, lines)))

    def reach_of(self, line: str) -> int:
        """The number of cells up to the last that is filled."""
        return line.rstrip(self.delimiter + " ").count(self.delimiter) + 1

    def is_title(self, line: str) -> bool:
        reach = self.reach_of(line)
        filled = sum(1 for cell in line.split(self.delimiter) if cell.strip())
        if self.reach > 20 or (self.reach > 4 and 2 * filled < self.reach):
            return 2 * filled < self.reach
        return reach == 1 < self.reach or not self.reach - 1 <= reach <= self.width

    def is_footnote(self, line: str) -> bool:
        """Prose after the table. A lone name is not: it may be all that is left of a row."""
        cells = [cell for cell in line.split(self.delimiter) if cell.strip()]
        words = " ".join(cells).split()
        few = len(cells) == 1 < self.reach or 2 * len(cells) < self.reach
        prose = len(words) >= len(cells) + 2 or line.startswith("!")
        return few and prose and not self.is_data(line)

    def is_data(self, line: str) -> bool:
        cells = line.replace(ESCAPED, ",").split(self.delimiter)[1:]
        return any(NUMBER.fullmatch(cell.strip()) for cell in cells[-3:])


def _without_comments(
    lines: list[str], rows: list[int], shape: _Shape
) -> tuple[list[int], list[str]]:
    """The rows that are no comments, and the names of the table's rows that are commented out."""
    comments = {row for row in rows if "#" in lines[row] and _COMMENT.match(lines[row])}
    if not comments:
        return rows, []
    full = sorted(row for row in comments if not shape.is_title(lines[row]))
    data = [row for row in full if shape.is_data(lines[row])]
    plain = [row for row in rows if row not in comments]
    if len(data) >= len(plain):  # names such as #1 and #2
        return sorted(plain + data), []
    if plain and shape.is_data(lines[plain[0]]):
        first = lines[plain[0]].split(shape.delimiter)[0]
        above = [row for row in full if row < plain[0] and row not in data]
        if above and not vocabulary.heads_names(first):  # a header such as #gene,s1,s2
            plain.insert(0, above[-1])
    body = [row for row in data if plain and row > plain[0]]
    return plain, [lines[row].split(shape.delimiter)[0] for row in body]


def _squared(path: Path, lines: list[str], numbers: list[int], shape: _Shape) -> list[str]:
    delimiter = shape.delimiter
    counts = [line.count(delimiter) + 1 for line in lines]
    width = shape.reach_of(lines[0])
    beyond = [shape.reach_of(line) > width for line in spread(lines[1:], 200)]
    if min(counts[1:]) > width and any(beyond):
        corner = lines[0].split(delimiter)[0]
        if counts[0] == width or (all(beyond) and not vocabulary.heads_names(corner)):
            lines[0] = delimiter + lines[0]  # R names no column of row names
            counts[0] += 1
            width += 1
        else:  # a spreadsheet with unnamed columns on the right
            width = min(counts[0], max(map(shape.reach_of, lines)))
    elif 2 * sum(beyond) > len(beyond) and counts[0] == width and shape.reach == width + 1:
        lines[0], counts[0], width = delimiter + lines[0], width + 1, width + 1
    check_size(path, len(lines), width)
    for row in [row for row, count in enumerate(counts) if count != width]:
        line, count = lines[row], counts[row]
        if count < width or shape.reach_of(line) > width:
            name = listing([line.split(delimiter)[0].replace(ESCAPED, delimiter)])
            cause = "It may be cut off" if count < width else "A cell may hold the delimiter"
            raise InputError(
                f"{path}, row {numbers[row]} ({name}): {amount(count, 'cell')}, but the header has"
                f" {width:,}. {cause}."
            )
        lines[row] = line.rsplit(delimiter, count - width)[0]
    return lines
