"""Filters that score each gene alone: RankGene's eight measures and the F test."""

import math

import numpy as np
from numpy.typing import ArrayLike

from genesel.core.errors import InputError, did_you_mean
from genesel.kernels.arrays import Floats, Ints
from genesel.kernels.jit import inline, kernel

SPLIT_MEASURES = (
    "information_gain",
    "twoing",
    "gini",
    "sum_minority",
    "max_minority",
    "sum_of_variances",
)
_GAIN, _TWOING, _GINI, _SUM_MINORITY, _MAX_MINORITY, _VARIANCES = range(6)
_LOW_IS_BEST = {"gini", "sum_minority", "max_minority", "sum_of_variances", "svm_1d"}
TWO_CLASSES_ONLY = {"t_statistic", "svm_1d"}
_MOST_SPARSE_CLASSES = 10  # more than this, mostly of one sample each, are measurements
_BLOCK_VALUES = 1 << 16  # genes are scored in blocks that stay in the processor's cache


def gene_scores(X: ArrayLike, y: ArrayLike, method: str = "information_gain") -> Floats:
    """RankGene's value for each column of X (samples in rows). A missing value is its gene's mean.

    High is best for `information_gain`, `twoing` and `f_test`, a large magnitude for
    `t_statistic`, and low for the others.
    """
    return _scores(*_checked(X, y, method), method)


def rank_genes(X: ArrayLike, y: ArrayLike, method: str) -> tuple[Ints, Floats]:
    """The columns from best to worst, and each column's score."""
    X, codes = _checked(X, y, method)
    scores = _scores(X, codes, method)
    return _order(X, codes, method, scores, len(scores)), scores


def top_genes(X: Floats, y: Ints, method: str, count: int) -> Ints:
    """The best columns, best first, for finite values and classes numbered from 0."""
    _check_classes(y, method)
    return _order(X, y, method, _scores(X, y, method), count)


def _checked(X: ArrayLike, y: ArrayLike, method: str) -> tuple[Floats, Ints]:
    if method not in _SCORERS:
        hint = did_you_mean(method, _SCORERS) or f" Choose from {', '.join(_SCORERS)}."
        raise InputError(f"'{method}' is not a ranking method.{hint}")
    try:
        X = np.asarray(X, np.float64)
        labels, codes = np.unique(np.asarray(y), return_inverse=True)
    except (TypeError, ValueError) as error:
        raise InputError(f"X must hold numbers, and y a label for every row: {error}") from None
    if X.ndim != 2 or codes.shape != X.shape[:1]:
        raise InputError(
            f"X needs a row per label, but the shapes are {X.shape} and {codes.shape}."
        )
    if any(isinstance(label, float) and not label.is_integer() for label in labels.tolist()):
        raise InputError(f"{method} needs classes, but y is continuous or has missing values.")
    if len(labels) > max(_MOST_SPARSE_CLASSES, len(codes) / 2):
        raise InputError(
            f"{method} needs classes, but y looks continuous: it has {len(labels):,} different"
            f" values in {len(codes):,} samples."
        )
    _check_classes(codes, method)
    if not np.isfinite(X).all():
        if np.isinf(X).any():
            raise InputError(
                f"Column {np.isinf(X).any(axis=0).argmax()} of X has an infinite value."
            )
        missing = np.isnan(X)
        X = np.where(missing, np.nansum(X, axis=0) / np.maximum((~missing).sum(axis=0), 1), X)
    return X, codes


def _check_classes(y: Ints, method: str) -> None:
    n_classes = y.max(initial=-1) + 1
    if n_classes < 2 or (n_classes > 2 and method in TWO_CLASSES_ONLY):
        needed = "exactly" if method in TWO_CLASSES_ONLY else "at least"
        raise InputError(f"{method} needs {needed} two classes, and the samples have {n_classes}.")


