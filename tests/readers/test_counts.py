import numpy as np
import pandas as pd
import pytest

from genesel.core.errors import InputError
from genesel.datasets.catalogue import CATALOGUE
from genesel.datasets.load import load_dataset

RNG = np.random.default_rng(0)
COUNTS = RNG.poisson(RNG.lognormal(1, 2.5, 500), (8, 500))


def test_no_bundled_table_looks_like_counts():
    names = [name for name, entry in CATALOGUE.items() if entry.bundled]
    assert not any(load_dataset(name).counts for name in names)


def test_counts_are_said_and_can_be_overruled(load):
    frame = pd.DataFrame(COUNTS).add_prefix("g").assign(label=list("xy") * 4)
    assert "raw counts" in load(frame.to_csv()).describe()
    assert not load(frame.to_csv(), counts=False).counts
    with pytest.raises(InputError, match="gene 'g7' is negative"):
        load(frame.assign(g7=-1).to_csv(), counts=True)
