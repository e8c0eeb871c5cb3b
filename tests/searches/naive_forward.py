"""The forward search as its description reads: every candidate panel is scored from scratch."""

from itertools import combinations

import numpy as np
from scipy.special import softmax
from scipy.stats import norm


def normal_scores(X, weights):
    shares, margin = weights / weights.sum(), 0.5 / len(X)
    scores = np.zeros(X.shape)
    for gene, values in enumerate(X.T):
        below = [shares[values < v].sum() + shares[values == v].sum() / 2 for v in values]
        if np.ptp(values[weights > 0]):
            z = norm.ppf(np.clip(below, margin, 1 - margin))
            scores[:, gene] = (z - shares @ z) / np.sqrt(shares @ (z - shares @ z) ** 2)
    return scores


def covariance(scores, y):
    """Within classes, with shrunk correlations."""
    weights = 1 / np.bincount(y)[y] / (y.max() + 1)
    residuals = scores - class_means(scores, y)[y]
    plain = (residuals.T * weights) @ residuals
    r = plain / np.sqrt(np.outer(plain.diagonal(), plain.diagonal()))
    belief = len(y) / (len(y) + 500)
    shrunk = belief * r + (1 - belief) * 0.7 * r**3
    np.fill_diagonal(shrunk, 1)
    spread = np.sqrt(plain.diagonal() + 0.05)
    return shrunk * np.outer(spread, spread)


def class_means(scores, y):
    return np.array([scores[y == label].mean(axis=0) for label in range(y.max() + 1)])


def trusted_means(scores, y):
    means = class_means(scores, y)
    evidence = means**2 * np.bincount(y)[:, None] / covariance(scores, y).diagonal()
    return means * evidence / (evidence + len(means) / 2)


def confusion(scores, y):
    precision = np.linalg.inv(covariance(scores, y))
    pairs = combinations(trusted_means(scores, y), 2)
    return sum(np.exp(-(a - b) @ precision @ (a - b) / 6) for a, b in pairs)


def path(scores, y, forced, length):
    panel = list(forced)
    while len(panel) < length:
        others = [gene for gene in range(scores.shape[1]) if gene not in panel]
        panel.append(min(others, key=lambda gene: confusion(scores[:, [*panel, gene]], y)))
    return panel


def correct_when_left_out(points, y, groups):
    correct = 0
    for point, label, group in zip(points, y, groups, strict=True):
        others = groups != group
        distances = {
            c: np.linalg.norm(point - points[others & (y == c)].mean(axis=0)) for c in y[others]
        }
        correct += min(distances, key=distances.get, default=None) == label
    return correct


def credit_by_size(points, y, shares):
    seen = np.unique(y[shares > 0])
    means = np.array([np.average(points[y == c], axis=0, weights=shares[y == c]) for c in seen])
    return [
        [
            softmax(-((point - means)[:, :size] ** 2).sum(axis=1) / 2) @ (seen == label)
            for point, label in zip(points[shares == 0], y[shares == 0], strict=True)
        ]
        for size in range(1, points.shape[1] + 1)
    ]
