"""Labels and other sample data from a second file."""

from dataclasses import dataclass
from pathlib import Path

from genesel.core.errors import InputError
from genesel.core.wording import listing
from genesel.readers import vocabulary
from genesel.readers.delimited import grid_of_text
from genesel.readers.files import read_text, suffix
from genesel.readers.formats import WORKBOOKS, read_sheet


@dataclass(frozen=True)
class LabelFile:
    path: Path
    columns: list[list[str]]  # with any header; but a lone column is just the labels
    notes: tuple[str, ...] = ()

    @property
    def names(self) -> frozenset[str]:
        """All that could be a sample's name."""
        if len(self.columns) == 1:
            return frozenset()
        heads = [column[0] for column in self.columns]
        titles = [h for h in heads if vocabulary.heads_names(h) or vocabulary.is_gene_data(h)]
        return frozenset().union(*self.columns).difference(["", *titles])


def read_label_file(path: Path) -> LabelFile:
    if suffix(path) in WORKBOOKS:
        grid = read_sheet(path, None, "Save the labels in a file of their own.")
    elif suffix(path) == ".cls":
        return _cls(path)
    else:
        grid = grid_of_text(path, read_text(path))
    columns = grid.columns(range(len(grid.header)))
    first, *rest = columns[0]
    if len(columns) == 1 and first not in rest and vocabulary.is_label(first):
        return LabelFile(path, [rest])
    return LabelFile(path, columns)


def _cls(path: Path) -> LabelFile:
    lines = [line.replace('"', "").split() for line in read_text(path).split("\n") if line.strip()]
    if len(lines) < 2 or len(lines[0]) < 2 or not (lines[0][0] + lines[0][1]).isdecimal():
        raise InputError(f"{path}: a CLS file starts with the numbers of samples and classes.")
    named = lines[1][0].startswith("#")
    names = " ".join(lines[1]).lstrip("#").split() if named else []
    labels = [label for line in lines[1 + named :] for label in line]
    if len(labels) != int(lines[0][0]):
        raise InputError(f"{path}: {lines[0][0]} samples are declared, but {len(labels)} follow.")
    codes = list(dict.fromkeys(labels))
    if not names or set(codes) <= set(names):
        return LabelFile(path, [labels])
    numbered = [str(code) for code in range(len(names))]
    if set(codes) <= set(numbered):
        meaning = dict(zip(numbered, names, strict=True))
    elif len(codes) == len(names) and not set(codes) & set(names):
        in_order = sorted(codes, key=int) if "".join(codes).isdecimal() else codes
        meaning = dict(zip(in_order, names, strict=True))
    else:
        raise InputError(f"{path}: the labels {listing(codes)} do not fit {listing(names)}.")
    # GSEA would name the classes in order of appearance, so say it where that differs.
    read_as = ", ".join(f"{code} as {name}" for code, name in meaning.items())
    notes = () if codes == list(meaning)[: len(codes)] else (f"Read {read_as} in {path.name}.",)
    return LabelFile(path, [[meaning[label] for label in labels]], notes)
