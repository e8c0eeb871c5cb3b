"""The command's process: its set-up, its notices and its exit codes."""

import atexit
import gc
import io
import logging
import os
import sys
import threading
import warnings
from concurrent.futures import BrokenExecutor
from typing import Any

import click

from genesel.core.errors import InputError

RESUME = "Finished tasks are kept: the same command goes on from here."

_interrupted = threading.Event()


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
            _interrupted.set()
            ctx.exit(130)
        except BrokenPipeError:
            raise
        except (OSError, MemoryError, BrokenExecutor) as error:
            cause = str(error).rstrip(".") or "out of memory; try fewer --jobs"
            say(f"Error: {cause}.{_how_to_resume(ctx)}")
            ctx.exit(1)


def _how_to_resume(ctx: click.Context) -> str:
    return f" {RESUME}" if ctx.invoked_subcommand in ("run", "select") else ""


def _leave_if_interrupted() -> None:
    """Threads may still be in a kernel, whose code must not be freed under them."""
    if _interrupted.is_set():
        os._exit(130)


def set_up() -> None:
    # Registered before any library's, this comes after they have ended their worker processes.
    atexit.register(_leave_if_interrupted)
    # Tasks are the parallel unit. Set before NumPy loads, so that BLAS starts no threads.
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    # Imports make a million objects that stay. Looking through them was a quarter of a short run.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    warnings.filterwarnings("ignore", r"\d+ tasks", module="joblib")  # of those that an error left
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal may lack a letter of a gene's name
        sys.stdout.reconfigure(errors="backslashreplace")
    log = logging.getLogger("genesel")
    log.handlers, log.propagate = [_Notices()], False
    log.setLevel(logging.INFO)
