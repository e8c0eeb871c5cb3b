"""What a run costs beyond its kernels: start-up, compiling, scheduling, and a second core."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

from measuring import fresh_run, print_table, python, save_table, seconds, synthetic  # isort: skip

from genesel.experiment.journal import Journal
from genesel.experiment.plan import make_plan
from genesel.experiment.runner import execute
from genesel.spec.loading import load_spec


def wall(*arguments: object, times: int = 3) -> float:
    return min(fresh_run(*arguments)[0] for _ in range(times))


def cold(*arguments: object) -> float:
    with tempfile.TemporaryDirectory() as cache:
        os.environ["NUMBA_CACHE_DIR"] = cache
        try:
            return wall(*arguments, times=1)
        finally:
            del os.environ["NUMBA_CACHE_DIR"]


def scheduling_share() -> float:
    """Time outside Table 2's tasks, as a percentage of the time inside them, with one job."""
    plan, bar = make_plan(load_spec("leukemia_table2")), SimpleNamespace(update=int)
    shares = []
    for _ in range(6):
        with tempfile.TemporaryDirectory() as folder:
            journal, started = Journal(Path(folder, "journal")), time.perf_counter()
            execute(plan, journal, 1, None, lambda *_: nullcontext(bar))
            elapsed = time.perf_counter() - started
        shares.append(100 * (elapsed / sum(r["seconds"] for r in journal.records.values()) - 1))
    return sorted(shares)[3]


def measurements(folder: Path) -> Iterator[tuple[str, float]]:
    mistake = [sys.executable, "-m", "genesel", "run", "leukemia_table2", "--set", "serch=pso"]
    yield "`--help`, s", seconds(lambda: python("-m", "genesel", "--help"))
    yield "A mistake in the spec, s", seconds(lambda: subprocess.run(mistake, capture_output=True))
    yield "Table 2 with its report, s", wall("run", "leukemia_table2", times=5)
    yield "Scheduling and recording in Table 2, % of compute", scheduling_share()
    table = save_table(*synthetic(200, 20_000, 4), folder / "table.csv")
    yield "`select` on a CSV of 200 × 20,000, s", wall("select", table)
    yield "First run of Table 2, compiling included, s", cold("run", "leukemia_table2")
    yield "First run of that `select`, s", cold("select", table)
    yield "First run of PSODT on `srbct`, s", cold("run", "gems_table2", "--set", "dataset=srbct")
    for config, trials in (("nci60_table4", 100), ("leukemia_table2", 1000)):
        one, two = (
            wall("run", config, "--set", f"trials={trials}", "--jobs", n, times=1) for n in (1, 2)
        )
        yield f"`{config}` with {trials} trials: one core, s", one
        yield "The same: gain from a second core", one / two


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print_table(["What", "Measured"], measurements(Path(scratch)))
