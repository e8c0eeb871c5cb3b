import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

from genesel.core.training import Training
from genesel.methods.predictors import svm
from genesel.settings.classifiers import Svm


@pytest.mark.parametrize("balanced", [False, True])
@pytest.mark.parametrize("n_genes", [6, 2500])
@pytest.mark.parametrize("counts", [[30, 8], [20, 5, 9, 2], [3, 1, 1, 2, 1]])
def test_margins_equal_a_plain_linear_svm(counts, n_genes, balanced):
    rng = np.random.default_rng(0)
    y = rng.permutation(np.repeat(range(len(counts)), counts))
    X, fresh = rng.lognormal(size=(2, len(y), n_genes))
    data = Training.of_classes(X, y, np.arange(len(y)), len(counts))
    ours = svm.fit(data, Svm(c=2, balanced=balanced), 0).margins(fresh)

    weights = "balanced" if balanced else None
    plain = SVC(C=2, kernel="linear", class_weight=weights, decision_function_shape="ovo")
    expected = make_pipeline(MinMaxScaler(), plain).fit(X, y).decision_function(fresh)
    gaps = ours - (-expected[:, None] if len(counts) == 2 else expected)
    assert_allclose(gaps - gaps[0], 0, atol=0.03)
    # A pair whose support vectors are all at their bound has a range of best offsets.
    assert np.mean(abs(gaps[0]) < 0.03) >= 0.8
