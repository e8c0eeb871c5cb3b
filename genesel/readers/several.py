"""Several tables as the cohorts of one study."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from genesel.core.errors import InputError
from genesel.core.matrix import dense
from genesel.core.scales import Scale
from genesel.core.study import Study, made_unique
from genesel.core.wording import amount, listing
from genesel.kernels.arrays import Ints
from genesel.readers.cleaning import repeats
from genesel.readers.files import printable, stem
from genesel.readers.labels.roles import Roles
from genesel.readers.names.genes import match_genes


def stacked(
    tables: list[tuple[Study, list[str]]], paths: list[Path], roles: Roles
) -> tuple[Study, list[str]]:
    """On the genes that all have, named as in the first. Each keeps its values as they are.

    Each table comes with the columns of its outcome, which need not be named alike.
    """
    if roles.vectors:
        raise InputError("With several tables, name the columns; arrays cannot be told apart.")
    columns = next((own for _, own in tables if own), [])
    parts = [_renamed(part, own, columns) for part, own in tables]
    cohorts, places = _cohort_names(paths), _shared_genes(parts)
    first, sizes = parts[0], [len(part.samples) for part in parts]
    notes = [
        f"{name}: {note}" for name, part in zip(cohorts, parts, strict=True) for note in part.notes
    ]
    notes = notes if max(sizes) > 1 else list(first.notes)
    n_shared, most = len(places[0]), max(len(part.genes) for part in parts)
    lost = f"; the largest has {most:,}" * (most > n_shared)
    notes.append(f"The {len(parts)} files share {amount(n_shared, 'gene')}{lost}.")
    samples = [sample for part in parts for sample in part.samples.tolist()]
    of_sample = np.repeat(cohorts, sizes)
    if repeated := repeats(samples):
        if roles.file:
            raise InputError(
                f"More than one table has a sample {listing(repeated, 3)}, so the label file cannot"
                " tell them apart. Rename them, or give each table a column with the outcome."
            )
        samples = [f"{cohort}:{sample}" for cohort, sample in zip(of_sample, samples, strict=True)]
        notes.append("The files share sample names, so each has its file's in front.")
    keys = dict.fromkeys(key for part in parts for key in part.sample_table)
    study = Study(
        " + ".join(part.name for part in parts),
        np.vstack([dense(part.values[:], own) for part, own in zip(parts, places, strict=True)]),
        first.genes[places[0]],
        np.array(samples),
        scale=_common_scale(parts),
        sample_table={
            key: np.concatenate(
                [part.sample_table.get(key, np.full(len(part.samples), "")) for part in parts]
            )
            for key in keys
        },
        gene_table={key: texts[places[0]] for key, texts in first.gene_table.items()},
        cohorts=of_sample if max(sizes) > 1 else None,
        notes=tuple(notes),
    )
    return study, columns


def _renamed(part: Study, own: list[str], columns: list[str]) -> Study:
    if not own and part.outcome is not None:
        raise InputError(f"{part.name}: name its outcome, as in --labels class.")
    names = dict(zip(own, columns, strict=False))
    rest = {key: texts for key, texts in part.sample_table.items() if key not in (*own, *columns)}
    return replace(part, sample_table=rest | {names[key]: part.sample_table[key] for key in own})


def _cohort_names(files: list[Path]) -> list[str]:
    """The shortest of the files' stems, folders and paths that tells them apart."""
    for path, count in Counter(file.resolve() for file in files).items():
        if count > 1 and path.exists():
            raise InputError(f"{path} is given twice.")
    choices = [
        list(map(stem, files)),
        [file.resolve().parent.name for file in files],
        made_unique(list(map(str, files))),
    ]
    return next(list(map(printable, names)) for names in choices if len(set(names)) == len(names))


def _shared_genes(parts: list[Study]) -> list[Ints]:
    """The places of the same genes in each part."""
    first = parts[0]
    places, shared = [np.arange(len(first.genes))], np.ones(len(first.genes), bool)
    for part in parts[1:]:
        symbols = first.gene_table.get("symbol"), part.gene_table.get("symbol")
        places.append(match_genes(first.genes, part.genes, *symbols))
        shared &= places[-1] >= 0
        if not shared.any():
            raise InputError(
                f"{part.name} ({listing(part.genes.tolist(), 3)}) has no gene in common with the"
                f" files before it ({listing(first.genes.tolist(), 3)}). --gene-names translates"
                " probes and other identifiers."
            )
    return [own[shared] for own in places]


def _common_scale(parts: list[Study]) -> Scale | None:
    """Logs beside other values get the one scale that asks for no transformation."""
    scales = {part.scale for part in parts}
    if "ct" in scales and len(scales) > 1:
        cycles = [part.name for part in parts if part.scale == "ct"]
        raise InputError(
            f"Only {listing(cycles)} holds qPCR cycles, in which lower means more. Pass --ct if all"
            " do; otherwise use one for `validate`."
        )
    if scales == {"counts", "linear"}:  # allowing for depth does no harm where it is even
        return "linear" if any((part.values[:] < 0).sum() for part in parts) else "counts"
    return scales.pop() if len(scales) == 1 else "log"
