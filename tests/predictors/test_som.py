import numpy as np
import pytest
from numpy.testing import assert_allclose

from genesel.core.training import Training
from genesel.methods.predictors import som
from genesel.settings.classifiers import Som


def naive_som(X, y, fresh, width, height, seed):
    rng = np.random.default_rng(seed)
    places = [(c + r % 2 / 2, r * 0.75**0.5) for r in range(height) for c in range(width)]
    places = np.array(places)
    units = X[rng.integers(len(X), size=len(places))]
    draws = rng.integers(len(X), size=30 * len(units))

    def nearest(x, among):
        return np.linalg.norm(among - x, axis=1).argmin()

    for step, x in enumerate(X[draws]):
        q = 1 - step / len(draws)
        apart = np.linalg.norm(places - places[nearest(x, units)], axis=1)
        radius = 1 + (max(width, height) - 1) * q
        units += 0.3 * q * np.exp(-(apart[:, None] ** 2) / (2 * radius**2)) * (x - units)
    winners = np.array([nearest(x, units) for x in X])
    labelled = np.unique(winners)
    reached = [labelled[nearest(x, units[labelled])] for x in fresh]
    return [np.eye(3)[y[winners == unit]].mean(axis=0) for unit in reached]


@pytest.mark.parametrize(("width", "height"), [(8, 6), (3, 5), (1, 1)])
@pytest.mark.parametrize(("n_rows", "n_genes"), [(12, 1100), (70, 2), (40, 30)])
def test_equals_a_map_trained_on_the_genes(n_rows, n_genes, width, height):
    X, fresh = np.random.default_rng(n_rows).lognormal(size=(2, n_rows, n_genes)) + 1e6
    X[1] = X[0]
    y = np.arange(n_rows) % 3
    model = som.fit(
        Training.of_classes(X, y, np.arange(n_rows), 3), Som(width=width, height=height), 7
    )
    assert_allclose(model.scores(fresh), naive_som(X, y, fresh, width, height, 7))
