"""An expression table with what is known of its samples and genes."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from genesel.core.wording import amount

Names = NDArray[np.str_]


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    values: NDArray[np.float64]  # samples by genes, C order; NaN is missing, nothing is infinite
    genes: Names  # unique
    samples: Names
    classes: Names | None = None  # None only where the caller asked for no labels
    descriptions: Names | None = None  # of the genes
    groups: Names | None = None  # samples with one name belong together
    split: Names | None = None  # "train" or "test"
    counts: bool = False  # raw read counts, which need normalising for depth
    notes: tuple[str, ...] = ()  # sentences for the user: what was left out and why, and caveats

    @property
    def X(self) -> NDArray[np.float64]:
        """The values, under scikit-learn's name for them."""
        return self.values

    @property
    def y(self) -> Names | None:
        """The classes, under scikit-learn's name for them."""
        return self.classes


def by_position(kind: str, count: int) -> Names:
    """Names for what has none: gene_1, gene_2 and so on."""
    return np.array([f"{kind}_{position}" for position in range(1, count + 1)], dtype=str)


def made_unique(names: list[str]) -> list[str]:
    """The first of a repeated name keeps it; the next are TP53#2, TP53#3 and so on."""
    taken = set(names)
    if len(taken) == len(names):
        return names
    copies: Counter[str] = Counter()
    unique = []
    for name in names:
        copies[name] += 1
        while copies[name] > 1 and f"{name}#{copies[name]}" in taken:
            copies[name] += 1
        unique.append(name if copies[name] == 1 else f"{name}#{copies[name]}")
    return unique


def subset(data: Dataset, samples: NDArray[np.bool_], genes: NDArray[np.bool_]) -> Dataset:
    if samples.all() and genes.all():
        return data
    kept = {"genes": genes, "descriptions": genes}
    kept |= dict.fromkeys(["samples", "classes", "groups", "split"], samples)
    arrays = {key: getattr(data, key) for key in kept}
    names = {key: array[kept[key]] for key, array in arrays.items() if array is not None}
    return replace(data, values=data.values[np.ix_(samples, genes)], **names)


def noted(data: Dataset, *notes: str) -> Dataset:
    return replace(data, notes=data.notes + notes)


def describe(dataset: Dataset) -> str:
    """One line on what was read."""
    n_samples, n_genes = dataset.values.shape
    line = f"{dataset.name}: {amount(n_samples, 'sample')}, {amount(n_genes, 'gene')}"
    if dataset.classes is not None:
        sizes = sorted(Counter(filter(None, dataset.classes.tolist())).items())
        listed = ", ".join(f"{name} {size}" for name, size in sizes)
        line += f", {amount(len(sizes), 'class')} ({listed})" if sizes else ""
    counts = ["The values are raw counts, to be normalised for depth."] if dataset.counts else []
    return " ".join([f"{line}.", *counts, *dataset.notes])
