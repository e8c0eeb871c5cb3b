"""How unlike every class a sample is, on genes that tell classes and tissues apart."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from genesel.core.numbering import renumbered
from genesel.kernels.arrays import Floats, Ints
from genesel.methods.preprocessing.offsets import averaging

_PRIOR_SAMPLES = 4  # a gene's variance is drawn towards the typical one as by so many samples
_WILD = 6  # spreads: a gene that lies further out says no more


@dataclass(frozen=True, eq=False)
class Likeness:
    """The classes on some genes."""

    means: Floats  # classes by genes
    spreads: Floats  # within classes
    factors: Floats  # factors by genes: how genes vary together within classes, in their spreads

    @classmethod
    def of(cls, X: Floats, strata: Ints, trust: Floats | float, n_factors: int = 5) -> Likeness:
        """Each gene's differences between the strata count as far as they are trusted."""
        strata = renumbered(strata)
        means = averaging(strata) @ X
        means = means.mean(axis=0) + trust * (means - means.mean(axis=0))
        residuals = X - means[strata]
        spreads = np.sqrt(moderated(np.square(residuals).sum(axis=0), len(X) - len(means)))
        residuals /= spreads * np.sqrt(len(X))
        return cls(means, spreads, _factors(residuals, min(n_factors, len(X) // 6)))

    @property
    def centre(self) -> Floats:
        return self.means.mean(axis=0)

    def correlations(self, shrinkage: float) -> Floats:
        shared = (1 - shrinkage) * self.factors.T @ self.factors
        return shared + np.diag(np.maximum(1 - np.diag(shared), shrinkage))

    def columns(self, kept: Ints) -> Likeness:
        return Likeness(self.means[:, kept], self.spreads[kept], self.factors[:, kept])

    def nearest(self, X: Floats) -> Ints:
        present = ~np.isnan(X)
        weighted = self.means / self.spreads**2
        closeness = np.where(present, X, 0) @ weighted.T - present @ (weighted * self.means).T / 2
        return closeness.argmax(axis=1)

    def residuals(self, X: Floats) -> Floats:
        """From each row's nearest class, in spreads."""
        return (X - self.means[self.nearest(X)]) / self.spreads

    def misfits(self, X: Floats) -> Floats:
        """On genes that only show a sample's source, so that one failed probe must not rule."""
        return misfit(self.residuals(X).clip(-_WILD, _WILD))

    def strangeness(self, X: Floats) -> Floats:
        """What neither a class nor the usual variation explains.

        It counts for less in a sample that lies far out towards one class.
        """
        residuals, present = self.residuals(X), ~np.isnan(X)
        axes = self.factors / (np.linalg.norm(self.factors, axis=1, keepdims=True) + 1e-9)
        share = np.maximum(present.mean(axis=1, keepdims=True), 1e-9)
        left = misfit(residuals - np.where(present, residuals, 0) @ axes.T / share @ axes)
        whole = mean_present(np.square((X - self.centre) / self.spreads))
        return left / np.sqrt(whole + 1e-9)


def _factors(X: Floats, count: int) -> Floats:
    """The first principal components, near enough: a few power iterations find them."""
    axes = np.random.default_rng(0).standard_normal((X.shape[1], min(2 * count, *X.shape)))
    for _ in range(3):
        rows = np.linalg.qr(X @ axes)[0]
        axes = X.T @ rows
    _, lengths, directions = np.linalg.svd(axes.T, full_matrices=False)
    return (lengths[:, None] * directions)[:count]


def moderated(squares: Floats, freedom: int) -> Floats:
    """Variances that no accident of a few samples makes small."""
    typical = np.median(squares[squares > 0]) / max(freedom, 1) if squares.any() else 1.0
    return (squares + _PRIOR_SAMPLES * typical) / (freedom + _PRIOR_SAMPLES)


def misfit(residuals: Floats) -> Floats:
    """Each row's variance about 0, in a form that a few wild genes do not rule."""
    return np.pi / 2 * mean_present(abs(residuals)) ** 2


def mean_present(X: Floats, axis: int = 1) -> Floats:
    """NaN where nothing is present."""
    counts = np.count_nonzero(~np.isnan(X), axis=axis)
    return np.nansum(X, axis=axis) / np.where(counts > 0, counts, np.nan)
