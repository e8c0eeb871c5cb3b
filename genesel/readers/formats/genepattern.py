"""GenePattern's and GSEA's formats: GCT and RES for values, CLS for labels."""

import re
from pathlib import Path

from genesel.core.errors import InputError
from genesel.core.study import made_unique
from genesel.core.wording import amount, listing
from genesel.readers.files import read_text
from genesel.readers.grids.delimited import grid_of_text
from genesel.readers.layout.declared import genes_in_rows
from genesel.readers.table import Request, Table


def read_gct(path: Path, text: str, request: Request) -> Table:
    _version, sizes, body = [*text.split("\n", 2), "", ""][:3]
    declared = [int(size) for size in re.findall(r"\d+", sizes)]
    if len(declared) not in (2, 4):
        raise InputError(f"{path}, row 2: expected the numbers of genes and samples of a GCT file.")
    # Version 1.3 also counts its annotation columns and its rows of sample data.
    n_genes, n_samples, n_annotations, n_rows = [*declared, 1, 0][:4]
    grid = grid_of_text(path, body, first_row=3)
    samples = range(1 + n_annotations, len(grid.header))
    _check_count(path, "row 2", "sample", n_samples, len(samples))
    _check_count(path, "row 2", "gene", n_genes, len(grid.numbers) - 1 - n_rows)
    heads = [head.lower() for head in grid.header[: samples.start]]

    def headed(pattern: str) -> int | None:
        return next((k for k, head in enumerate(heads) if k and re.search(pattern, head)), None)

    description = headed("desc|title") if len(declared) == 4 else 1
    annotations = {"description": description, "symbol": headed("symbol")}
    rows = grid.rows(range(1, 1 + n_rows))
    keys = made_unique([row[0] for row in rows])
    sample_data = {key: row[samples.start :] for key, row in zip(keys, rows, strict=True)}
    return genes_in_rows(grid, request, samples, sample_data, annotations, first_row=1 + n_rows)


def read_res(path: Path, text: str, request: Request) -> Table:
    """Each sample has a value and a call. The second line describes the arrays."""
    header, _arrays, count, body = text.split("\n", 3)
    mark = header.replace('"', "")[len("Description")]
    names = header.rstrip(f'{mark}" ').split(mark)[2::2]
    calls = (cell for name in names for cell in (name.strip('"'), "call"))
    header = mark.join(["Description", "Accession", *calls])
    grid = grid_of_text(path, f"{header}\n{body}", mark, first_row=3)
    _check_count(path, "row 3", "gene", int(re.sub(r"\D", "", count)), len(grid.numbers) - 1)
    samples = range(2, len(grid.header), 2)
    return genes_in_rows(grid, request, samples, {}, {"description": 0}, names=1)


def _check_count(path: Path, place: str, noun: str, declared: int, found: int) -> None:
    if found != declared:
        cause = " The file may be cut off." if noun == "gene" and found < declared else ""
        raise InputError(
            f"{path}: {place} declares {amount(declared, noun)}, but there are {found:,}.{cause}"
        )


def read_cls(path: Path) -> tuple[list[str], tuple[str, ...]]:
    """A label or a value for each sample, and notes."""
    lines = list(filter(None, map(str.strip, read_text(path).replace('"', "").split("\n"))))
    if lines and lines[0].lower() == "#numeric":
        return _profile(path, lines[1:]), ()
    sizes = re.match(r"(\d+)\s+(\d+)", lines[0]) if len(lines) > 1 else None
    if not sizes:
        raise InputError(f"{path}: a CLS file starts with the numbers of samples and classes.")
    n_samples, n_classes = map(int, sizes.groups())
    named = lines[1].startswith("#")
    names = _words([lines[1].lstrip("#")], n_classes) if named else []
    labels = _words(lines[1 + named :], n_samples)
    if len(labels) != n_samples:
        raise InputError(f"{path}: {n_samples} samples are declared, but {len(labels)} follow.")
    codes = list(dict.fromkeys(labels))
    if not names or set(codes) <= set(names):
        return labels, ()
    if len(names) != n_classes:
        raise InputError(
            f"{path}: it declares {amount(n_classes, 'class')}, but names {len(names)}:"
            f" {listing(names)}. A name may hold no space."
        )
    meaning = _meaning(path, codes, names)
    # GSEA would name the classes in order of appearance, so say it where that differs.
    read_as = ", ".join(f"{code} as {name}" for code, name in meaning.items())
    notes = () if codes == list(meaning)[: len(codes)] else (f"Read {read_as} in {path.name}.",)
    return [meaning[label] for label in labels], notes


def _words(lines: list[str], count: int) -> list[str]:
    """Between tabs, if that gives as many as are declared: then a name can hold spaces."""
    cells = [cell.strip() for line in lines for cell in line.split("\t") if cell.strip()]
    return cells if len(cells) == count else " ".join(lines).split()


def _meaning(path: Path, codes: list[str], names: list[str]) -> dict[str, str]:
    numbered = [str(code) for code in range(len(names))]
    if set(codes) <= set(numbered):
        return dict(zip(numbered, names, strict=True))
    if len(codes) != len(names) or set(codes) & set(names):
        raise InputError(f"{path}: the labels {listing(codes)} do not fit {listing(names)}.")
    in_order = sorted(codes, key=int) if "".join(codes).isdecimal() else codes
    return dict(zip(in_order, names, strict=True))


def _profile(path: Path, lines: list[str]) -> list[str]:
    names = [line.lstrip("# ") for line in lines if line.startswith("#")]
    if len(names) != 1:
        raise InputError(f"{path}: keep one numeric profile; it has {listing(names) or 'none'}.")
    return " ".join(line for line in lines if not line.startswith("#")).split()
