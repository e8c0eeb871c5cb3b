"""Euclidean k nearest neighbours. Equal distances go to the earlier row."""

from genesel.methods.predictors.knn.leave_one_out import fitness
from genesel.methods.predictors.knn.neighbours import fit

__all__ = ["fit", "fitness"]
