"""Golub's table with all 7,070 probes, which may not be redistributed and so is downloaded."""

import logging
import os
from collections import Counter
from dataclasses import replace
from pathlib import Path
from string import ascii_uppercase

import numpy as np
import platformdirs

from genesel.core.errors import InputError
from genesel.core.study import Study
from genesel.datasets.bundled import load_bundled
from genesel.datasets.catalogue import CATALOGUE
from genesel.readers.cleaning import without_controls
from genesel.readers.formats.choice import read_table
from genesel.readers.table import Request

URL = (
    "https://raw.githubusercontent.com/qinghanmeng/GSE22255/"
    "f1b057bf2a6816dcc9f13419678e2d160ab47395/rankgene-1.1/data/all-aml.txt"
)
SHA256 = "988e1159540c3799af42fc2646b954ba08ef62d6a53f18b4aeb293c2c15dcf54"

log = logging.getLogger(__name__)


def load_leukemia_full() -> Study:
    """With the classes, split and order of samples of the bundled `leukemia`."""
    bundled = load_bundled("leukemia")
    request = Request(samples_in="columns")
    full = without_controls(read_table(_fetch(), request).data, request)
    values = full.values[[full.samples.tolist().index(name) for name in bundled.samples]]
    return replace(
        bundled,
        name="leukemia_full",
        values=values,
        genes=np.array(_accessions(full.genes.tolist(), values, bundled)),
        gene_table=full.gene_table,
        notes=CATALOGUE["leukemia_full"].notes,
    )


def _fetch() -> Path:
    folder = Path(os.environ.get("GENESEL_DATA") or platformdirs.user_cache_dir("genesel"))
    path = folder.expanduser() / "all-aml.txt"
    import pooch

    if path.is_file():
        # pooch would overwrite it, but it may be the user's own.
        if pooch.file_hash(str(path)) != SHA256:
            raise InputError(f"{path}: not the expected file (SHA-256 {SHA256}). Move it away.")
        return path
    log.info("Downloading leukemia_full (2.5 MB) to %s.", path)
    pooch.get_logger().setLevel(logging.WARNING)
    try:
        download = pooch.HTTPDownloader(timeout=15)
        pooch.retrieve(URL, f"sha256:{SHA256}", path.name, path.parent, downloader=download)
    except (OSError, ValueError) as error:
        cause = "its hash is wrong" if type(error) is ValueError else type(error).__name__
        raise InputError(
            f"leukemia_full could not be downloaded ({cause}). Fetch {URL} elsewhere and save it as"
            f" {path}. GENESEL_DATA sets that folder."
        ) from error
    return path


def _accessions(probes: list[str], values: np.ndarray, bundled: Study) -> list[str]:
    """Name the probes as `leukemia` does, so that one gene list serves both.

    Several probes can share an accession, so a bundled gene is recognised by its values, which are
    these floored at 1. Any other probe gets its accession if that is free, or keeps its own name.
    """
    accessions = [probe.partition("_")[0] for probe in probes]
    genes = zip(bundled.genes.tolist(), bundled.values[:].T, strict=True)
    known = {(gene.rstrip(ascii_uppercase), column.tobytes()): gene for gene, column in genes}
    uses = Counter(accessions + bundled.genes.tolist())
    return [
        known.pop((accession, column.tobytes()), accession if uses[accession] == 1 else probe)
        for probe, accession, column in zip(
            probes, accessions, np.maximum(values, 1).T, strict=True
        )
    ]