def _order(X: Floats, y: Ints, method: str, scores: Floats, count: int) -> Ints:
    """Equal scores are common. Information gain breaks such ties, and only then the column."""
    cost = np.round(scores if method in _LOW_IS_BEST else -np.abs(scores), 9)
    count = min(count, len(cost))
    contenders = np.flatnonzero(cost <= np.partition(cost, count - 1)[count - 1])
    cost, gain = cost[contenders], np.zeros(len(contenders))
    if method != "information_gain":
        _, tie, tie_sizes = np.unique(cost, return_inverse=True, return_counts=True)
        tied = tie_sizes[tie] > 1
        if tied.any():
            gain[tied] = np.round(_scores(X[:, contenders[tied]], y, "information_gain"), 9)
    return contenders[np.lexsort((-gain, cost))[:count]]


def _scores(X: Floats, y: Ints, method: str) -> Floats:
    scores, counts = np.empty(X.shape[1]), np.bincount(y)
    step = max(64, _BLOCK_VALUES // len(X))
    for start in range(0, len(scores), step):
        scores[start : start + step] = _SCORERS[method](
            X[:, start : start + step], y, counts, method
        )
    return scores


def _split_measure(X: Floats, y: Ints, counts: Ints, method: str) -> Floats:
    by_gene = X.T.copy()
    return _best_cuts(by_gene, by_gene.argsort(axis=1), y, counts, SPLIT_MEASURES.index(method))


@kernel
def _best_cuts(by_gene: Floats, orders: Ints, y: Ints, counts: Ints, measure: int) -> Floats:
    """Each gene's best value over the cuts between distinct values, and no cut at all."""
    n = len(y)
    # Entropy and Gini are sums over the classes of this table, so a moved sample costs two terms.
    term = np.zeros(n + 1)
    for count in range(1, n + 1):
        term[count] = count * math.log2(count) if measure == _GAIN else count * count
    all_terms = 0.0
    for count in counts:
        all_terms += term[count]
    scores = np.empty(len(by_gene))
    left, right = np.empty(len(counts), np.int64), np.empty(len(counts), np.int64)
    all_codes = 0, 0
    for c in range(len(counts)):
        left[c] = 0
    for c in y:
        left[c] += 1
        all_codes = _recounted(all_codes, left, left[c], 1)
    for gene in range(len(by_gene)):
        for c in range(len(counts)):
            left[c], right[c] = 0, counts[c]
        left_terms, right_terms, least = 0.0, all_terms, np.inf
        left_codes, right_codes = (0, 0), all_codes
        for n_left in range(1, n + 1):
            row = orders[gene, n_left - 1]
            c = y[row]
            left_terms += term[left[c] + 1] - term[left[c]]
            right_terms += term[right[c] - 1] - term[right[c]]
            left[c] += 1
            right[c] -= 1
            if measure == _VARIANCES:
                left_codes = _recounted(left_codes, left, left[c], 1)
                right_codes = _recounted(right_codes, right, right[c], -1)
            n_right = n - n_left
            if n_right and by_gene[gene, row] == by_gene[gene, orders[gene, n_left]]:
                continue
            if measure == _GAIN:
                cost = term[n_left] - left_terms + term[n_right] - right_terms
            elif measure == _GINI:
                cost = n - left_terms / n_left - right_terms / max(n_right, 1)
            elif measure == _TWOING:
                cost = -_twoing(left, right, n_left, n_right)
            elif measure == _VARIANCES:
                cost = _squares(left_codes, n_left) + _squares(right_codes, n_right)
            else:
                left_minority, right_minority = _minority(left, n_left), _minority(right, n_right)
                worse = max(left_minority, right_minority)
                cost = worse if measure == _MAX_MINORITY else left_minority + right_minority
            least = min(least, cost)
        if measure == _GAIN:
            least = max(0.0, term[n] - all_terms - least) / n
        scores[gene] = least / n if measure == _GINI else abs(least)
    return scores


@inline
def _twoing(left: Ints, right: Ints, n_left: int, n_right: int) -> float:
    difference = 0
    for c in range(len(left)):
        difference += abs(left[c] * n_right - right[c] * n_left)
    return (difference / (n_left + n_right)) ** 2 / (4 * max(1, n_left * n_right))


@inline
def _minority(counts: Ints, total: int) -> int:
    most = 0
    for c in range(len(counts)):
        most = max(most, counts[c])
    return total - most


@inline
def _recounted(sums: tuple[int, int], counts: Ints, count: int, step: int) -> tuple[int, int]:
    """The sums of codes and of their squares, once a class has come to `count` by `step`.

    Classes are coded in order of their counts, so a sample joins the last class of its size, and
    leaves the first.
    """
    code = 0
    for c in range(len(counts)):
        code += counts[c] < count + (step < 0)
    code -= step < 0
    return sums[0] + step * code, sums[1] + step * code * code


@inline
def _squares(sums: tuple[int, int], total: int) -> float:
    return sums[1] - sums[0] * sums[0] / max(total, 1)


@kernel
def _moments(X: Floats, y: Ints, counts: Ints) -> tuple[Floats, Floats]:
    """Each class's mean (less the first sample, so a constant gene gives 0) and sum of squares."""
    means, squares = np.zeros((len(counts), X.shape[1])), np.zeros((len(counts), X.shape[1]))
    for row in range(len(X)):
        for gene in range(X.shape[1]):
            means[y[row], gene] += X[row, gene] - X[0, gene]
    for c in range(len(counts)):
        for gene in range(X.shape[1]):
            means[c, gene] /= counts[c]
    for row in range(len(X)):
        for gene in range(X.shape[1]):
            squares[y[row], gene] += (X[row, gene] - X[0, gene] - means[y[row], gene]) ** 2
    return means, squares


def _ratio(signal: Floats, noise: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.divide(signal, noise, out=np.zeros_like(signal), where=signal != 0)


def _welch(X: Floats, y: Ints, counts: Ints, method: str) -> Floats:
    means, squares = _moments(X.copy(), y, counts)
    variances = squares / (np.maximum(counts - 1, 1) * counts)[:, None]
    return _ratio(means[0] - means[1], np.sqrt(variances.sum(axis=0)))


def _f_test(X: Floats, y: Ints, counts: Ints, method: str) -> Floats:
    means, squares = _moments(X.copy(), y, counts)
    sizes = counts[:, None]
    between = (sizes * (means - (sizes * means).sum(axis=0) / len(y)) ** 2).sum(axis=0)
    return _ratio(between / (len(counts) - 1), squares.sum(axis=0) / max(len(y) - len(counts), 1))


def _svm_1d(X: Floats, y: Ints, counts: Ints, method: str) -> Floats:
    first, second = (np.sort(X[y == c].T.copy(), axis=1) for c in (0, 1))
    return _margin_costs(first, second)


@kernel
def _margin_costs(first: Floats, second: Floats) -> Floats:
    """RankGene's one-dimensional SVM with C = 1; infinite where no margin exists."""
    costs = np.empty(len(first))
    for gene in range(len(first)):
        a, b = first[gene], second[gene]
        spread = max(a[-1], b[-1]) - min(a[0], b[0])
        costs[gene] = np.inf
        for upper, lower in ((a, b), (b, a)):
            earlier_margins = 0.0
            for i in range(min(len(a), len(b)) if spread else 0):
                margin = (upper[i] - lower[len(lower) - 1 - i]) / spread
                if margin > 0:
                    w = 2 / margin
                    costs[gene] = min(costs[gene], w * w / 2 + w * (i * margin - earlier_margins))
                earlier_margins += margin
    return costs


_SCORERS = dict.fromkeys(SPLIT_MEASURES, _split_measure) | {
    "t_statistic": _welch,
    "svm_1d": _svm_1d,
    "f_test": _f_test,
}
