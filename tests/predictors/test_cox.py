import numpy as np
import pytest

from genesel.core.outcome import Survival
from genesel.core.training import Training
from genesel.methods.predictors import cox
from genesel.settings.classifiers import Cox


@pytest.mark.parametrize("n_genes", [40, 400])
def test_many_columns_get_newtons_solution(n_genes, monkeypatch):
    rng = np.random.default_rng(n_genes)
    X, covariates = rng.normal(size=(90, n_genes)), rng.normal(size=(90, 2))
    X[:, :20] += rng.normal(size=(90, 1))
    times = rng.exponential(np.exp(-X[:, 0] - 2 * covariates[:, 0])).round(1)
    outcome, cohorts = Survival(times, rng.random(90) < 0.7), np.arange(90) % 2
    data = Training(X, outcome, np.arange(90), cohorts, covariates)
    twin = cox.fit(data, Cox(), 0)
    monkeypatch.setattr(cox, "MOST_FOR_NEWTON", 0)
    risks = cox.fit(data, Cox(), 0).scores(data.inputs)
    np.testing.assert_allclose(risks, twin.scores(data.inputs), atol=2e-5)
