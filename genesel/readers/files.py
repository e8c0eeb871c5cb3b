"""Opening the user's files, and the limits on their size."""

import gzip
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from unicodedata import normalize

from genesel.core.errors import InputError, did_you_mean

MOST_BYTES = 2_000_000_000
MOST_VALUES = 200_000_000
_PIECE = 2**26
_SHRINK = "Keep fewer genes or samples"


def suffix(path: Path) -> str:
    """The extension that tells the format: that of table.GCT.gz is .gct."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def stem(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).stem


def printable(name: str) -> str:
    """A file's name may hold bytes that are no UTF-8."""
    return os.fsencode(name).decode(errors="replace")


def no_such(path: Path, what: str, others: Sequence[str] = ()) -> InputError:
    if path.is_dir():
        return InputError(f"{path}: a folder, not a {what}.")
    choices = [*(neighbour.name for neighbour in path.parent.glob("*")), *others]
    return InputError(f"{path}: no such {what}.{did_you_mean(path.name, choices)}")


@contextmanager
def reading(path: Path, kind: str) -> Iterator[None]:
    """Blame the file for a library's failure on it. Each has many errors for damaged input."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{path}: cannot be read as {kind}: {error}") from error


def read_text(path: Path) -> str:
    """The file's text, with \\n as its line end."""
    from bs4 import UnicodeDammit

    too_large = InputError(f"{path}: more than {MOST_BYTES / 1e9:g} GB of text. {_SHRINK}.")
    if path.stat().st_size > MOST_BYTES:
        raise too_large
    gzipped = path.suffix.lower() == ".gz"
    with reading(path, "text"), gzip.open(path) if gzipped else path.open("rb") as file:
        # In pieces, since one read would reserve the whole limit.
        pieces = list(islice(iter(partial(file.read, _PIECE), b""), MOST_BYTES // _PIECE + 1))
    if sum(map(len, pieces)) > MOST_BYTES:
        raise too_large
    data = b"".join(pieces)
    del pieces
    if len(data) <= 3:  # a byte-order mark at most
        raise InputError(f"{path}: the file is empty.")
    # A byte-order mark decides, or else the first of these that fits.
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if "\0" in text:
        raise InputError(
            f"{path}: not text in UTF-8, UTF-16 or Windows-1252. A workbook or a gzipped file needs"
            " its own extension (.xlsx, .gz)."
        )
    text = normalize("NFC", text)  # macOS stores accents apart from their letters
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def check_size(path: Path, rows: int, columns: int) -> None:
    if rows * columns > MOST_VALUES:
        raise InputError(
            f"{path}: {rows:,} x {columns:,} is more than {MOST_VALUES:,} values. {_SHRINK}."
        )
