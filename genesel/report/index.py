"""One page over several runs, with a copy of their small tables and figures."""

import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from genesel.core.errors import InputError
from genesel.report.collecting import finished_runs, read_rows
from genesel.report.page import Section, filled_columns, render

_COPIED = re.compile(
    r"(table.*|.*comparison|summary|anova|lsd|friedman|wilcoxon|intervals|frequent_genes)\.csv"
    r"|.*\.svg"
)
_LEAD = (
    "Accuracy is held out: the selection never saw those samples. Apparent accuracy is a search's"
    " own score. Both are percentages. Each run's own folder has its full report."
)


def write_index(folders: Sequence[Path], out: Path) -> Path:
    """Of the runs in these very folders, in the order given."""
    page = out / "index.html"
    if out.exists() and not (out.is_dir() and (not any(out.iterdir()) or _is_ours(page))):
        raise InputError(f"{out} holds other files. Use an empty --out.")
    runs, sections = finished_runs(folders), []
    copies: dict[Path, bytes] = {}
    places = [folder.resolve().name for folder in folders]
    for folder, place in zip(folders, places, strict=True):
        if places.count(place) > 1:
            raise InputError(f"Two folders are named {place}, and their copies would collide.")
        if folder not in runs:
            raise InputError(f"{folder} holds no finished run.")
        manifest = runs[folder]
        names = [
            name
            for name in manifest["files"]
            if _COPIED.fullmatch(name) and Path(name).name == name
        ]
        copies |= {out / place / name: (folder / name).read_bytes() for name in names}
        main = next(
            name for name in ("comparison.csv", "table.csv", "summary.csv") if name in names
        )
        figure = next(
            (
                (name, {"svg": copies[out / place / name]})
                for name in names
                if name.endswith(".svg")
            ),
            None,
        )
        outputs, links = manifest["outputs"], tuple((name, f"{place}/{name}") for name in names)
        table = pd.DataFrame(read_rows(folder / main))
        for column in {"published", "ours", "difference"} & set(table):
            table[column] = pd.to_numeric(table[column])
        sections.append(
            Section(
                outputs["title"] or place,
                outputs["description"],
                filled_columns(table),
                figure,
                links=links,
            )
        )
    copies[page] = render("Published and reproduced", _LEAD, sections, contents=True)
    for path, content in copies.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return page


def _is_ours(page: Path) -> bool:
    return page.is_file() and b"Made by genesel" in page.read_bytes()
