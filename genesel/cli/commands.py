"""The command line: the only place that prints or exits. Slow imports wait for their command."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from genesel import __version__
from genesel.cli.output import execute, print_csv, print_plan
from genesel.cli.process import Group, say, set_up
from genesel.core.errors import InputError


@click.group(cls=Group, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """Find small gene panels that classify expression samples, with an honest accuracy."""
    set_up()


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
    from genesel.spec.loading import load_spec

    loaded = [load_spec(spec, assignments) for spec in specs]
    names = [spec.name for spec in loaded]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f"Two specs are named {repeated[0]}, and would share a folder.")
    from genesel.api.running import checked_plan

    plans, code = [checked_plan(spec) for spec in loaded], 0
    for plan in plans:
        if dry_run:
            print_plan(plan)
        else:
            folder = out / plan.spec.name if out and len(plans) > 1 else out
            code = max(code, execute(plan, folder, jobs, scheduler, {}))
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
    from genesel.api.running import checked_plan
    from genesel.experiment.folder import SAVED_SPEC

    sys.exit(execute(checked_plan(spec), out, jobs, scheduler, {SAVED_SPEC: saved}))


@main.command()
@click.argument("model", type=click.Path(path_type=Path))
@click.argument("data")
@_reading_options
@click.option(
    "--green", metavar="FILE", help="The green table of two-colour arrays; DATA is the red."
)
def predict(model: Path, data: str, **reading: Any) -> None:
    """Classify the samples in DATA with the model.json that `select` wrote."""
    from genesel.api.predicting import predict_file

    print_csv(predict_file(model, data, **reading))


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
    from genesel.datasets.load import load_dataset
    from genesel.methods.preprocessing.steps import log_cpm
    from genesel.methods.rankings.filters import rank_genes

    table = load_dataset(data, **reading)
    say(table.describe())
    assert table.y is not None
    values = log_cpm(table.values, table.values) if table.counts else table.values
    order, scores = rank_genes(values, table.y, method)
    order = order[:top]
    print_csv(
        {"gene": table.genes[order], "score": scores[order], "rank": range(1, len(order) + 1)}
    )


@main.command()
@click.argument(
    "folders", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="DIR..."
)
def collect(folders: tuple[Path, ...]) -> None:
    """Merge the summaries of every run under DIR into one CSV."""
    from genesel.report import collecting

    print_csv(collecting.collect(folders))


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
    from genesel.datasets.catalogue import CATALOGUE

    click.echo(f"{'name':<15}{'samples':>8}{'genes':>8}{'classes':>9}  study")
    for name, entry in CATALOGUE.items():
        where = "" if entry.bundled else " (downloaded on first use)"
        outcome = entry.classes or "survival"
        click.echo(
            f"{name:<15}{entry.samples:>8}{entry.genes:>8}{outcome:>9}  {entry.study}{where}"
        )


@main.command()
@click.option("--markdown", is_flag=True, help="As the manual's reference instead.")
def schema(markdown: bool) -> None:
    """Print the spec's JSON Schema, for editors."""
    from genesel.spec import reference

    click.echo((reference.markdown() if markdown else reference.json_schema()).encode(), nl=False)
