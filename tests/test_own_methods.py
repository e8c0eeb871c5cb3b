"""Methods that users register."""

import json
import pickle
import random
import re
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.feature_selection import RFE, SelectKBest, SequentialFeatureSelector, VarianceThreshold
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC

import genesel
from genesel import GeneSelector, InputError, register
from genesel.methods.own.registering import run_plugin
from genesel.settings.own import REGISTERED
from tests.made_up import planted, saved
from tests.test_docs import blocks

PLUGIN = """
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.feature_selection import SelectKBest
from genesel import register
register("trees", ExtraTreesClassifier(3))
register("best5", SelectKBest(k=5))
"""
TABLE = planted(n_classes=3, n=45)
X, y = TABLE.iloc[:, 2:], TABLE["class"]


@pytest.fixture(autouse=True)
def nothing_registered(monkeypatch):
    for key in list(REGISTERED):
        monkeypatch.setitem(REGISTERED, key, {})
    monkeypatch.setattr(sys, "path", sys.path.copy())


@pytest.fixture
def project(cli):
    saved(TABLE, "t.csv")
    Path("own.py").write_text(PLUGIN)
    Path("s.yaml").write_text("dataset: t.csv\nsearch: best5\nclassifier: trees\nfigures: []")
    return lambda *arguments, **options: cli(*arguments, "--plugin", "own.py", **options)


def test_the_manuals_example(cli):
    Path("climb.py").write_text(blocks("own-methods.md", "python")[0])
    Path("compare.yaml").write_text(blocks("own-methods.md", "yaml")[0])
    cli(*blocks("own-methods.md", "sh")[0].split()[1:], "--jobs", 1)
    summary = pd.read_csv("results/compare/summary.csv")
    assert len(summary) == 30 and summary.query("search == 'climb'")["accuracy"].mean() > 75
    assert len(pd.read_csv("results/compare/wilcoxon.csv")) == 15


def test_keys_reach_the_method_that_has_them(project):
    grid = "search={algorithm: [best5, mrmr], k: [1, 3]}", "classifier.max_depth=[1, null]"
    project("run", "s.yaml", "--set", grid[0], "--set", grid[1], "--out", "o", "--jobs", 1)
    summary = pd.read_csv("o/summary.csv")
    assert summary["n_genes"].tolist() == [1, 1, 3, 3, 20, 20, 20, 20]
    assert summary["accuracy"][2] < summary["accuracy"][3]
    said = project("run", "s.yaml", "--set", "classifier.max_dept=2", code=2).stderr
    assert "Did you mean 'max_depth'" in said


def test_tasks_are_reused_until_the_plugin_changes(project):
    assert "Resuming" not in project("run", "s.yaml", "--jobs", 1).stderr
    assert "6 of 12" in project("run", "s.yaml", "--jobs", 1, "--set", "trials=2").stderr
    Path("own.py").write_text(PLUGIN.replace("k=5", "k=4"))
    assert "Resuming" not in project("run", "s.yaml", "--jobs", 1).stderr
    assert pd.read_csv("results/s/summary.csv")["n_genes"].tolist() == [4]


def test_the_digest_follows_the_code_and_not_its_place(tmp_path):
    def digest(folder, number):
        (folder := tmp_path / folder).mkdir()
        (folder / "beside.py").write_text(f"class Size:\n    def of(self): return {number}")
        (folder / "own.py").write_text(
            "import genesel, beside\nfrom random import shuffle\n"
            "genesel.register('s', lambda problem: shuffle([beside.Size().of()]))"
        )
        run_plugin(folder / "own.py")
        random.random()
        found = REGISTERED["algorithm"]["s"].digest()
        del sys.modules["beside"], sys.path[-1]
        return found

    assert digest("a", 1) == digest("b", 1) != digest("c", 2)


def test_a_file_only_names_a_method(project, cli):
    own = "--set", "classifier=trees", "--set", "search=best5", "--set", "estimator.repeats=1"
    project("select", "t.csv", *own, "--out", "o", "--jobs", 1)
    predicted = project("predict", "o", "t.csv").stdout
    assert predicted == project("predict", "o", "t.csv").stdout and "c2" in predicted
    project("run", "o/spec.yaml", "--out", "o")
    for plugins in REGISTERED.values():
        plugins.clear()
    assert re.search("trees.*--plugin", cli("predict", "o", "t.csv", code=2).stderr)
    assert re.search("best5.*--plugin", cli("run", "o/spec.yaml", code=2).stderr)
    assert "own.py" not in json.dumps(
        [Path("o", n).read_text() for n in ("model.json", "spec.yaml")]
    )
    Path("own.py").write_text(PLUGIN.replace("(3)", "(4)"))
    assert "trees has changed" in project("predict", "o", "t.csv").stderr


