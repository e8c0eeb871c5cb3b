"""Progress and results on the terminal."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from genesel.cli.process import RESUME, say
from genesel.core.progress import heard_by

if TYPE_CHECKING:
    import pandas as pd

    from genesel.experiment.plan import Plan
    from genesel.report.page import Report

_MOST_PRINTED_ROWS = 100
_MOST_PRINTED_FAILURES = 5
_ROWS_PRINTED = 20_000  # at a time: as texts, an atlas's answers would take gigabytes


def run_and_print(
    plan: "Plan",
    out: Path | None,
    jobs: int | None,
    scheduler: str | None,
    saves_spec: bool = False,
) -> int:
    """Run a plan, print its result, and return the exit code."""
    from tqdm import tqdm

    from genesel.api.running import run_plan

    @contextmanager
    def progress(done: int, total: int) -> Iterator[tqdm]:
        if done:
            say(f"Resuming: {done:,} of {total:,} tasks are done.")
        bar = tqdm(
            desc=plan.spec.name,
            total=total,
            initial=done,
            unit="task",
            disable=None,
            leave=False,
            smoothing=0,
            miniters=0,
        )

        def show(stage: str) -> None:
            bar.set_postfix_str(stage, refresh=False)
            bar.update(0)  # which redraws it, if that is due

        with bar, heard_by(show):
            yield bar

    ending = run_plan(plan, out, jobs, scheduler, progress, saves_spec)
    if ending.report:
        print_report(ending.report, ending.folder)
    for failure in ending.failures[:_MOST_PRINTED_FAILURES]:
        say(f"Error: a cell failed: {failure}")
    if ending.failures:
        say(f"{len(ending.failures)} of {len(plan.cells)} cells failed. {RESUME}")
    return 0 if not ending.failures else 2 if ending.bad_input else 1


def print_report(report: "Report", folder: Path) -> None:
    click.echo(report.headline)
    _print_table(report.main_table)
    for doubt in report.doubts:
        say(doubt)
    say(f"Results are in {folder}; open {folder / 'report.html'}.")


def print_plan(plan: "Plan") -> None:
    import pandas as pd

    from genesel.core.wording import amount

    rows = [
        {key: each.cell.value(key) for key in plan.spec.varied} | {"tasks": each.n_tasks}
        for each in plan.cells
    ]
    _print_table(pd.DataFrame(rows, dtype=object), most=len(rows))
    click.echo(f"{plan.spec.name}: {amount(len(rows), 'cell')}, {amount(plan.n_tasks, 'task')}.")


def _print_table(table: "pd.DataFrame", most: int = _MOST_PRINTED_ROWS) -> None:
    from genesel.report.page import shown

    click.echo(table.head(most).map(shown).to_string(index=False, max_colwidth=50))
    if len(table) > most:
        click.echo(f"... and {len(table) - most:,} more rows.")


def print_csv(table: dict[str, Any]) -> None:
    from genesel.report.csv_text import to_csv

    columns = dict(table.items())
    for start in range(0, max(1, *map(len, columns.values())), _ROWS_PRINTED):
        part = {name: values[start : start + _ROWS_PRINTED] for name, values in columns.items()}
        click.echo(to_csv(part, header=not start), nl=False)
