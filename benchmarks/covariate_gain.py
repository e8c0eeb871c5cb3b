"""How often the report shows a gain over a covariate: where genes only echo it, and where they add.

Run with `python benchmarks/covariate_gain.py [STUDIES]`, the simulated studies for each row.
"""

import sys

import numpy as np
from interval_coverage import GENES, cross_validated, predictor
from threadpoolctl import threadpool_limits

from genesel.core.design import Design
from genesel.core.outcome import Classes
from genesel.evaluation.classes import CHANCE, auc
from genesel.evaluation.intervals import difference
from genesel.settings.cell import Method


def shows_a_gain(n_samples, added, number):
    rng, y = np.random.default_rng([n_samples, number]), np.arange(n_samples) % 2
    covariate = rng.normal(1.2 * y)[:, None]
    X = rng.normal(size=(n_samples, GENES))
    X[:, :20] += covariate
    X[:, 20:25] += added * y[:, None]
    design = Design(Classes.of(y), np.arange(n_samples), covariates=covariate)
    panel, alone = (
        cross_validated(predictor(table, design, method, number), table, design, number)
        for table, method in ((X, Method()), (X[:, :0], Method(search={"algorithm": "none"})))
    )
    return difference(auc, panel, alone, CHANCE).low > 0


def main(count):
    for n_samples, added in ((60, 0), (200, 0), (200, 0.8)):
        shown = sum(shows_a_gain(n_samples, added, number) for number in range(count))
        print(f"{n_samples} samples, genes that add {added} SD: {shown} of {count}", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main(int(sys.argv[1]) if len(sys.argv) > 1 else 40)
