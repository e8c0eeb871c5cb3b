"""However a file is damaged, it is read into a sound Study or refused with a message."""

import random

import numpy as np
import pytest

from genesel.core.errors import InputError
from tests.readers.example import GENES, in_columns, in_rows, label_lines, with_label_row

PIECES = ["", ",", ",,", "\n", "\n\n", '"', "#", ";", "\t", " ", "x", "NA", "1", "é", "class", "id"]


def damaged(text, rng):
    for _ in range(rng.randrange(4)):
        at = rng.randrange(len(text) + 1)
        text = text[:at] + rng.choice(PIECES) + text[at + rng.choice([0, 0, 1, 3, 20, 300]) :]
    return text


@pytest.mark.parametrize("frame", [in_rows, in_columns, with_label_row])
def test_damage_never_crashes(load, write, frame):
    rng, read = random.Random(0), 0
    for _ in range(120):
        part = frame().iloc[: rng.choice([1, 2, 9, 9]), -rng.choice([1, 2, 9, 9]) :]
        text = damaged(part.to_csv(sep=rng.choice(",,\t ")), rng)
        labels = rng.choice([None, "diagnosis", write(damaged(label_lines(), rng), "labels.csv")])
        predicting = {"need_labels": False, "expected_genes": GENES}
        try:
            data = load(text, labels, **rng.choice([{}, predicting, {"need_labels": False}]))
        except InputError:
            continue
        read += 1
        assert data.values.shape == (len(set(data.samples)), len(set(data.genes)))
        assert data.values.size and not np.isinf(data.values).any()
        assert "\n" not in data.describe()
    assert read > 5
