"""The command's process: its set-up, its notices and its exit codes."""

import atexit
import gc
import io
import logging
import os
import sys
import warnings
from concurrent.futures import BrokenExecutor
from typing import Any

import click

from genesel.core.errors import InputError

RESUME = "Finished tasks are kept: the same command goes on from here."


def say(message: str) -> None:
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


class Group(click.Group):
    """Turns what users can put right into a message and an exit code."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            say(f"Error: {error}")
            ctx.exit(2)
        except KeyboardInterrupt:
            say(f"\nInterrupted.{_how_to_resume(ctx)}")
            atexit._run_exitfuncs()  # ends worker processes, and removes their files
            os._exit(130)  # without waiting for the tasks that threads are still running
        except BrokenPipeError:
            raise
        except (OSError, MemoryError, BrokenExecutor) as error:
            cause = str(error).rstrip(".") or "out of memory; try fewer --jobs"
            say(f"Error: {cause}.{_how_to_resume(ctx)}")
            ctx.exit(1)


def _how_to_resume(ctx: click.Context) -> str:
    return f" {RESUME}" if ctx.invoked_subcommand in ("run", "select") else ""


def set_up() -> None:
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
