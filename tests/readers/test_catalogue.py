import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from genesel.core.errors import InputError
from genesel.datasets.catalogue import CATALOGUE
from genesel.datasets.load import load_dataset

BUNDLED = [name for name, entry in CATALOGUE.items() if entry.bundled]


@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_set_is_what_the_catalogue_says(name):
    entry, data = CATALOGUE[name], load_dataset(name)
    assert data.X.shape == (entry.samples, entry.genes)
    assert (len(set(data.samples)), len(set(data.genes))) == data.X.shape
    assert entry.classes == (None if data.classes is None else len(set(data.classes)))
    assert data.X.dtype == np.float64 and data.X.flags.c_contiguous
    assert np.isfinite(data.X).all()
    assert not data.counts


def test_tuberculosis_has_cohorts_and_lymphoma_survival():
    blood, lymphoma = load_dataset("tuberculosis"), load_dataset("lymphoma")
    assert len(set(blood.cohorts)) == 11
    assert set(blood.sample_table) == {"status", "platform"}
    assert len(set(load_dataset("tuberculosis", "status").classes)) == 3
    assert lymphoma.outcome.event.sum() == 165
    assert set(lymphoma.sample_table["treatment"]) == {"CHOP", "R-CHOP"}


def test_the_description_has_sizes_classes_and_caveats():
    assert load_dataset("dlbcl").describe() == (
        "dlbcl: 77 samples, 5,469 genes, 2 classes (DLBCL 58, FL 19)."
    )
    assert "replicate arrays" in load_dataset("nci60").describe()


def test_a_misspelt_name_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean 'leukemia'"):
        load_dataset("leukaemia")


def test_a_bundled_set_needs_no_slow_import():
    code = (
        "import sys; from genesel import load_dataset; load_dataset('gcm');"
        "print({'pandas', 'scipy', 'pooch', 'pyarrow', 'numba'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_bundled_set_saved_as_a_table_keeps_every_gene(tmp_path):
    data = load_dataset("leukemia")
    table = pd.DataFrame(data.X, columns=data.genes).assign(diagnosis=data.y)
    table.to_csv(tmp_path / "t.csv", index=False)
    assert load_dataset(tmp_path / "t.csv").genes.tolist() == data.genes.tolist()
