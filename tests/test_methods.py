"""What every search, classifier and estimator owes. A new one is picked up by itself."""

import numpy as np
import pytest

import genesel
from genesel.settings.base import method_name, models_in
from genesel.settings.cell import Cell
from tests.made_up import planted, saved


def names(section):
    models = models_in(Cell.model_fields[section].annotation)
    return [method_name(m) for m in models if "classes" in getattr(m, "outcomes", {"classes"})]


def small(algorithm):
    search = {"algorithm": algorithm, "population": 4, "generations": 2}
    return search | ({"runs": 2} if algorithm == "consensus" else {})


@pytest.mark.parametrize("classifier", names("classifier"))
@pytest.mark.parametrize("search", names("search"))
def test_any_search_works_with_any_classifier(search, classifier):
    table = planted(n=24, n_genes=12, shift=6)
    X, y = table.iloc[:, 2:], table["class"]
    choices = {
        "search": small(search),
        "classifier": classifier,
        "force": ["g0", "g9"],
        "exclude": ["g3"],
    }
    selector = genesel.GeneSelector(4, **choices).fit(X, y)
    assert {"g0", "g9"} <= set(selector.genes_) <= set(X) - {"g3"} and len(selector.genes_) <= 4
    assert selector.score(X, y) >= 0.75
    assert genesel.GeneSelector(4, **choices).fit(X, y).genes_ == selector.genes_


def test_any_search_works_with_any_estimator(tmp_path):
    spec = {
        "dataset": saved(planted(n=20, n_genes=20, shift=8), tmp_path / "t.csv"),
        "search": [small(name) for name in names("search")],
        "estimator": {"method": names("estimator"), "resamples": 5},
        "classifier": "knn",
        "ranking": {"method": "f_test", "pool": 3},
    }
    summary = genesel.run(spec).summary
    estimated = summary["estimator.method"] != "none"
    assert len(summary) == len(names("search")) * len(names("estimator"))
    assert (summary["accuracy"][estimated] > 75).all() and summary["accuracy"][
        ~estimated
    ].isna().all()
    assert (summary["apparent_accuracy"] > 75).all()


@pytest.mark.parametrize("replicates", [1, 2])
def test_noise_stays_near_chance(tmp_path, replicates):
    rng, paths = np.random.default_rng(replicates), []
    for number in range(6):
        table = planted(n=36, n_genes=300, shift=0, seed=number).assign(patient=np.arange(36))
        table = table.loc[table.index.repeat(replicates)].assign(
            sample=lambda t: [f"s{i}" for i in range(len(t))]
        )
        table.iloc[:, 2:-1] += rng.normal(0, 0.05, (len(table), 300))
        paths.append({"path": saved(table, tmp_path / f"{number}.csv"), "groups": "patient"})
    estimator = {"method": ["kfold", "loocv", "bootstrap632plus"], "resamples": 25}
    search = {"algorithm": ["evolutionary", "forward"], "population": 10}
    summary = genesel.run({"dataset": paths, "search": search, "estimator": estimator}).summary
    means = summary.groupby(["search.algorithm", "estimator.method"])[
        ["accuracy", "apparent_accuracy"]
    ].mean()
    assert means["accuracy"].between(38, 60).all() and (means["apparent_accuracy"] > 68).all()
