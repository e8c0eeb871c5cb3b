"""Time and peak memory at the largest sizes. Further .npz or table files may be given."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from measuring import print_table, synthetic  # isort: skip

import numpy as np


def measured(*arguments: object) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "genesel", *map(str, arguments), "--out", out]
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        return time.perf_counter() - started, usage.ru_maxrss / 2**20  # Linux counts in KiB


def runs(data: Path, swarm: str) -> Iterator[list]:
    yield [data.stem, "`select`", *measured("select", data)]
    settings = "--set", f"dataset={data}", "--set", f"search={{algorithm: pso, {swarm}}}"
    yield [data.stem, f"PSODT, {swarm}", *measured("run", "gems_table2", *settings)]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        clinical = Path(scratch, "synthetic 5335 x 22283.npz")
        values, classes = synthetic(5335, 22_283, 13)
        np.savez(clinical, values=values.astype(np.float32), classes=classes.astype(str))
        del values
        cases = [
            *((Path(name), "generations: 100") for name in sys.argv[1:]),
            (clinical, "population: 10, generations: 2"),
        ]
        print_table(
            ["Data", "Run", "Seconds", "Peak GB"], (row for case in cases for row in runs(*case))
        )
