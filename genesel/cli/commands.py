"""The command line: the only place that prints or exits. Slow imports wait for their command."""

import sys
from pathlib import Path
from typing import Any

import click

from genesel import __version__
from genesel.cli import options
from genesel.cli.output import print_csv, print_plan, print_report, run_and_print
from genesel.cli.process import Group, set_up
from genesel.core.errors import InputError


@click.group(cls=Group, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """Find small gene panels that classify expression samples, with an honest accuracy."""
    set_up()


@main.command()
@click.argument("specs", nargs=-1, required=True, metavar="SPEC...")
@options.running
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
            code = max(code, run_and_print(plan, folder, jobs, scheduler))
    sys.exit(code)


@main.command()
@click.argument("data", nargs=-1, required=True, metavar="DATA...")
@options.reading
@options.counts
@options.design
@options.panel
@options.running
def select(
    data: tuple[str, ...],
    assignments: tuple[str, ...],
    out: Path | None,
    jobs: int | None,
    scheduler: str | None,
    **given: Any,
) -> None:
    """Find a gene panel for DATA, and estimate its accuracy.

    DATA is a file or a catalogue name. Several files are several cohorts.
    """
    from genesel.spec.selecting import panel_spec

    spec = panel_spec(data, given, assignments)
    from genesel.api.running import checked_plan

    sys.exit(run_and_print(checked_plan(spec), out, jobs, scheduler, saves_spec=True))


@main.command()
@click.argument("model", type=click.Path(path_type=Path))
@click.argument("data")
@options.reading
@options.predicting
def predict(model: Path, data: str, alone: bool, together: bool, **reading: Any) -> None:
    """Predict the samples in DATA with the model.json that `select` wrote."""
    from genesel.api.models import load_model, mode_of
    from genesel.api.validating import log_accuracy

    saved = load_model(model)
    answers = saved.answers(data, mode_of(alone, together), reading)
    log_accuracy(saved.named, answers, was_asked=reading["labels"] is not None)
    print_csv(saved.columns(answers))


@main.command()
@click.argument("model", type=click.Path(path_type=Path))
@click.argument("data")
@options.reading
@options.design
@options.predicting
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Where the files go. [default: results/MODEL_on_DATA]",
)
def validate(model: Path, data: str, out: Path | None, **given: Any) -> None:
    """Judge the model.json that `select` wrote on an independent cohort, DATA."""
    from genesel.api import validating

    run = (model.parent if model.name == "model.json" else model).resolve()
    # A run with options lies inside the folder that has its name.
    name = f"{run.parent.name}_{run.name}" if "=" in run.name else run.name.removesuffix(".json")
    out = out or Path("results", f"{name}_on_{Path(data).name.partition('.')[0]}")
    print_report(validating.validate(model, data, out=out, **given), out)


@main.command()
@click.argument("data")
@options.reading
@options.counts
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
    from genesel.api.ranking import ranked_genes

    print_csv(ranked_genes(data, method, top, reading))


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
