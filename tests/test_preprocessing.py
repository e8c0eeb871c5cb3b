import numpy as np
import pytest

from genesel.core.design import Design
from genesel.core.outcome import Classes
from genesel.methods.preprocessing.chain import Candidates, fit_chain
from genesel.methods.preprocessing.steps import UnfitValue
from genesel.settings.cell import Method
from genesel.settings.preprocessing import Clip, Impute, Log2, LogCpm, Standardize

NAN = np.nan
TRAIN = np.array([[1, 4, NAN], [2, 4, NAN], [NAN, 4, NAN], [9, 4, NAN]])
NEW = np.array([[NAN, 8, NAN]])
ALL = np.arange(3)


def fit_steps(steps, table, columns):
    rows = np.arange(len(table))
    candidates = Candidates(columns, columns[:0], "linear")
    return fit_chain(
        table, Design(Classes.of(rows % 2), rows), candidates, Method(preprocess=steps)
    )


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([Impute()], [2, 8, 0]),
        ([Impute(by="mean")], [4, 8, 0]),
        ([Impute(), Standardize()], [-1.5 / np.std([1, 2, 2, 9]), 4, 0]),
        ([Clip(low=3, high=6), Impute()], [3, 6, 0]),
        ([Log2(), Impute()], [1, 3, 0]),
    ],
)
def test_steps_use_only_what_the_training_rows_gave(steps, expected):
    fitted, X = fit_steps(steps, TRAIN, ALL)
    assert np.isfinite(X).all()
    np.testing.assert_allclose(fitted(NEW), [expected])


def test_log_cpm_takes_its_depth_from_all_columns():
    table = np.array([[1.0, 3, 0], [10, 30, 0], [0, 0, 0]])
    _, X = fit_steps([LogCpm()], table, np.array([0]))
    np.testing.assert_allclose(X[:, 0], [np.log2(250_001), np.log2(250_001), 0])


def test_a_value_without_a_logarithm_is_named():
    with pytest.raises(UnfitValue) as caught:
        fit_steps([Log2()], np.array([[1.0, 2, 3], [4, 5, 0]]), np.array([1, 2]))
    assert "sample 'b', gene 'z'" in str(caught.value.named("t", ["a", "b"], ["x", "y", "z"]))
