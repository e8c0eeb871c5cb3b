"""The peers of panels.py: genesel's searches of those names, at several sizes at once, and abess.

Each takes standardised genes and gives, for each size, the columns of its panel.
"""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC
from sklearn.utils.class_weight import compute_sample_weight

from genesel.methods.rankings.filters import top_genes
from genesel.methods.searches import forest, lasso, mrmr
from genesel.methods.searches import svm_rfe as elimination
from genesel.settings.searches import Forest


def by_prefixes(choose):
    def panels(X, y, sizes):
        order = choose(X, y, max(sizes))
        return [order[:size] for size in sizes]

    return panels


def svm_rfe(X, y, sizes):
    """Each panel is what is left of the next larger one."""
    kept, panels = np.arange(X.shape[1]), {}
    for size in sorted(sizes, reverse=True):
        kept = panels[size] = kept[elimination.svm_rfe(X[:, kept] if panels else X, y, size)]
    return [panels[size] for size in sizes]


def abess(X, y, sizes):
    """Best-subset logistic regression, class-weighted, with a light ridge."""
    from abess import LogisticRegression as BestBinary
    from abess import MultinomialRegression as BestMultinomial

    model = BestBinary if y.max() == 1 else BestMultinomial
    weights = compute_sample_weight("balanced", y)
    fits = (model(support_size=[k], alpha=[1.0]).fit(X, y, sample_weight=weights) for k in sizes)
    return [np.flatnonzero(fit.coef_.reshape(X.shape[1], -1).any(axis=1)) for fit in fits]


def logistic():
    return LogisticRegression(class_weight="balanced", max_iter=1000)


def linear_svm():
    return LinearSVC(class_weight="balanced", dual=False)


SELECTORS = {
    "top F-test": by_prefixes(lambda X, y, size: top_genes(X, y, "f_test", size)),
    "mRMR": by_prefixes(mrmr.mrmr),
    "random forest": by_prefixes(lambda X, y, size: forest.forest(X, y, size, Forest().trees, 0)),
    "group lasso": lambda X, y, sizes: [lasso.group_lasso(X, y, size) for size in sizes],
    "abess": abess,
    "SVM-RFE": svm_rfe,
}
CLASSIFIERS = {"logistic": logistic, "SVM": linear_svm}
