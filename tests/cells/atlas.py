"""A small atlas in which gene k marks type k."""

import numpy as np


def atlas(seed: int, sizes=(150, 100, 60, 20), n_genes: int = 300, fold: float = 25.0):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    rates = np.tile(np.random.default_rng(0).lognormal(-1.5, 1, n_genes), (len(sizes), 1))
    rates[:, : len(sizes)] = 0.2 * np.where(np.eye(len(sizes)), fold, 1)
    return rng.poisson(rates[y] * rng.lognormal(0, 0.3, (len(y), 1))).astype(float), y
