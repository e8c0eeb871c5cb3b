"""Transforms that are fitted on training rows."""
