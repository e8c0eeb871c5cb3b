"""from_r.json is what from_r.R gave with pROC 1.18 and rms 6.5."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from genesel.evaluation.held_out import Question
from genesel.evaluation.metrics import PERCENTAGES, metric_rows
from genesel.evaluation.probabilities import net_benefit
from tests.evaluation.predictions import held_out

R = json.loads(Path(__file__).with_name("from_r.json").read_text())
PANEL, COVARIATES = (held_out(R["y"], R[name], locked=True) for name in "pq")


@pytest.mark.parametrize("metric", sorted(set(R) - {"y", "p", "q", "thresholds", "net_benefit"}))
def test_a_locked_models_figures_and_intervals(metric):
    rows = metric_rows({"panel": PANEL, "covariates": COVARIATES}, Question(positive=1))
    (row,) = (row for row in rows if (row.model, row.metric) == ("panel", metric))
    expected = np.array(R[metric]) * (100 if metric in PERCENTAGES else 1)
    assert_allclose(row[3 : 3 + len(expected)], expected, rtol=1e-5)


def test_net_benefit():
    curve = net_benefit(PANEL, Question(positive=1), np.array(R["thresholds"]))
    assert_allclose(curve.model, R["net_benefit"], rtol=1e-8)
