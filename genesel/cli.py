"""The command line: the only place that prints or exits. Slow imports wait for their command."""

import atexit
import gc
import io
import logging
import os
import sys
import warnings
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from genesel import __version__
from genesel.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from genesel.experiment.plan import Plan

_MOST_PRINTED_ROWS = 100
_MOST_PRINTED_FAILURES = 5
_RESUME = "Finished tasks are kept: the same command goes on from here."


def _say(message: str) -> None:
    click.echo(message, err=True)


class _Notices(logging.Handler):
    """Says each thing once, clear of the progress bar."""

    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        from tqdm import tqdm

        if (message := record.getMessage()) not in self._said:
            self._said.add(message)
            tqdm.write(message, file=sys.stderr)


class _Group(click.Group):
    """Turns what users can put right into a message and an exit code."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            _say(f"Error: {error}")
            ctx.exit(2)
        except KeyboardInterrupt:
            _stop("\nInterrupted.", ctx, 130)
        except BrokenPipeError:
            raise
        except (OSError, MemoryError, BrokenExecutor) as error:
            cause = str(error).rstrip(".") or "out of memory; try fewer --jobs"
            _say(f"Error: {cause}.{_how_to_resume(ctx)}")
            ctx.exit(1)


def _how_to_resume(ctx: click.Context) -> str:
    return f" {_RESUME}" if ctx.invoked_subcommand in ("run", "select") else ""


def _stop(message: str, ctx: click.Context, code: int) -> NoReturn:
    """Leave without waiting for the tasks that threads are still running."""
    _say(message + _how_to_resume(ctx))
    atexit._run_exitfuncs()  # worker processes and their files
    os._exit(code)


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """Find small gene panels that classify expression samples, with an honest accuracy."""
    # Tasks are the parallel unit. Set before NumPy loads, so that BLAS starts no threads.
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    # Imports make a million objects that stay. Looking through them was a quarter of a short run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    warnings.filterwarnings("ignore", r"\d+ tasks", module="joblib")  # of those that an error left
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal may lack a letter of a gene's name
        sys.stdout.reconfigure(errors="backslashreplace")
    log = logging.getLogger("genesel")
    log.handlers, log.propagate = [_Notices()], False
    log.setLevel(logging.INFO)


def _options(*options: Callable) -> Callable:
    def decorate(command: Callable) -> Callable:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


_running_options = _options(
    click.option(
        "--set",
        "assignments",
        multiple=True,
        metavar="KEY=VALUE",
        help="Set a key of the spec, such as search.population=[10,30].",
    ),
    click.option(
        "--out",
        type=click.Path(path_type=Path),
        metavar="DIR",
        help="The run's folder. [default: results/NAME]",
    ),
    click.option(
        "--jobs", type=click.IntRange(1), metavar="N", help="Cores to use. [default: all]"
    ),
    click.option("--scheduler", metavar="ADDRESS", help="Send the tasks to this Dask scheduler."),
)
_reading_options = _options(
    click.option(
        "--labels", metavar="COLUMN|FILE", help="The column, row or file that holds the classes."
    ),
    click.option(
        "--ignore",
        multiple=True,
        metavar="COLUMN",
        help="A column that is no gene. May be repeated.",
    ),
    click.option(
        "--samples-in",
        type=click.Choice(["rows", "columns"]),
        help="The table's orientation, if it is unclear.",
    ),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
)


@main.command()
@click.argument("specs", nargs=-1, required=True, metavar="SPEC...")
@_running_options
@click.option("--dry-run", is_flag=True, help="List the cells and their tasks, and run nothing.")
def run(
    specs: tuple[str, ...],
    assignments: tuple[str, ...],
    out: Path | None,
    jobs: int | None,
    scheduler: str | None,
    dry_run: bool,
) -> None:
    """Run experiments. A SPEC is a YAML file, or a shipped config such as leukemia_table2."""
    from genesel.spec import load_spec

    loaded = [load_spec(spec, assignments) for spec in specs]
    names = [spec.name for spec in loaded]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f"Two specs are named {repeated[0]}, and would share a folder.")
    from genesel.running import checked_plan

    plans, code = [checked_plan(spec) for spec in loaded], 0
    for plan in plans:
        if dry_run:
            _print_plan(plan)
        else:
            folder = out / plan.spec.name if out and len(plans) > 1 else out
            code = max(code, _execute(plan, folder, jobs, scheduler, {}))
    sys.exit(code)


@main.command()
@click.argument("data")
@_reading_options
@click.option(
    "--groups",
    metavar="COLUMN",
    help="A column that marks samples which belong together, such as a patient's.",
)
@click.option(
    "--genes",
    type=click.IntRange(1),
    metavar="N",
    help="The panel's size. [default: chosen inside the splits]",
)
@click.option(
    "--permutations",
    type=click.IntRange(0),
    metavar="N",
    help="Repeat everything on N shuffles of the labels, for a p-value.",
)
@_running_options
def select(
    data: str, genes: int | None, permutations: int | None, assignments: tuple[str, ...],
    out: Path | None, jobs: int | None, scheduler: str | None, **reading: Any,
) -> None:  # fmt: skip
    """Find a gene panel for DATA, and estimate its accuracy. DATA is a file or a catalogue name."""
    from genesel.spec.selecting import panel_spec

    spec, saved = panel_spec(data, reading, genes, permutations, assignments)
    from genesel.experiment.folder import SAVED_SPEC
    from genesel.running import checked_plan

    sys.exit(_execute(checked_plan(spec), out, jobs, scheduler, {SAVED_SPEC: saved}))


@main.command()
@click.argument("model", type=click.Path(path_type=Path))
@click.argument("data")
@_reading_options
@click.option(
    "--green", metavar="FILE", help="The green table of two-colour arrays; DATA is the red."
)
def predict(model: Path, data: str, **reading: Any) -> None:
    """Classify the samples in DATA with the model.json that `select` wrote."""
    from genesel.predicting import predict_file

    _print_csv(predict_file(model, data, **reading))


@main.command()
@click.argument("data")
@_reading_options
@click.option(
    "--method",
    default="information_gain",
    metavar="NAME",
    show_default=True,
    help="A ranking.method.",
)
@click.option("--top", type=click.IntRange(1), metavar="N", help="Only the best N genes.")
def rank(data: str, method: str, top: int | None, **reading: Any) -> None:
    """Score each gene of DATA on all of its samples, best first."""
    from genesel.datasets import describe, load_dataset
    from genesel.preprocessing import log_cpm
    from genesel.ranking import rank_genes

    table = load_dataset(data, **reading)
    _say(describe(table))
    assert table.y is not None
    values = log_cpm(table.values, table.values) if table.counts else table.values
    order, scores = rank_genes(values, table.y, method)
    order = order[:top]
    _print_csv(
        {"gene": table.genes[order], "score": scores[order], "rank": range(1, len(order) + 1)}
    )


@main.command()
@click.argument(
    "folders", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="DIR..."
)
def collect(folders: tuple[Path, ...]) -> None:
    """Merge the summaries of every run under DIR into one CSV."""
    from genesel.report import collecting

    _print_csv(collecting.collect(folders))


@main.command()
@click.argument(
    "folders", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="DIR..."
)
@click.option(
    "--out",
    required=True,
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Where the page and its files go.",
)
def index(folders: tuple[Path, ...], out: Path) -> None:
    """Put the runs in these folders on one page, published beside reproduced."""
    from genesel.report.index import write_index

    click.echo(write_index(folders, out))


@main.command()
def datasets() -> None:
    """List the data sets that are known by name."""
    from genesel.datasets import CATALOGUE

    click.echo(f"{'name':<15}{'samples':>8}{'genes':>8}{'classes':>9}  study")
    for name, entry in CATALOGUE.items():
        where = "" if entry.bundled else " (downloaded on first use)"
        click.echo(
            f"{name:<15}{entry.samples:>8}{entry.genes:>8}{entry.classes:>9}  {entry.study}{where}"
        )


@main.command()
@click.option("--markdown", is_flag=True, help="As the manual's reference instead.")
def schema(markdown: bool) -> None:
    """Print the spec's JSON Schema, for editors."""
    from genesel.spec import reference

    click.echo((reference.markdown() if markdown else reference.json_schema()).encode(), nl=False)


