"""Expression data, from the catalogue or from the user's files."""

from genesel.datasets.catalogue import CATALOGUE
from genesel.datasets.counts import looks_like_counts
from genesel.datasets.dataset import Dataset, describe
from genesel.datasets.load import load_dataset

__all__ = ["CATALOGUE", "Dataset", "describe", "load_dataset", "looks_like_counts"]
