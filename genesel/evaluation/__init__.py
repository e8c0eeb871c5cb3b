"""Splits, metrics, intervals and comparisons. Nothing here knows what it judges."""
