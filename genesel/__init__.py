"""Small gene panels that classify expression samples, with an honest accuracy."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from genesel.datasets import load_dataset
    from genesel.errors import InputError
    from genesel.ranking import gene_scores
    from genesel.running import run
    from genesel.sklearn_api import C45Classifier, GeneSelector

__version__ = "0.1.0"
__all__ = ["C45Classifier", "GeneSelector", "InputError", "gene_scores", "load_dataset", "run"]

# Imported on first use, so that the command line starts quickly.
_MODULES = {
    "C45Classifier": "sklearn_api",
    "GeneSelector": "sklearn_api",
    "InputError": "errors",
    "gene_scores": "ranking",
    "load_dataset": "datasets",
    "run": "running",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'genesel' has no attribute '{name}'")
    return getattr(import_module(f"genesel.{_MODULES[name]}"), name)
