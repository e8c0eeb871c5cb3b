"""One small table, to be saved in many ways."""

import numpy as np
import pandas as pd

GENES = ["NA", "007", "1e5", "SEPT2", "TNF-ß", "AGER", "SET", "ID1"]
SAMPLES = ["NA", "007", "1e5", "s 4", "s5", "s6"]
CLASSES = ["ill", "ill", "well", "ill", "well", "well"]
VALUES = np.random.default_rng(0).normal(0, 900, (6, 8)).round(2)
VALUES[1, 2] = VALUES[4, 7] = np.nan


def in_rows():
    frame = pd.DataFrame(VALUES, pd.Index(SAMPLES, name="sample"), GENES)
    return frame.assign(diagnosis=CLASSES)


def in_columns():
    return pd.DataFrame(VALUES.T, pd.Index(GENES, name="gene"), SAMPLES)


def with_label_row():
    return in_rows()[["diagnosis", *GENES]].T.rename_axis("gene", columns=None)


def label_lines(separator=","):
    return "".join(
        f"{s}{separator}{c}\n" for s, c in zip(SAMPLES[::-1], CLASSES[::-1], strict=True)
    )


def assert_same(data, samples=SAMPLES):
    assert data.genes.tolist() == GENES
    assert data.samples.tolist() == samples
    assert data.classes.tolist() == CLASSES
    np.testing.assert_array_equal(data.values, VALUES)
    assert data.values.flags.c_contiguous
