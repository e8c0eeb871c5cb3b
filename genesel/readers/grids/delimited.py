"""Delimited text as people save it: finding the delimiter, the header and the table's edges."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import multimode

import numpy as np

from genesel.core.errors import InputError
from genesel.core.wording import amount, listing
from genesel.readers.files import check_size
from genesel.readers.grids.cells import ESCAPED, NUMBER, TEXT, has_decimal_commas, spell
from genesel.readers.grids.grid import Grid, spread
from genesel.readers.names import vocabulary

_COMMENT = re.compile(r"\s*#(?!N/A|NAME\?|REF!|VALUE!)")  # a spreadsheet's error is no comment


def grid_of_text(path: Path, text: str, delimiter: str | None = None, first_row: int = 1) -> Grid:
    lines = text.split("\n")
    delimiter = delimiter or _find_delimiter(lines)
    if delimiter == " ":
        lines = [" ".join(line.split()) for line in lines]
    if '"' in text:
        if '="' in text:  # ="SEPT2" keeps Excel from making a date
            lines = [re.sub(f'(^|{re.escape(delimiter)})="', r'\1"', line) for line in lines]
        lines = _unquote(lines, delimiter)
    if not text.endswith("\n") and re.search(f'(^|{re.escape(delimiter)})"[^"]*$', lines[-1]):
        raise InputError(f"{path}, row {len(lines) + first_row - 1}: cut off inside quotes.")
    return _frame(path, lines, delimiter, first_row)


def grid_of_rows(path: Path, rows: Iterable[Iterable[object]]) -> Grid:
    """For formats that a library has already split into cells."""
    return _frame(path, ["\t".join(map(spell, row)) for row in rows], "\t", 1)


def _find_delimiter(lines: Sequence[str]) -> str:
    """Of the marks that most lines hold, the one that leaves the most cells as numbers."""
    lines = list(filter(None, lines))
    some = [line[:1000] for line in spread(lines, 20) if line.strip()]
    lines = [line for line in some if not _COMMENT.match(line)] or some
    lines = [re.sub(r'"[^"]*"', lambda m: "0" if NUMBER.match(m[0], 1) else "x", x) for x in lines]

    def merit(mark: str) -> tuple[float, int]:
        holding = [line for line in lines if mark in line]
        if 2 * sum(map(len, holding)) <= sum(map(len, lines)) and 2 * len(holding) <= len(lines):
            return -1, 0
        cells = [cell.strip() for line in holding for cell in line.split(mark, 20)[:20]]
        cells = [cell for cell in cells if cell or mark != " "]
        share = sum(1 for cell in cells if NUMBER.fullmatch(cell)) / len(cells)
        # Names hold spaces, so a space must do clearly better than the others.
        if mark == " ":
            share = share - 0.3 if share > 0.5 else -0.5 / len(holding)
        return share * len(holding), len(holding)

    def only_in_numbers(mark: str) -> bool:
        """Whether, between these marks, commas are nothing but decimal marks."""
        cells = [cell.strip() for line in lines for cell in line.split(mark)[:50] if "," in cell]
        return all(mark in line for line in lines[1:]) and all(map(NUMBER.fullmatch, cells))

    return max("\t;| " if any(map(only_in_numbers, "\t;")) else "\t;,| ", key=merit)


def _unquote(lines: list[str], delimiter: str) -> list[str]:
    """Take the quotes off quoted cells, so that a plain split finds the cells."""
    mark = re.escape(delimiter)
    padding = "" if delimiter == " " else " *+"
    # Runs of simple cells match as one, which keeps wholly quoted files fast.
    simple = f'[^"\n{mark}]*+"'
    cell = f'"(?<![^{mark}\n ]")(?:({simple}(?:{mark}"{simple})*)|((?:[^"]++|"")*+)")'
    quoted = re.compile(f"{cell}(?={padding}(?:{mark}|$))", re.MULTILINE)

    def bare(match: re.Match[str]) -> str:
        text, start = match.string, match.start()
        if start and text[start - 1] == " " != delimiter:
            before = text[max(0, start - 80) : start].rstrip(" ")
            if before and before[-1] not in (delimiter, "\n"):
                return match[0]  # a quoted word within a cell
        if match[1]:
            return match[1].replace('"', "")
        return match[2].replace('""', '"').replace("\n", " ").replace(delimiter, ESCAPED)

    def bare_name(line: str) -> str:
        """R and GEO quote each row's name and no more, which is quicker to undo."""
        end = line.find('"', 1) if line[:1] == '"' else -1
        return line[1:end] + line[end + 1 :] if 0 < end == line.find(delimiter) - 1 else line

    partly = list(map(bare_name, lines))
    if any(line.count('"') % 2 for line in partly if '"' in line):  # a cell may span lines
        return quoted.sub(bare, "\n".join(lines)).split("\n")
    return [quoted.sub(bare, line) if '"' in line else line for line in partly]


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
    if sum(shape.is_data(lines[row]) for row in rows[:start]) > max(10, (end - start) / 2):
        raise InputError(
            f"{path}: the rows of numbers above row {rows[start] + first_row} have another length"
            " than those below. Save one table, with the same columns in every row."
        )
    outside = [lines[row].strip(blank) for row in rows[:start] + rows[end:]]
    notes = [
        f"Left out {what}: {listing(text.replace(ESCAPED, delimiter) for text in texts)}."
        for what, texts in [("text around the table", outside), ("rows marked #", commented)]
        if texts
    ]
    rows = rows[start:end]
    if len(rows) < 2:
        raise InputError(f"{path}: there is no table, which needs a header and rows under it.")
    table = [lines[row] for row in rows]
    while all(line[0] == delimiter for line in table):  # an empty margin
        table = [line[1:] for line in table]
    if table[0] != lines[rows[0]]:
        shape = _Shape(spread(table, 30), delimiter)
    grid = _squared(path, table, [row + first_row for row in rows], shape)
    return replace(grid, notes=tuple(notes))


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

    def filled(self, line: str) -> list[str]:
        return list(filter(str.strip, line.split(self.delimiter)))

    def is_title(self, line: str) -> bool:
        reach = self.reach_of(line)
        filled = len(self.filled(line))
        if self.reach > 20 or (self.reach > 4 and 2 * filled < self.reach):
            return 2 * filled < self.reach
        return reach == 1 < self.reach or not self.reach - 1 <= reach <= self.width

    def is_footnote(self, line: str) -> bool:
        """Prose after the table. A lone name is not: it may be all that is left of a row."""
        cells = self.filled(line)
        if not (len(cells) == 1 < self.reach or 2 * len(cells) < self.reach):
            return False
        words = " ".join(cells).split()
        prose = len(words) >= len(cells) + 2 or line.startswith(("!", "```"))
        return prose and not self.is_data(line)

    def is_data(self, line: str) -> bool:
        cells = line.replace(ESCAPED, ",").split(self.delimiter)[1:]
        return any(NUMBER.fullmatch(cell.strip()) or cell == "NA" for cell in cells[-3:])


