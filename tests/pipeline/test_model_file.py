"""A model.json is opened whole, or not at all."""

import json
import tarfile
from pathlib import Path

import numpy as np
import pytest

import genesel
from genesel.pipeline.model_file import _checksum
from tests.made_up import planted

RELEASED = Path(__file__).parents[1] / "releases" / "format1.tar.xz"


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    out = tmp_path_factory.mktemp("model") / "out"
    genesel.select(planted(n_genes=200), labels="class", out=out, estimator="none", genes=4)
    return (out / "model.json").read_text()


def opened(content, tmp_path):
    (tmp_path / "model.json").write_text(json.dumps(content, indent=1, sort_keys=True))
    return genesel.load_model(tmp_path)


def test_another_layout_of_the_same_content_opens(written, tmp_path):
    assert opened(json.loads(written), tmp_path).genes == json.loads(written)["genes"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda m: m["classes"].append("c"),
        lambda m: m["model"]["predictor"]["intercepts"].__setitem__(0, None),
        lambda m: m["model"].update(part="Popen"),
        lambda m: m.pop("checksum"),
    ],
)
def test_a_damaged_model_is_refused(written, tmp_path, damage):
    damage(content := json.loads(written))
    with pytest.raises(genesel.InputError, match=r"model\.json"):
        opened(content, tmp_path)


@pytest.mark.parametrize(
    ("classifier", "damage"),
    [
        ("c45", lambda m: m["model"]["predictor"]["left"].__setitem__(0, 0)),
        ("c45", lambda m: m["model"]["predictor"]["gene"].__setitem__(0, 9)),
        ("logistic", lambda m: m["model"]["predictor"]["heights"].pop()),
        ("logistic", lambda m: m["model"]["predictor"]["intercepts"].__setitem__(0, np.nan)),
        ("logistic", lambda m: m["model"]["placement"]["panel"]["likeness"]["spreads"].pop()),
        ("logistic", lambda m: m["classes"].append("c")),
    ],
)
def test_a_checksum_does_not_vouch_for_the_parts(written, tmp_path, classifier, damage):
    if classifier == "c45":
        options = {"estimator": "none", "genes": 4, "classifier": classifier}
        genesel.select(planted(), labels="class", out=tmp_path / "tree", **options)
        written = (tmp_path / "tree/model.json").read_text()
    damage(content := json.loads(written))
    del content["checksum"]
    with pytest.raises(genesel.InputError, match="not a whole"):
        opened(content | {"checksum": _checksum(content)}, tmp_path)


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("logistic", lambda m: m["classes"].append("c")),
        ("logistic", lambda m: m["parameters"]["intercepts"]["values"].__setitem__(0, None)),
        ("logistic", lambda m: m["genes"].pop()),
        ("c45", lambda m: m["parameters"]["left"]["values"].__setitem__(0, 0)),
        ("knn", lambda m: m["training"]["y"]["values"].__setitem__(0, 99)),
    ],
)
def test_a_damaged_model_of_format_1_is_refused(tmp_path, name, damage):
    with tarfile.open(RELEASED) as archive:
        member = next(m for m in archive if m.name.lstrip("./") == f"{name}/model.json")
        damage(content := json.load(archive.extractfile(member)))
    with pytest.raises(genesel.InputError, match="not a whole"):
        opened(content, tmp_path)


@pytest.mark.parametrize("change", [lambda X: X, np.exp2], ids=["as it was", "unlogged"])
def test_a_model_knows_its_training_samples_under_any_name(written, tmp_path, change):
    model = opened(json.loads(written), tmp_path)
    for seed, expected in ((0, True), (1, False)):
        table = change(planted(n_genes=200, seed=seed).iloc[:, 2:])
        assert (model.answers(table, "auto", {}).trained_on == expected).all()
