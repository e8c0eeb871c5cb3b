"""A self-organising map as a classifier.

A unit is always a weighted mean of training rows, so training follows its shares of the rows and
its distances to them, and never touches a gene.
"""

from dataclasses import dataclass

import numpy as np

from genesel.core.training import Training
from genesel.kernels.arrays import Floats, Ints
from genesel.kernels.jit import kernel
from genesel.methods.predictors.contract import Fitted
from genesel.methods.predictors.scaling import ScaledLinear, Scaling
from genesel.settings.classifiers import Som

STEPS_PER_UNIT = 30
RATE = 0.3
STEPS_PER_CALL = 256


@dataclass(frozen=True)
class Map:
    nearness: ScaledLinear  # largest for the nearest of the units that won a training row
    class_shares: Floats  # of the rows that each of those won

    def scores(self, X: Floats) -> Floats:
        return self.class_shares[self.nearness(X).argmax(axis=1)]


def fit(data: Training, settings: Som, seed: int) -> Fitted:
    n_rows, n_units = len(data.y), settings.width * settings.height
    rng = np.random.default_rng(seed)
    starts = rng.integers(n_rows, size=n_units)
    draws = rng.integers(n_rows, size=STEPS_PER_UNIT * n_units)
    remaining = 1 - np.arange(len(draws)) / len(draws)
    radii = 1 + (max(settings.width, settings.height) - 1) * remaining

    centring = Scaling(data.X.mean(axis=0), np.ones(data.X.shape[1]))
    between_rows = centring.squared_distances(data.X)
    to_units = between_rows.take(starts, axis=1)
    shares = np.zeros((n_rows, n_units))
    shares[starts, np.arange(n_units)] = 1
    on_map = _squared_map_distances(settings.width, settings.height)
    for start in range(0, len(draws), STEPS_PER_CALL):
        now = slice(start, start + STEPS_PER_CALL)
        _train(
            shares, to_units, between_rows, on_map, draws[now], RATE * remaining[now], radii[now]
        )

    won = np.zeros((n_units, data.n_classes))
    np.add.at(won, (to_units.argmin(axis=1), data.y), 1)
    labelled = won.any(axis=1)
    units = centring.combine(shares.T[labelled], data.X)
    nearness = ScaledLinear(centring, units, -np.square(units).sum(axis=1) / 2)
    return Map(nearness, won[labelled] / won[labelled].sum(axis=1, keepdims=True))


def _squared_map_distances(width: int, height: int) -> Floats:
    row, column = np.divmod(np.arange(width * height), width)
    across = column + 0.5 * (row % 2)
    return (across - across[:, None]) ** 2 + 0.75 * (row - row[:, None]) ** 2


@kernel
def _train(
    shares: Floats,
    to_units: Floats,
    between_rows: Floats,
    on_map: Floats,
    draws: Ints,
    rates: Floats,
    radii: Floats,
) -> None:
    """Move the units towards each drawn row. shares and to_units (squared) are rows by units."""
    n_rows, n_units = shares.shape
    pull, shortcut = np.empty(n_units), np.empty(n_units)
    for step in range(len(draws)):
        drawn = draws[step]
        winner = 0
        for unit in range(n_units):
            if to_units[drawn, unit] < to_units[drawn, winner]:
                winner = unit
        falloff = -0.5 / (radii[step] * radii[step])
        for unit in range(n_units):
            pull[unit] = rates[step] * np.exp(falloff * on_map[winner, unit])
            shortcut[unit] = pull[unit] * (1 - pull[unit]) * to_units[drawn, unit]
        for row in range(n_rows):
            to_drawn = between_rows[drawn, row]
            for unit in range(n_units):  # Stewart's theorem
                gap = to_drawn - to_units[row, unit]
                to_units[row, unit] += pull[unit] * gap - shortcut[unit]
            for unit in range(n_units):
                shares[row, unit] *= 1 - pull[unit]
        for unit in range(n_units):
            shares[drawn, unit] += pull[unit]
