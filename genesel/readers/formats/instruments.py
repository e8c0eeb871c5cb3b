"""Exports that wrap their table in rows about the run: NanoString's collector and Olink's NPX."""

from dataclasses import replace

from genesel.core.study import made_unique
from genesel.readers.grids.delimited import grid_of_rows
from genesel.readers.grids.grid import Grid
from genesel.readers.layout.declared import genes_in_rows
from genesel.readers.layout.found import tabulate
from genesel.readers.table import Request, Table

_CORNERS = ("file attributes", "file name", "sample id", "panel", "assay")
_OLINK_FOOT = ("lod", "missing data", "normalization", "max lod", "plate lod", "assay warning")


def read_export(grid: Grid, request: Request) -> Table | None:
    """The table, if the grid is such an export."""
    if _plain(grid.header[0]) not in _CORNERS:
        return None
    stubs = list(map(_plain, grid.columns([0])[0]))
    if "olinkid" in stubs and "assay" in stubs:
        return _olink(grid, stubs, request)
    if "code class" in stubs and {"file name", "sample id"}.intersection(stubs):
        return _nanostring(grid, stubs, request)
    return None


def _plain(text: str) -> str:
    return " ".join(text.lower().split())


def _nanostring(grid: Grid, stubs: list[str], request: Request) -> Table:
    """The rows above `Code Class` describe the lanes, and the rows under it are the probes."""
    rows, start = grid.rows(range(len(stubs))), stubs.index("code class")
    keys = [rows[stubs.index(key)] for key in ("sample id", "file name") if key in stubs]
    lanes = [k for k in range(1, len(grid.header)) if any(key[k] for key in keys)]
    names = next(
        (key for key in keys if len({key[k] for k in lanes} - {""}) == len(lanes)), keys[0]
    )
    header = [names[k] if k in lanes else head for k, head in enumerate(rows[start])]
    probes = grid_of_rows(grid.path, [header, *rows[start + 1 :]])
    table = tabulate(probes, replace(request, samples_in="columns", labels=None))
    places = [header.index(sample) for sample in table.data.samples.tolist()]
    about = [row for row in rows[:start] if row is not names and any(row[1:])]
    return replace(table, sample_data={row[0]: [row[k] for k in places] for row in about})


def _olink(grid: Grid, stubs: list[str], request: Request) -> Table:
    """A protein is a column with an OlinkID. The other columns describe the samples."""
    rows, ids = grid.rows(range(len(stubs))), stubs.index("olinkid")
    assays = rows[stubs.index("assay")]
    end = next((k for k in range(ids, len(stubs)) if stubs[k].startswith(_OLINK_FOOT)), len(stubs))
    samples = [row for row in rows[ids + 1 : end] if row[0].lower() not in ("unit", "uniprot id")]
    columns = list(zip(assays, *samples, strict=True))
    proteins = [column for k, column in enumerate(columns) if not k or rows[ids][k]]
    others = [column for k, column in enumerate(columns) if k and not rows[ids][k] and column[0]]
    proteins = [tuple("" if cell == "No Data" else cell for cell in cells) for cells in proteins]
    keys = made_unique([column[0] for column in others])
    sample_data = {key: list(column[1:]) for key, column in zip(keys, others, strict=True)}
    turned = grid_of_rows(grid.path, proteins)
    table = genes_in_rows(turned, request, range(1, len(samples) + 1), sample_data, {})
    return replace(table, data=replace(table.data, scale="log"))
