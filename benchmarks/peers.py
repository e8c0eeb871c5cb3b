"""The gene selectors that people use today. Each takes standardised genes and gives, for each
size, the columns of its panel."""

import numpy as np
from abess import LogisticRegression as BestBinary
from abess import MultinomialRegression as BestMultinomial
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import f_classif
from sklearn.linear_model import LogisticRegression, lasso_path
from sklearn.svm import SVC, LinearSVC
from sklearn.utils.class_weight import compute_sample_weight


def f_test(X, y, sizes):
    return prefixes(np.argsort(-f_scores(X, y), kind="stable"), sizes)


def mrmr(X, y, sizes):
    """The F statistic over the mean absolute correlation with the genes already taken."""
    relevance = f_scores(X, y)
    order = [relevance.argmax()]
    redundancy = np.zeros(X.shape[1])
    while len(order) < max(sizes):
        redundancy += np.abs(X[:, order[-1]] @ X / len(X)).clip(0.001)
        merit = relevance / redundancy
        merit[order] = -1
        order.append(merit.argmax())
    return prefixes(np.array(order), sizes)


def svm_rfe(X, y, sizes):
    """Drops a fifth of the remaining genes a round, and one a round from 50 down."""
    kept = np.arange(X.shape[1])
    panels = {}
    while len(kept) > min(sizes):
        weights = svm_weights(X[:, kept], y)
        n_kept = max(50, int(0.8 * len(kept))) if len(kept) > 50 else len(kept) - 1
        kept = kept[np.argsort(-(weights**2).sum(axis=0), kind="stable")[:n_kept]]
        panels[n_kept] = kept
    return [panels[size] for size in sizes]


def random_forest(X, y, sizes):
    forest = RandomForestClassifier(500, class_weight="balanced", random_state=0).fit(X, y)
    return prefixes(np.argsort(-forest.feature_importances_, kind="stable"), sizes)


def lasso(X, y, sizes):
    """A class-weighted group lasso on the class indicators. A panel is the largest coefficients
    at the first penalty that lets enough genes in."""
    weights = compute_sample_weight("balanced", y)
    X, Y = (
        np.asfortranarray((A - np.average(A, 0, weights)) * np.sqrt(weights)[:, None])
        for A in (X, np.eye(y.max() + 1)[y])
    )
    penalty = np.linalg.norm(X.T @ Y, axis=1).max() / len(X)
    coefficients = np.zeros((Y.shape[1], X.shape[1]))
    panels = []
    for size in sizes:
        while coefficients.any(axis=0).sum() < size and penalty > 1e-4:
            penalty *= 0.93
            coefficients = lasso_path(X, Y, alphas=[penalty], coef_init=coefficients)[1][..., 0]
        panels.append(np.argsort(-(coefficients**2).sum(axis=0), kind="stable")[:size])
    return panels


def abess(X, y, sizes):
    """Best-subset logistic regression, class-weighted, with a light ridge."""
    model = BestBinary if y.max() == 1 else BestMultinomial
    weights = compute_sample_weight("balanced", y)
    fits = (model(support_size=[k], alpha=[1.0]).fit(X, y, sample_weight=weights) for k in sizes)
    return [np.flatnonzero(fit.coef_.reshape(X.shape[1], -1).any(axis=1)) for fit in fits]


def logistic():
    return LogisticRegression(class_weight="balanced", max_iter=1000)


def linear_svm():
    return LinearSVC(class_weight="balanced", dual=False)


def svm_weights(X, y):
    """A linear SVM for each class against the rest. Sharing the samples' products makes this
    many times faster than scikit-learn's RFE."""
    products = X @ X.T
    svm = SVC(kernel="precomputed", class_weight="balanced")
    multipliers = np.zeros((y.max() + 1, len(X)))
    for label, row in enumerate(multipliers):
        svm.fit(products, y == label)
        row[svm.support_] = svm.dual_coef_[0]
    return multipliers @ X


def f_scores(X, y):
    return np.nan_to_num(f_classif(X, y)[0])


def prefixes(order, sizes):
    return [order[:size] for size in sizes]


SELECTORS = {
    "top F-test": f_test,
    "mRMR": mrmr,
    "random forest": random_forest,
    "group lasso": lasso,
    "abess": abess,
    "SVM-RFE": svm_rfe,
}
CLASSIFIERS = {"logistic": logistic, "SVM": linear_svm}
