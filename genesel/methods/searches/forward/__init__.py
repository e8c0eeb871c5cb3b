"""The recommended search. docs/default-method.md explains it."""

from genesel.methods.searches.forward.stepping import search

__all__ = ["search"]
