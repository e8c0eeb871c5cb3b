"""What made a result, so that work from different code is never mixed."""

import hashlib
import platform
from functools import cache
from importlib import metadata
from pathlib import Path

from genesel import __version__

FORMAT_VERSION = 1  # of a run's folder

_PACKAGE = Path(__file__).parents[1]
_COMPUTING = ("kernels", "core", "settings", "methods", "pipeline", "evaluation", "experiment")


@cache
def versions() -> dict[str, str]:
    libraries = {name: metadata.version(name) for name in ("numpy", "numba", "scikit-learn")}
    return {"genesel": __version__, "python": platform.python_version(), **libraries}


@cache
def algorithm_version() -> str:
    """A digest of the code that computes results, and of the libraries whose numbers it uses."""
    digest = hashlib.sha256(f"{versions()['numpy']} {versions()['scikit-learn']}".encode())
    for layer in _COMPUTING:
        for path in sorted((_PACKAGE / layer).rglob("*.py"), key=Path.as_posix):
            digest.update(path.read_text("utf-8").encode())
    return digest.hexdigest()[:16]
