"""Time and peak memory at the largest sizes.

Usage: python benchmarks/large.py [--swarm] [FILE]...

Each file gets `select` and a whole PSODT run. A table of the size of the 2014 paper's clinical
study gets `select` and, with --swarm, a start and one generation of its 223 particles (a quarter
of an hour on two cores). Its classes are far enough apart for C4.5 to be about as accurate as in
the paper.
"""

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


def runs(data: Path, swarm: str | None) -> Iterator[list]:
    yield [data.stem, "`select`", *measured("select", data)]
    if not swarm:
        return
    settings = "--set", f"dataset={data}", "--set", f"search={{algorithm: pso, {swarm}}}"
    yield [data.stem, f"PSODT, {swarm}", *measured("run", "gems_table2", *settings)]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        clinical = Path(scratch, "synthetic 5335 x 22283.npz")
        values, classes = synthetic(5335, 22_283, 13, shift=3.7)
        np.savez(clinical, values=values.astype(np.float32), classes=classes.astype(str))
        del values
        cases = [
            *((Path(name), "generations: 100") for name in sys.argv[1:] if name != "--swarm"),
            (clinical, "generations: 1" if "--swarm" in sys.argv else None),
        ]
        print_table(
            ["Data", "Run", "Seconds", "Peak GB"], (row for case in cases for row in runs(*case))
        )
