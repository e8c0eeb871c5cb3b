import numpy as np
from numpy.testing import assert_allclose
from scipy import special

from genesel.evaluation.beta import beta_quantile, t_limit


def test_beta_quantiles_are_scipys():
    """As Clopper and Pearson's limits ask for them, from a sliver of a trial to millions."""
    rng = np.random.default_rng(0)
    for right, wrong in 10 ** np.vstack([rng.uniform(-15, 7, (1500, 2)), rng.random((500, 2))]):
        twin = special.betaincinv(right, wrong + 1, 0.025)
        assert_allclose(beta_quantile(right, wrong + 1, 0.025), twin, rtol=1e-6, atol=1e-15)


def test_so_are_those_of_t():
    for freedom in (*range(1, 40), 500, 100_000):
        assert_allclose(t_limit(freedom, 0.025), special.stdtrit(freedom, 0.975), rtol=1e-8)
