"""Predictors. Each has `fit`, and may have a fast `fitness` of its own."""
