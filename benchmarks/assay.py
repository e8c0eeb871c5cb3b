"""What reference genes cost: 10 genes of the whole table, against 10 and 3 references alone."""

import warnings

import numpy as np
from sklearn.model_selection import RepeatedStratifiedKFold

from genesel import GeneSelector, load_dataset

SETS = ["leukemia", "srbct", "nci60", "gcm", "dlbcl", "leukemia2", "prostate_tumor"]


def as_assayed(X: np.ndarray, genes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """These genes alone, with another input amount for each sample."""
    offsets = rng.normal(0, 2, (len(X), 1))
    moved = X * 2**offsets if X.min() >= 0 else X + offsets
    return np.where(np.isin(np.arange(X.shape[1]), genes), moved, np.nan)


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "Do not trust")
    print("| Set | No references | References, whole table | Panel and references alone |")
    print("|---|---|---|---|")
    for name in SETS:
        study, rng, right = load_dataset(name), np.random.default_rng(0), []
        X, y = study.X, study.y
        for train, test in RepeatedStratifiedKFold(n_splits=4, n_repeats=5, random_state=0).split(
            X, y
        ):
            plain = GeneSelector(10).fit(X[train], y[train])
            assay = GeneSelector(10, reference=3).fit(X[train], y[train])
            genes = np.r_[assay.model_.panel, assay.model_.chain.references]
            tables = [(plain, X[test]), (assay, X[test]), (assay, as_assayed(X, genes, rng)[test])]
            right.append([model.score(table, y[test]) for model, table in tables])
        print(f"| `{name}` |", " | ".join(f"{100 * share:.1f}" for share in np.mean(right, 0)), "|")
