import numpy as np
import pytest

from genesel.core.outcome import Classes, Survival, Values
from genesel.core.training import Training
from genesel.methods.predictors import lasso
from genesel.settings.classifiers import TunedLasso


def test_descent_reaches_the_solution_of_its_twin():
    from sklearn.linear_model import Lasso as Twin

    rng = np.random.default_rng(0)
    X, shares = rng.normal(size=(50, 12)), np.full((1, 50), 1 / 50)
    y = X[:, :3] @ [2, -1, 0.5] + rng.normal(size=50)
    weights, sums = np.zeros((1, 13)), np.zeros((1, 50))
    terms = np.ones((1, 50)), X.T.copy(), np.arange(13), np.array([0, 13]), np.array([0.2])
    for _ in range(30):
        lasso._descend(weights, sums, shares * (sums - y), shares, *terms)
    twin = Twin(0.2, tol=1e-10).fit(X, y)
    np.testing.assert_allclose(weights[0], [twin.intercept_, *twin.coef_], atol=1e-6)


@pytest.mark.parametrize("kind", ["classes", "survival", "values"])
def test_it_keeps_the_true_genes_and_few_others(kind):
    rng = np.random.default_rng(1)
    X = rng.normal(size=(300, 400))
    risk = X[:, 0] - X[:, 1] + 0.3 * rng.normal(size=300)
    outcome = {
        "classes": Classes.of(risk > 0),
        "survival": Survival(rng.exponential(np.exp(-risk)).round(1), rng.random(300) < 0.7),
        "values": Values(100 + 5 * risk),
    }[kind]
    fitted = lasso.fit(Training(X[:150], outcome[:150], np.arange(150)), TunedLasso(), 0)
    assert {0, 1} <= set(fitted.used_genes()) and len(fitted.used_genes()) < 60
    assert np.corrcoef(fitted.scores(X[150:])[:, -1], risk[150:])[0, 1] > 0.8
