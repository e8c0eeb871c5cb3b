"""One self-contained HTML page."""

import base64
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from genesel import __version__
from genesel.report.csv_text import to_csv

MOST_ROWS = 400
Picture = dict[str, bytes]  # a figure's files, by their format


@dataclass(frozen=True)
class Section:
    heading: str
    text: str = ""
    table: pd.DataFrame | None = None
    figure: tuple[str, Picture] | None = None  # with the name of its files
    verbatim: str = ""
    bullets: tuple[str, ...] = ()
    links: tuple[tuple[str, str], ...] = ()  # text and relative address


@dataclass(frozen=True)
class Report:
    headline: str
    main_table: pd.DataFrame  # the one to print
    tables: dict[str, pd.DataFrame]
    files: dict[str, bytes]
    sections: list[Section]
    doubts: tuple[str, ...] = ()


def with_files(report: Report, title: str, lead: str) -> Report:
    """With the files of its tables, its figures and its page."""
    files = report.files | {f"{name}.csv": to_csv(table) for name, table in report.tables.items()}
    for name, picture in (section.figure for section in report.sections if section.figure):
        files |= {f"{name}.{kind}": file for kind, file in picture.items()}
    files["report.html"] = render(title, lead, report.sections, report.doubts)
    return replace(report, files=files)


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {"cell": shown, "base64": lambda data: base64.b64encode(data).decode()}
    environment.tests["figures"] = _holds_figures
    return environment.from_string(Path(__file__).with_suffix(".html").read_text("utf-8"))


def render(
    title: str,
    lead: str,
    sections: list[Section],
    doubts: tuple[str, ...] = (),
    contents: bool = False,
) -> bytes:
    page = _template().render(
        title=title,
        lead=lead,
        sections=sections,
        doubts=doubts,
        contents=contents,
        most_rows=MOST_ROWS,
        version=__version__,
    )
    return page.encode(errors="replace")


def filled_columns(table: pd.DataFrame) -> pd.DataFrame:
    """Without the columns that say nothing."""
    return table.loc[:, (table.notna() & (table != "")).any()] if len(table) else table


def shown(value: Any) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, float):
        return f"{value:.2g}" if 0 < abs(value) < 0.01 else f"{value + 0.0:.2f}"
    return str(value)


def _holds_figures(column: pd.Series) -> bool:
    texts = [shown(value) for value in column.head(20)]
    return all(text.strip("0123456789.+-e*%() to") == "" for text in texts)
