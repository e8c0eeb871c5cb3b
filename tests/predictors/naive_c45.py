"""J48, slowly and as its rules read. A node is (gene, threshold, left, right), a leaf None."""

import math
from collections import Counter

import numpy as np

EPSILON = 1e-6
Z = 0.6744897501960817


def f(count):
    return count * math.log2(count) if count else 0.0


def information(y):
    return f(len(y)) - sum(map(f, Counter(y).values()))


def errors(y):
    return len(y) - max(Counter(y.tolist()).values())


def best_cut(values, y, n_classes):
    """The gain, the ratio and the midpoint, or None."""
    n = len(y)
    least = min(max(0.1 * n / n_classes, 2), 25) - EPSILON
    order = values.argsort()
    values, y = values[order].tolist(), y[order].tolist()
    cuts = [i for i in range(2, n) if values[i - 1] + 1e-5 < values[i] and min(i, n - i) > least]
    best, cut = 0, None
    for i in cuts:
        gain = (information(y) - information(y[:i]) - information(y[i:])) / n
        if gain - best > EPSILON:
            best, cut = gain, i
    if cut is None or (gain := best - math.log2(len(cuts)) / n) < EPSILON:
        return None
    middle = (values[cut - 1] + values[cut]) / 2
    ratio = gain / ((f(n) - f(cut) - f(n - cut)) / n)
    return gain, ratio, values[cut - 1] if middle == values[cut] else middle


def grow(X, y, n_classes, all_X):
    if len(y) < 4 or not errors(y):
        return None
    cuts = {g: cut for g in range(X.shape[1]) if (cut := best_cut(X[:, g], y, n_classes))}
    mean = sum(cut[0] for cut in cuts.values()) / max(len(cuts), 1)
    top, chosen = 0, None
    for gene, (gain, ratio, _) in cuts.items():
        if gain >= mean - 1e-3 and ratio - top > EPSILON:
            top, chosen = ratio, gene
    if chosen is None:
        return None
    threshold = max(value for value in all_X[:, chosen] if value <= cuts[chosen][2])
    left = X[:, chosen] <= threshold
    return chosen, threshold, *(grow(X[side], y[side], n_classes, all_X) for side in (left, ~left))


def sides(node, X, y):
    left = X[:, node[0]] <= node[1]
    return (node[2], X[left], y[left]), (node[3], X[~left], y[~left])


def over_leaves(measure, node, X, y):
    if node is None:
        return measure(y)
    return sum(over_leaves(measure, *side) for side in sides(node, X, y))


def collapse(node, X, y):
    if node is None or over_leaves(errors, node, X, y) >= errors(y) - 1e-3:
        return None
    return *node[:2], *(collapse(*side) for side in sides(node, X, y))


def estimate(y):
    n, e = len(y), errors(y)
    if e == 0:
        return n * (1 - 0.25 ** (1 / n))
    p = (e + 0.5) / n
    spread = Z * math.sqrt(p / n - p * p / n + Z * Z / (4 * n * n))
    return n * (p + Z * Z / (2 * n) + spread) / (1 + Z * Z / n)


def prune(node, X, y):
    if node is None:
        return None
    node = *node[:2], *(prune(*side) for side in sides(node, X, y))
    left, right = sides(node, X, y)
    large = left[0] if len(left[2]) > len(right[2]) else right[0]
    as_leaf, as_tree, as_branch = (over_leaves(estimate, n, X, y) for n in (None, node, large))
    if as_leaf - (as_tree + 0.1) < EPSILON and as_leaf - (as_branch + 0.1) < EPSILON:
        return None
    return prune(large, X, y) if as_branch - (as_tree + 0.1) < EPSILON else node


def fit(X, y, n_classes):
    return prune(collapse(grow(X, y, n_classes, X), X, y), X, y)


def predict(node, X, y, sample):
    while node is not None:
        node, X, y = sides(node, X, y)[int(sample[node[0]] > node[1])]
    return np.bincount(y).argmax()
