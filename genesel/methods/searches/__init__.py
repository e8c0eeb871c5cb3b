"""Searches for a panel. Each has `search(problem, settings)`."""
