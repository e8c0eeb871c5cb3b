"""Searches by name. Each module has `search(problem, settings)`."""

from importlib import import_module

from genesel.search.problem import Found, Problem
from genesel.settings.searches import Search


def search(problem: Problem, settings: Search) -> Found:
    return import_module(f"{__name__}.{settings.algorithm}").search(problem, settings)