def _execute(
    plan: "Plan",
    out: Path | None,
    jobs: int | None,
    scheduler: str | None,
    more_files: dict[str, bytes],
) -> int:
    """Run a plan, print its result, and return the exit code."""
    from tqdm import tqdm

    from genesel.running import run_plan

    def progress(done: int, total: int) -> tqdm:
        if done:
            _say(f"Resuming: {done:,} of {total:,} tasks are done.")
        return tqdm(
            desc=plan.spec.name,
            total=total,
            initial=done,
            unit="task",
            disable=None,
            leave=False,
            smoothing=0,
        )

    outcome = run_plan(plan, out, jobs, scheduler, progress, more_files)
    if report := outcome.report:
        click.echo(report.headline)
        _print_table(report.main_table)
        _say(f"Results are in {outcome.folder}; open {outcome.folder / 'report.html'}.")
    for failure in outcome.failures[:_MOST_PRINTED_FAILURES]:
        _say(f"Error: a cell failed: {failure}")
    if outcome.failures:
        _say(f"{len(outcome.failures)} of {len(plan.cells)} cells failed. {_RESUME}")
    return 0 if not outcome.failures else 2 if outcome.bad_input else 1


def _print_plan(plan: "Plan") -> None:
    import pandas as pd

    from genesel.datasets.wording import amount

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


def _print_csv(table: dict[str, Any]) -> None:
    from genesel.report.csv_text import to_csv

    click.echo(to_csv(table), nl=False)
