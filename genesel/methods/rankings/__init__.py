"""Filters that score each gene alone."""
