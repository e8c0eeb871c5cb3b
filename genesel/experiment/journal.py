"""The record of finished tasks: a line of JSON each, only ever appended."""

import json
import os
from contextlib import suppress
from pathlib import Path

from genesel.experiment.tasks import Record

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Journal:
    def __init__(self, path: Path):
        self._path = path
        self.records: dict[tuple[str, int, int], Record] = {}
        text = path.read_bytes() if path.exists() else b""
        whole = text[: text.rfind(b"\n") + 1]
        if len(whole) < len(text):  # a kill or a full disk tore the last line
            os.truncate(path, len(whole))
        for line in whole.splitlines():
            with suppress(ValueError, KeyError, TypeError):  # a damaged line is a task to redo
                self._remember(json.loads(line))

    def append(self, records: list[Record]) -> None:
        with self._path.open("a", encoding="ascii") as file:
            file.write("".join(_encode(record) + "\n" for record in records))
        for record in records:
            self._remember(record)

    def _remember(self, record: Record) -> None:
        self.records[record["key"], record["trial"], record["split"]] = record
