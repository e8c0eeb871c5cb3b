"""Tables that were pasted side by side, each with its own column of names."""

import re
from itertools import combinations

from genesel.core.errors import InputError
from genesel.readers.grids.grid import Cells
from genesel.readers.layout.view import Stubs
from genesel.readers.names import vocabulary
from genesel.readers.table import Request

_COPY = re.compile(r"\.+\d+$|[._][xy]$")  # as R and pandas tell two columns of one name apart


def check_rows_agree(grid: Cells, stubs: Stubs, request: Request) -> None:
    """If the parts are sorted differently, values would reach the wrong gene or sample."""
    header, named = grid.header, request.columns.union(request.ignore)
    if header[0] and header.count(header[0]) > 1:  # its names may be numbers, and so no stub
        twin = header.index(header[0], 1)
        stubs = stubs | {twin: grid.columns([twin])[0]}
    heads = {k: _COPY.sub("", header[k]) for k in sorted(stubs) if header[k] not in named}
    for left, right in combinations((k for k in heads if vocabulary.heads_names(heads[k])), 2):
        ours, theirs = stubs[left][1:], stubs[right][1:]
        twins = heads[left] == heads[right] != ""
        if not twins and all(map(str.isdigit, ours)):  # numbers can be the same by chance
            continue
        shared = set(ours).intersection(theirs) - {""}
        moved = [(a, b) for a, b in zip(ours, theirs, strict=True) if a != b and {a, b} <= shared]
        if len(shared) > len(ours) / 2 and len(moved) > len(ours) / 20:
            raise InputError(
                f"{grid.path}: columns {left + 1} and {right + 1} hold the same names in different"
                f" rows ('{moved[0][0]}' beside '{moved[0][1]}'). If tables were pasted side by"
                " side, sort them alike first; if not, delete one of the columns."
            )
