import subprocess
import sys

import pytest
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from genesel import C45Classifier, GeneSelector, RegressionSelector
from tests.made_up import planted


@parametrize_with_checks(
    [GeneSelector(), GeneSelector(n_genes=10), RegressionSelector(), C45Classifier()]
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("steps", [[GeneSelector(3)], [GeneSelector(3), C45Classifier()]])
def test_in_a_pipeline_with_a_frame_and_named_classes(steps):
    table = planted(n=60, n_classes=3, shift=6)
    assert cross_val_score(make_pipeline(*steps), table.iloc[:, 2:], table["class"]).mean() > 0.9


def test_a_forked_process_can_fit():
    code = """if True:
        import multiprocessing
        from genesel import GeneSelector

        def fit(n_genes):
            return GeneSelector(n_genes).fit([[0, 1], [0, 2], [5, 1], [6, 2]], list("aabb")).genes_

        with multiprocessing.get_context("fork").Pool(1) as pool:
            assert pool.map(fit, [1]) == [["gene_1"]]
    """
    subprocess.run([sys.executable, "-c", code], check=True)


def test_genes_and_rules_carry_the_frames_names():
    table = planted(n_classes=3, shift=9)
    X, y = table.iloc[:, 2:], table["class"]
    assert GeneSelector(3).fit(X, y).get_feature_names_out().tolist() == ["g0", "g1", "g2"]
    assert C45Classifier().fit(X, y).rules().startswith(("g0 <=", "g1 <=", "g2 <="))


def test_whole_numbers_are_names_of_genes():
    table = planted(n_classes=3, shift=9)
    X, y = table.iloc[:, 2:].set_axis(range(7000, 7060), axis=1), table["class"]
    selector = GeneSelector(3).fit(X, y)
    assert sorted(selector.genes_) == ["7000", "7001", "7002"]
    with pytest.raises(ValueError, match="same order"):
        selector.predict(X.iloc[:, ::-1])
