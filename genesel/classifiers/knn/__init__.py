"""Euclidean k nearest neighbours. Equal distances go to the earlier row."""

from genesel.classifiers.knn.leave_one_out import fitness
from genesel.classifiers.knn.neighbours import fit

__all__ = ["fit", "fitness"]
