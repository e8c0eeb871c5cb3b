"""Reading the data sets that ship with the package."""

import numpy as np

from genesel.core.matrix import glimpse
from genesel.core.outcome import Classes, Survival
from genesel.core.resources import DATA
from genesel.core.scales import is_linear
from genesel.core.study import Study, by_position
from genesel.datasets.catalogue import CATALOGUE


def load_bundled(name: str) -> Study:
    entry = CATALOGUE[name]
    with np.load(DATA / f"{name}.npz") as file:
        arrays = dict(file)
    values = np.ascontiguousarray(arrays.pop("values"), dtype=np.float64)
    return Study(
        name,
        values,
        genes=arrays.pop("genes", by_position("gene", values.shape[1])),
        samples=arrays.pop("samples", by_position("sample", len(values))),
        outcome=Classes.of(arrays.pop("classes"))
        if entry.classes
        else Survival(arrays.pop("time"), arrays.pop("event") == 1),
        # Some are stored as whole numbers, but none holds counts.
        scale="linear" if is_linear(glimpse(values, 200, 2000).ravel()) else "log",
        gene_table={"description": arrays.pop("descriptions")} if "descriptions" in arrays else {},
        cohorts=arrays.pop(entry.cohorts, None),
        split=arrays.pop("split", None),
        sample_table=arrays,
        notes=entry.notes,
    )