def _without_comments(
    lines: list[str], rows: list[int], shape: _Shape
) -> tuple[list[int], list[str]]:
    """The rows that are no comments, and the names of the table's rows that are commented out."""
    comments = {row for row in rows if "#" in lines[row] and _COMMENT.match(lines[row])}
    if not comments:
        return rows, []
    uncommented = {row: lines[row].lstrip("# ") for row in comments}
    full = sorted(row for row, line in uncommented.items() if not shape.is_title(line))
    data = [row for row in full if shape.is_data(lines[row])]
    plain = [row for row in rows if row not in comments]
    if len(data) >= len(plain):  # names such as #1 and #2
        return sorted(plain + data), []
    above = [row for row in full if plain and row < plain[0]]
    if above:  # it may be a header such as #gene,s1,s2
        corner, below = (lines[row].split(shape.delimiter)[0] for row in (above[-1], plain[0]))
        needed = shape.is_data(lines[plain[0]]) and above[-1] not in data
        if not vocabulary.heads_names(below) and (needed or vocabulary.heads_names(corner)):
            plain.insert(0, above[-1])
            lines[plain[0]] = uncommented[plain[0]]
    body = [row for row in data if plain and row > plain[0]]
    return plain, [lines[row].split(shape.delimiter)[0] for row in body]


def _full_header(lines: list[str], shape: _Shape) -> tuple[str, int]:
    """The header with a cell over each column, and the number of columns."""
    header, delimiter = lines[0], shape.delimiter
    named, cells = shape.reach_of(header), header.count(delimiter) + 1
    beyond = [shape.reach_of(line) > named for line in spread(lines[1:], 60)]
    if shape.width <= named or not any(beyond):
        return header, named
    if cells == named or (all(beyond) and not vocabulary.heads_names(header.split(delimiter)[0])):
        return delimiter + header, named + 1  # R names no column of row names
    return header, min(cells, max(map(shape.reach_of, lines)))  # unnamed columns on the right


def _squared(path: Path, lines: list[str], row_numbers: list[int], shape: _Shape) -> Grid:
    from genesel.readers.grids.scanner import scan

    delimiter = shape.delimiter
    lines[0], width = _full_header(lines, shape)
    check_size(path, len(lines), width)
    some = (line.split(delimiter, 60)[:60] for line in spread(lines[1:], 30))
    commas = has_decimal_commas([c.replace(ESCAPED, delimiter).strip() for s in some for c in s])
    numbers, counts = scan(lines, delimiter, width, commas)
    numbers[0] = TEXT
    for row in np.flatnonzero(counts != width).tolist():
        line, count = lines[row], int(counts[row])
        if count < width or shape.reach_of(line) > width:
            name = listing([line.split(delimiter)[0].replace(ESCAPED, delimiter)])
            short = "It may be cut off" if row == len(lines) - 1 else "Fill what is missing with NA"
            cause = short if count < width else "A cell may hold the delimiter"
            raise InputError(
                f"{path}, row {row_numbers[row]} ({name}): {amount(count, 'cell')}, but the header"
                f" has {width:,}. {cause}."
            )
        lines[row] = line.rsplit(delimiter, count - width)[0]
    return Grid(path, lines, row_numbers, delimiter, numbers, commas)
