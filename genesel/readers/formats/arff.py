"""Weka's ARFF, dense or sparse. Its rows are rewritten as CSV, for the reader of any table."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from genesel.core.errors import InputError
from genesel.core.wording import amount, listing
from genesel.readers.files import check_size
from genesel.readers.grids.delimited import grid_of_text
from genesel.readers.layout.found import tabulate
from genesel.readers.table import Request, Table

_QUOTE_OR_COMMENT = re.compile(r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+"|%.*""")
_SHELVED = re.compile(r"\0(\d+)\0")  # stands for a quoted text, so that plain splits find the cells
_ATTRIBUTE = re.compile(r"^[ \t]*@attribute\s+([^\s{]+)\s*(\{[^}]*\}|\S+)", re.I | re.M)
_NUMERIC = ("numeric", "real", "integer")


@dataclass(frozen=True)
class _Attribute:
    name: str
    kind: str  # its type, or "nominal"
    levels: list[str]

    @property
    def omitted(self) -> str:
        """What a sparse row means by leaving it out."""
        return "0" if self.kind in _NUMERIC else [*self.levels, "?"][0]


def read_arff(path: Path, text: str, request: Request) -> Table:
    text, quoted = _without_quotes(text)

    def restored(token: str) -> str:
        return quoted[int(token.strip("\0"))] if _SHELVED.fullmatch(token) else token

    head, *rest = re.split(r"(?im)^[ \t]*@data\b.*\n", text, maxsplit=1)
    attributes = [_attribute(*found) for found in _ATTRIBUTE.findall(head)]
    if not rest or not attributes:
        raise InputError(f"{path}: cannot be read as ARFF: it needs @attribute lines and @data.")
    if any(attribute.kind == "relational" for attribute in attributes):
        raise InputError(f"{path}: relational attributes are not read. Give a row for each sample.")
    first_row = head.count("\n") + 1
    rows, weighted = _dense_rows(path, rest[0].split("\n"), attributes, first_row + 1)
    table_text = "\n".join([",".join(attribute.name for attribute in attributes), *rows, ""])
    if quoted:
        table_text = _SHELVED.sub(lambda token: _as_csv(restored(token[0])), table_text)
    known = [k for k, attribute in enumerate(attributes) if attribute.kind not in _NUMERIC]
    grid = grid_of_text(path, table_text, ",", first_row=first_row)
    table = tabulate(grid, replace(request, samples_in="rows", sample_data_fields=known))

    nominal = {restored(a.name): a.levels for a in attributes if a.kind == "nominal"}
    for name, levels in nominal.items():
        allowed = {"", "?", *(restored(level).strip() for level in levels)}
        if strays := [cell for cell in table.sample_data.get(name, ()) if cell not in allowed]:
            raise InputError(f"{path}: '{name}' has {listing(strays)}, which it does not declare.")
    own = [name for name in nominal if name.lower() == "class"] or list(nominal)[-1:]
    notes = ["The instance weights are not used."] if weighted else []
    return replace(table, data=table.data.noted(*notes), own_labels=own[0] if own else None)


def _without_quotes(text: str) -> tuple[str, list[str]]:
    """The text without comments and with a token for each quoted word, and those words."""
    places: dict[str, int] = {}

    def shelved(match: re.Match[str]) -> str:
        if match[0][0] == "%":
            return ""
        word = re.sub(r"\\(.)", _unescaped, match[0][1:-1])
        return word if word.isalnum() else f"\0{places.setdefault(word, len(places))}\0"

    if any(mark in text for mark in "'\"%"):
        text = _QUOTE_OR_COMMENT.sub(shelved, text)
    return text, list(places)


def _unescaped(escape: re.Match[str]) -> str:
    return " " if escape[1] in "nrt" else escape[1]


def _attribute(name: str, kind: str) -> _Attribute:
    if kind.startswith("{"):
        return _Attribute(name, "nominal", _cells(kind.strip("{}")))
    return _Attribute(name, kind.lower(), [])


def _cells(line: str) -> list[str]:
    """Commas and white space alike part them."""
    return line.replace(",", " ").split()


def _as_csv(word: str) -> str:
    return '"' + word.replace('"', '""') + '"'


def _dense_rows(
    path: Path, lines: list[str], attributes: list[_Attribute], first_row: int
) -> tuple[list[str], bool]:
    """Each line with a cell for each attribute, and whether any had a weight."""
    lines = list(map(str.strip, lines))
    check_size(path, sum(map(bool, lines)), len(attributes))
    omitted, rows, weighted = [attribute.omitted for attribute in attributes], [], False
    for number, line in enumerate(lines, first_row):
        if line.endswith("}") and (weight := line.rfind("{")) > 0:
            line, weighted = line[:weight].rstrip(", \t"), True
        if line.startswith("{"):
            line = _expanded(f"{path}, row {number}", line, omitted)
        elif " " in line or "\t" in line:
            line = ",".join(_cells(line))
        line = line.removesuffix(",")
        if line and (count := line.count(",") + 1) != len(attributes):
            last = count < len(attributes) and not any(lines[number - first_row + 1 :])
            raise InputError(
                f"{path}, row {number}: {amount(count, 'value')} for"
                f" {amount(len(attributes), 'attribute')}.{' It may be cut off.' if last else ''}"
            )
        rows.append(line)
    return rows, weighted


def _expanded(place: str, line: str, omitted: list[str]) -> str:
    cells, tokens = omitted.copy(), _cells(line[1:-1])
    fits = all(index.isdecimal() and int(index) < len(cells) for index in tokens[::2])
    if not line.endswith("}") or len(tokens) % 2 or not fits:
        raise InputError(
            f"{place}: expected pairs of an index below {len(cells):,} and a value, within braces."
        )
    for index, value in zip(tokens[::2], tokens[1::2], strict=True):
        cells[int(index)] = value
    return ",".join(cells)
