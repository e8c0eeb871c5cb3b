import numpy as np
import pandas as pd
import pytest

from genesel.core.errors import InputError
from genesel.datasets.catalogue import CATALOGUE
from genesel.datasets.load import load_dataset
from genesel.readers.counts import looks_like_counts
from genesel.readers.dataset import describe

RNG = np.random.default_rng(0)
COUNTS = RNG.poisson(RNG.lognormal(1, 2.5, 500), (8, 500))


def test_counts_are_known_with_gaps_and_in_one_sample():
    assert looks_like_counts(COUNTS)
    assert looks_like_counts(COUNTS[:1])
    assert looks_like_counts(np.where(COUNTS == 5, np.nan, COUNTS))


@pytest.mark.parametrize(
    "values", [COUNTS + 1, COUNTS - 1, COUNTS / 2, COUNTS[:, :50], COUNTS % 3, COUNTS * 0]
)
def test_other_values_are_not_counts(values):
    assert not looks_like_counts(values)


def test_no_bundled_table_looks_like_counts():
    names = [name for name, entry in CATALOGUE.items() if entry.bundled]
    assert not any(looks_like_counts(load_dataset(name).values) for name in names)


def test_counts_are_said_and_can_be_overruled(load):
    frame = pd.DataFrame(COUNTS).add_prefix("g").assign(label=list("xy") * 4)
    assert "raw counts" in describe(load(frame.to_csv()))
    assert not load(frame.to_csv(), counts=False).counts
    with pytest.raises(InputError, match="gene 'g7' is negative"):
        load(frame.assign(g7=-1).to_csv(), counts=True)
