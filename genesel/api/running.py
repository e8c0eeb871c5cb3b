"""A run from end to end: the one path behind `genesel run`, `genesel select` and `genesel.run`."""

import logging
import os
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from genesel.core.errors import InputError
from genesel.core.study import Study
from genesel.experiment import folder as folders
from genesel.experiment.journal import Journal
from genesel.experiment.plan import Plan, make_plan
from genesel.experiment.results import CellResult
from genesel.experiment.runner import Progress, execute
from genesel.experiment.versions import FORMAT_VERSION, algorithm_version, versions
from genesel.report.comparison import read_published
from genesel.report.files import make_report
from genesel.report.page import Report
from genesel.report.tables import Run
from genesel.spec.loading import Spec, load_spec
from genesel.spec.saving import spec_file, without_absolute_paths

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)


class Tables(dict[str, "pd.DataFrame"]):
    """A run's tables by the name of their CSV file, as keys or as attributes."""

    def __getattr__(self, name: str) -> "pd.DataFrame":
        if name not in self:
            raise AttributeError(name)
        return self[name]


@dataclass(frozen=True)
class Ending:
    folder: Path
    report: Report | None  # None if every cell failed
    failures: list[str]
    bad_input: bool  # the user's input caused all failures

    def whole(self) -> Report:
        if self.failures or not self.report:
            raise (InputError if self.bad_input else RuntimeError)("\n".join(self.failures))
        return self.report


def run(
    spec: str | os.PathLike[str] | Mapping[str, Any],
    out: str | os.PathLike[str] | None = None,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    overrides: Sequence[str] = (),
) -> Tables:
    """Run a spec, given as a path, a shipped config's name or a dict, and return its tables.

    The files go where the command line would put them, or to `out`. A dict without `out` leaves
    none. `overrides` are as for `--set`. If a cell fails, the others are written before the error.
    """
    keeps_nothing = out is None and isinstance(spec, Mapping)
    plan = checked_plan(load_spec(spec, [*overrides, *["figures=[]"] * keeps_nothing]))
    with TemporaryDirectory() if keeps_nothing else nullcontext(out) as place:
        folder = None if place is None else Path(place)
        return Tables(run_plan(plan, folder, jobs, scheduler, no_progress).whole().tables)


def checked_plan(spec: Spec, given: Study | None = None) -> Plan:
    """All that can be refused is refused here, before any work."""
    if spec.outputs.published:
        read_published(spec.outputs.published)
    plan = make_plan(spec, given)
    for line in (*(data.study.describe() for data in plan.data), *plan.remarks):
        log.info("%s", line)
    return plan


def run_plan(
    plan: Plan,
    out: Path | None,
    jobs: int | None,
    scheduler: str | None,
    progress: Progress,
    saves_spec: bool = False,
) -> Ending:
    spec = plan.spec
    folder = out or folders.default_folder(spec.name, spec.overrides)
    published = read_published(spec.outputs.published) if spec.outputs.published else None
    manifest = without_absolute_paths(_manifest(plan), spec)
    with folders.claimed(folder, manifest, is_default=out is None):
        journal = Journal(folder / folders.JOURNAL)
        failed = execute(plan, journal, jobs, scheduler, progress)
        results, failures = [], []
        for cell, entry in zip(plan.cells, manifest["cells"], strict=True):
            errors = [failed[work.key]["error"] for work in cell.needed if work.key in failed]
            if errors:
                entry["error"] = without_absolute_paths(errors[0], spec)
                name = ", ".join(f"{key}={value}" for key, value in cell.cell.axes.items())
                failures.append(f"{name or spec.name}: {errors[0]}")
            else:
                results.append(CellResult.of(cell, journal, failed))
                for error in (failed[w.key]["error"] for w in cell.works if w.key in failed):
                    log.warning("A yardstick failed, and the report goes without it: %s", error)
        report = make_report(Run(plan, results), published, failures) if results else None
        if report:
            saved = {folders.SAVED_SPEC: spec_file(spec, folder)} if saves_spec else {}
            folders.publish(folder, report.files | saved, manifest)
    return Ending(folder, report, failures, all(record["bad_input"] for record in failed.values()))


def no_progress(done: int, total: int) -> Any:
    return nullcontext(SimpleNamespace(update=lambda count: None))


def _manifest(plan: Plan) -> dict[str, Any]:
    spec = plan.spec
    return {
        "format_version": FORMAT_VERSION,
        "name": spec.name,
        "versions": versions() | {"algorithms": algorithm_version()},
        "data": [{"name": data.study.name, "sha256": data.digest} for data in plan.data],
        "overrides": spec.overrides,
        "varied": spec.varied,
        "outputs": spec.outputs.model_dump(),
        "cells": [
            {"key": cell.work.key, "axes": cell.cell.axes, "settings": cell.cell.resolved}
            for cell in plan.cells
        ],
    }
