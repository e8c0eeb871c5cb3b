"""What cohorts add to each gene, told apart from what the outcome does.

A value is its stratum's mean, plus its cohort's offset, plus noise of its cohort's size. The
strata's means come from comparisons within cohorts alone, so a cohort's mix teaches nothing.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from genesel.core.numbering import renumbered
from genesel.kernels.arrays import Floats, Ints

_PRIOR_SAMPLES = 5  # a cohort's noise is drawn towards the others' as by so many samples
_PRIOR_COHORTS = 2  # and a gene's drift towards that of genes like it
_CAUTION = 1.3  # an effect needs so much more evidence to count in the offsets
_PATTERNS = 1021  # of shaking, which the genes take in turn
_FELT = 0.7  # the part of a gene's drift, in SDs, that searches and predictors are shown
_MOST_DRIFT = 3.0  # that they are shown of a typical gene, in its variances within cohorts


class Settled(NamedTuple):
    values: Floats  # as if all samples were of one, average cohort
    centre: Floats  # of the strata, which count alike
    offsets: Floats  # cohorts by genes


@dataclass(frozen=True, eq=False)
class Cohorts:
    numbers: Ints  # of each row's cohort, from 0 and without holes
    strata: Ints  # likewise
    scales: Floats  # each cohort's noise, relative to the average cohort's
    beliefs: Floats  # the part of each cohort's apparent offsets that is not chance

    @classmethod
    def of(cls, cohorts: Ints, strata: Ints, anchors: Floats) -> Cohorts:
        """`anchors` are the values of typical genes."""
        numbers, strata = renumbered(cohorts), renumbered(strata)
        sizes, ones = np.bincount(numbers), np.ones(numbers.max() + 1)
        parts = renumbered(numbers * (strata.max() + 1) + strata)
        squares = np.square(anchors - (averaging(parts) @ anchors)[parts]).mean(axis=1)
        sums, freedom = np.bincount(numbers, squares), 1 - 1 / np.bincount(parts)[parts]
        free = np.bincount(numbers, freedom)
        if not sums.any():
            return cls(numbers, strata, ones, ones)
        typical = np.median(sums[sums > 0] / free[sums > 0])
        variances = (sums + _PRIOR_SAMPLES * typical) / (free + _PRIOR_SAMPLES)
        scales = np.sqrt(variances / typical)
        apparent = np.square(cls(numbers, strata, scales, ones).settled(anchors).offsets)
        chance = variances / sizes * (1 - 1 / len(sizes))
        real = max(np.mean(apparent.mean(axis=1) - chance), 0)
        return cls(numbers, strata, scales, real / (real + chance + 1e-300))

    def settled(self, X: Floats) -> Settled:
        """X has no gaps."""
        average = averaging(self.numbers)
        members = np.eye(self.strata.max() + 1)[self.strata] - 1 / (self.strata.max() + 1)
        mixes, means = average @ members, average @ X
        values = X - means[self.numbers]
        values /= self.scales[self.numbers, None]
        contrasts = members - mixes[self.numbers]
        effects = np.linalg.pinv(contrasts.round(9), 1e-6) @ values
        # An effect of chance, times a cohort's mix, would write that mix into its offsets.
        explained = (contrasts.T @ contrasts @ effects * effects).sum(axis=0)
        left = (np.einsum("ij,ij->j", values, values) - explained).clip(0) + 1e-12
        evidence = explained / left * max(len(X) - len(means) - len(effects) + 1, 1)
        effects *= trust(evidence / _CAUTION, len(effects), len(X))
        profiles = means - self.scales[:, None] * (mixes @ effects)
        centre = profiles.mean(axis=0)
        offsets = profiles - centre
        values += (centre + mixes @ effects)[self.numbers]
        return Settled(values, centre, offsets * self.beliefs[:, None])

    def drift(self, offsets: Floats, variances: Floats) -> Floats:
        """The variance of each gene's offset in a new cohort, from its variance within them."""
        n = len(offsets)
        seen = np.square(offsets / self.scales[:, None]).mean(axis=0) * (n / max(n - 1, 1)) ** 2
        alike = seen.mean() * (1 + variances / (variances.mean() + 1e-300)) / 2
        return (n * seen + _PRIOR_COHORTS * alike) / (n + _PRIOR_COHORTS)

    def as_if_new(self, X: Floats) -> Floats:
        """Each row as a new cohort might give it: settled, then shaken by each gene's drift.

        So genes that keep their place are preferred. The shaking adds exactly that variance to a
        gene, and leaves the strata's means alone.
        """
        values, _, offsets = self.settled(X)
        average = averaging(self.strata)
        shares = average.mean(axis=0)
        residuals = values - (average @ values)[self.strata]
        variances = np.einsum("i,ij,ij->j", shares, residuals, residuals)
        drift = self.drift(offsets, variances)
        if drift.mean() > (most := _MOST_DRIFT * variances.mean()):
            drift *= most / drift.mean()
        shaking = np.random.default_rng(0).standard_normal((len(X), _PATTERNS))
        shaking -= (average @ shaking)[self.strata]
        shaking = shaking.take(np.arange(X.shape[1]), axis=1, mode="wrap")
        residuals *= np.einsum("i,ij,ij->j", shares, shaking, residuals) / (variances + 1e-100)
        shaking -= residuals
        sizes = np.einsum("i,ij,ij->j", shares, shaking, shaking)
        shaking *= _FELT * np.sqrt(drift / (sizes + 1e-6))
        return np.add(values, shaking, out=values)


def trust(evidence: Floats, n_strata: int, n_samples: float) -> Floats:
    """From each gene's chi-square: near 1 if it is beyond what the best of as much noise gives."""
    by_chance = (1.5 * np.log(len(evidence)) + 2.2 * (n_strata - 1)) * (1 + 4 / n_samples)
    return 1 - 1 / (1 + (evidence / (by_chance + 1e-9)) ** 4)


def averaging(numbers: Ints) -> Floats:
    """The matrix that turns rows into the means of those that share a number."""
    return (np.arange(numbers.max() + 1)[:, None] == numbers) / np.bincount(numbers)[:, None]
