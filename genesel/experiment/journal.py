"""The record of finished tasks: a line of JSON each, only ever appended."""

import json
import os
import zlib
from pathlib import Path
from typing import Any

Record = dict[str, Any]  # a task's result

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_OPENING = b'{"crc":"%08x",'  # then the rest of the record, of which that is the checksum
_REST = len(_OPENING % 0)


class Journal:
    def __init__(self, path: Path):
        self._path = path
        self.records: dict[tuple[str, int, int], Record] = {}
        text = path.read_bytes() if path.exists() else b""
        whole = text[: text.rfind(b"\n") + 1]
        if len(whole) < len(text):  # a kill or a full disk tore the last line
            os.truncate(path, len(whole))
        for line in filter(_is_intact, whole.splitlines()):  # a damaged line is a task to redo
            self._remember(json.loads(b"{" + line[_REST:]))

    def append(self, records: list[Record]) -> None:
        lines = [_sealed(_encode(record).encode()[1:]) + b"\n" for record in records]
        with self._path.open("ab") as file:
            file.write(b"".join(lines))
        for record in records:
            self._remember(record)

    def _remember(self, record: Record) -> None:
        self.records[record["key"], record["trial"], record["split"]] = record


def holds_tasks(path: Path) -> bool:
    """Whether the file is a journal, and not another program's file of that name."""
    return path.is_file() and any(map(_is_intact, path.read_bytes().splitlines()))


def _sealed(rest: bytes) -> bytes:
    return _OPENING % zlib.crc32(rest) + rest


def _is_intact(line: bytes) -> bool:
    return line == _sealed(line[_REST:])
