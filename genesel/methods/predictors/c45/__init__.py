"""C4.5, exactly as Weka's J48 with its defaults. docs/c45.md tells how the parts fit."""

from genesel.methods.predictors.c45.classifier import fit, fitness
from genesel.methods.predictors.c45.tree import Tree

__all__ = ["Tree", "fit", "fitness"]
