"""The command line: the only place that prints or exits."""

from genesel.cli.commands import main

__all__ = ["main"]
