import numpy as np
import pytest

from genesel.kernels.ordering import sorted_keys


@pytest.mark.parametrize("n", [1, 2, 255, 256, 257])
def test_keys_sort_and_tie_as_the_values_do(n):
    values = [-1e300, -2.5, -1e-300, -0.0, 0.0, 1e-300, 1e6, 1e6 + 1e-4, 1e300]
    genes = np.random.default_rng(n).choice(values, (5, n))
    keys, mask = sorted_keys(genes)
    assert (keys & mask == genes.argsort(kind="stable")).all()
    assert ((np.diff(keys | mask) == 0) == (np.diff(np.sort(genes)) == 0)).all()