@pytest.mark.parametrize(
    "classifier", [SVC(decision_function_shape="ovo"), LinearSVC(), make_pipeline(GaussianNB())]
)
def test_a_classifier_predicts_as_it_does_by_itself(classifier):
    register("mine", classifier)
    ours = GeneSelector(search="none", classifier="mine").fit(X[:30], y[:30])
    assert (ours.predict(X[30:]) == classifier.fit(X[:30], y[:30]).predict(X[30:])).all()


def test_a_regressor_is_for_values_and_its_model_is_saved():
    register("ridge", Ridge())
    table = X.assign(dose=3 * X["g0"] + 2 * X["g1"])
    brief = ["classifier=ridge", "estimator=none"]
    study = genesel.select(table, outcome="dose", genes=2, overrides=brief, jobs=1)
    assert np.allclose(study.model.predict(X)["predicted"].astype(float), table["dose"], atol=0.5)
    with pytest.raises(InputError, match="ridge is for a continuous outcome"):
        GeneSelector(classifier="ridge").fit(X, y)


@pytest.mark.parametrize(
    "selector",
    [
        SelectKBest(k=8),
        make_pipeline(VarianceThreshold(1.2), SelectKBest(k=5)),
        RFE(LogisticRegression(), n_features_to_select=8, step=20),
    ],
)
def test_a_selector_is_cut_to_size_by_its_own_order(selector):
    register("mine", selector)
    genes = GeneSelector(4, search="mine", force=["g9"]).fit(X.iloc[:, ::-1], y).genes_
    assert sorted(genes) == ["g0", "g1", "g2", "g9"]


def test_a_search_sees_training_rows_and_scores_with_the_forced_genes():
    seen = []

    def spy(problem):
        seen.append((len(problem.X), problem.n_genes, *problem.score([[], {1, 2}, [7, 8]])))
        return [1, 2]

    register("spy", spy)
    genesel.select(TABLE, genes=3, force=["g0"], search="spy", estimator="holdout", jobs=1)
    for n_rows, room, alone, markers, noise in seen:
        assert n_rows <= 31 and room == 2 and 0.4 < min(alone, noise) <= max(alone, noise) < markers
    assert seen


def test_every_source_of_chance_is_seeded():
    def lottery(problem):
        return [problem.rng.integers(20), np.random.randint(20, 40), random.randrange(40, 60)]

    register("lottery", lottery)
    register("trees", ExtraTreesClassifier(3))
    fits = [
        GeneSelector(search="lottery", classifier="trees", random_state=seed).fit(X[:30], y[:30])
        for seed in (0, 0, 1)
    ]
    assert fits[0].genes_ == fits[1].genes_ != fits[2].genes_
    assert (fits[0].predict_proba(X) == pickle.loads(pickle.dumps(fits[1])).predict_proba(X)).all()


@pytest.mark.parametrize(
    ("method", "message"),
    [
        (lambda problem: [], "chose no gene"),
        (lambda problem: None, "a subset lists genes from 0 to 5"),
        (lambda problem: [-1], "a subset lists genes"),
        (lambda problem: range(3), "chose 3 genes, and n_genes is 2"),
        (lambda problem: 1 / 0, r"mine \(test_own_methods.py, line \d+\): ZeroDivisionError"),
        (lambda problem: problem.X.fill(0), "read-only"),
        (SequentialFeatureSelector(GaussianNB(), cv=2), "does not rank them"),
    ],
)
def test_a_search_that_goes_wrong_is_named(method, message):
    register("mine", method)
    with pytest.raises(InputError, match=message):
        GeneSelector(2, search="mine").fit(X.iloc[:, :6], y)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("register('knn', GaussianNB())", "line 2: register: genesel has a method named knn"),
        ("register('a b', GaussianNB())", "cannot be a name"),
        ("register('mine', GaussianNB)", "as in GaussianNB()"),
        ("register('mine', 3)", "no scikit-learn classifier"),
        ("import nowhere", "own.py, line 2: ModuleNotFoundError"),
        ("def", "SyntaxError"),
    ],
)
def test_a_plugin_that_goes_wrong_is_named(project, line, message):
    imports = "from genesel import register; from sklearn.naive_bayes import GaussianNB"
    Path("own.py").write_text(f"{imports}\n{line}")
    assert message in project("run", "s.yaml", code=2).stderr
