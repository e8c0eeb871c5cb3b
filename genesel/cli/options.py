"""The options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click


def _options(*options: Callable) -> Callable:
    def decorate(command: Callable) -> Callable:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _run_plugins(context: click.Context, option: click.Parameter, files: tuple[Path, ...]) -> None:
    for file in files:
        from genesel.methods.own.registering import run_plugin

        run_plugin(file)


_plugin = click.option(
    "--plugin",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="FILE",
    callback=_run_plugins,
    expose_value=False,
    help="Run this Python file, which registers methods of your own. May be repeated.",
)
running = _options(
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
    _plugin,
)
reading = _options(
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
    click.option("--layer", metavar="NAME", help="The layer of an AnnData file."),
    click.option("--ct", is_flag=True, default=None, help="The values are qPCR cycles."),
    click.option("--gene-names", metavar="FILE", help="Gene symbols for probes or identifiers."),
)
counts = click.option(
    "--counts/--no-counts",
    default=None,
    help="Whether the values are raw counts. [default: the values tell]",
)
design = _options(
    click.option("--survival", metavar="TIME,EVENT", help="The columns of a survival outcome."),
    click.option("--outcome", metavar="COLUMN", help="The column of a continuous outcome."),
    click.option(
        "--groups",
        metavar="COLUMN|none",
        help="Marks replicates, such as a patient's samples. [default: a patient column]",
    ),
    click.option(
        "--cohort",
        metavar="COLUMN|none",
        help="Marks studies, sites or batches. [default for select: a column with such a name]",
    ),
    click.option(
        "--prevalence",
        type=click.FloatRange(0, 100, min_open=True, max_open=True),
        metavar="PERCENT",
        help="The positive class's share where the test will be used.",
    ),
)
predicting = _options(
    click.option("--alone", is_flag=True, help="Treat each sample by itself."),
    click.option("--together", is_flag=True, help="Treat the table as one new cohort."),
    click.option(
        "--green", metavar="FILE", help="The green table of two-colour arrays; DATA is the red."
    ),
    _plugin,
)


def _number_or_genes(context: click.Context, option: click.Parameter, text: str | None) -> Any:
    if text is None or (text.isdecimal() and len(text) <= 2):
        return text and int(text)
    return [gene.strip() for gene in text.split(",") if gene.strip()]


panel = _options(
    click.option(
        "--genes",
        type=click.IntRange(1),
        metavar="N",
        help="The panel's size. [default: chosen inside the splits]",
    ),
    click.option("--target", metavar="FILE", help="Choose among the genes that this table has."),
    click.option(
        "--force", multiple=True, metavar="GENE|FILE", help="In every panel. May be repeated."
    ),
    click.option("--exclude", multiple=True, metavar="GENE|FILE", help="In no panel. Likewise."),
    click.option(
        "--covariate",
        multiple=True,
        metavar="COLUMN",
        help="A clinical variable that the genes must add to. May be repeated.",
    ),
    click.option(
        "--reference",
        metavar="N|GENE,GENE",
        callback=_number_or_genes,
        help="Measure the panel against N stable genes, or those named.",
    ),
    click.option(
        "--positive", metavar="CLASS", help="The class to find. [default: not the control]"
    ),
    click.option(
        "--sensitivity", type=float, metavar="PERCENT", help="Set a threshold that reaches this."
    ),
    click.option("--specificity", type=float, metavar="PERCENT", help="Or one that reaches this."),
    click.option("--horizon", type=float, metavar="TIME", help="When survival is predicted."),
    click.option(
        "--permutations",
        type=click.IntRange(0),
        metavar="N",
        help="Repeat everything on N shuffles of the outcome, for a p-value.",
    ),
)
