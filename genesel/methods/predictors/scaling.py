"""Scaled genes, and the span of the training rows.

A model whose weights are sums of training rows can be fitted from the rows' inner products
alone, at a cost that does not grow with the genes.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from genesel.kernels.arrays import Floats

BLOCK = 1024  # genes scaled at a time, so that a large table is never copied


@dataclass(frozen=True)
class Scaling:
    origin: Floats
    unit: Floats  # infinite for a constant gene, which so becomes 0 in every sample

    def __call__(self, X: Floats, genes: slice = slice(None)) -> Floats:
        scaled = X[..., genes] - self.origin[genes]
        scaled /= self.unit[genes]
        return scaled

    def blocks(self, X: Floats) -> Iterator[Floats]:
        return (self(X, slice(start, start + BLOCK)) for start in range(0, X.shape[1], BLOCK))

    def gram(self, X: Floats) -> Floats:
        """Inner products of the scaled rows."""
        total = np.zeros((len(X), len(X)))
        for block in self.blocks(X):
            total += block @ block.T
        return total

    def squared_distances(self, X: Floats) -> Floats:
        table = self.gram(X)
        norms = table.diagonal().copy()
        table *= -2
        table += norms
        table += norms[:, None]
        return table.clip(min=0, out=table)

    def combine(self, shares: Floats, X: Floats) -> Floats:
        """For each row of shares, that weighted sum of the scaled rows."""
        return np.hstack([shares @ block for block in self.blocks(X)])


def by_range(X: Floats) -> Scaling:
    """Each gene to 0..1."""
    low = X.min(axis=0)
    extent = X.max(axis=0) - low
    return Scaling(low, np.where(extent > 0, extent, np.inf))


def centred_by_range(X: Floats) -> Scaling:
    """Each gene to a mean of 0 and a range of 1."""
    return Scaling(X.mean(axis=0), by_range(X).unit)


@dataclass(frozen=True)
class ScaledLinear:
    """Linear functions of the scaled genes."""

    scaling: Scaling
    weights: Floats  # functions by genes
    offsets: Floats

    def __call__(self, X: Floats) -> Floats:
        return row_products(self.scaling(X), self.weights.T) + self.offsets


def row_products(rows: Floats, matrix: Floats) -> Floats:
    """rows @ matrix, a row at a time: in one product a row's rounding depends on the others."""
    return (np.ascontiguousarray(rows)[:, None, :] @ matrix)[:, 0]
