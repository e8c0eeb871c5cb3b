"""Single-cell studies for the benchmarks: real ones from .npz files, and simulated ones."""

from pathlib import Path

import anndata
import h5py
import numpy as np
import pandas as pd
from scipy import sparse

N_GENES, N_TYPES, N_DONORS, COUNTS = 20_000, 40, 8, 1000
URN = 2**18  # a type's transcripts, from which its cells draw
BLOCK = 20_000


def real(path: Path) -> anndata.AnnData:
    """The file holds a CSR matrix's parts, `genes`, `classes` and perhaps `donor`."""
    file = np.load(path)
    parts = file["data"].astype(np.float32), file["indices"], file["indptr"]
    cells = anndata.AnnData(sparse.csr_matrix(parts, shape=file["shape"]))
    cells.var_names = file["genes"]
    for column, key in (("type", "classes"), ("donor", "donor")):
        if key in file:
            cells.obs[column] = pd.Categorical(file[key])
    return cells


def simulate(path: Path, n_cells: int) -> Path:
    """Families of four related types, of unequal sizes, in random order. Donors differ too."""
    rng = np.random.default_rng(0)

    def raised(count: int, genes: int, log_fold: float) -> np.ndarray:
        return (rng.random((count, N_GENES)) < genes / N_GENES) * rng.exponential(
            log_fold, (count, N_GENES)
        ).clip(max=4)

    by_type = raised(N_TYPES // 4, 600, 1.2).repeat(4, axis=0) + raised(N_TYPES, 200, 1.2)
    logs = rng.normal(0, 1.8, N_GENES) + by_type[:, None] + rng.normal(0, 0.2, (N_DONORS, N_GENES))
    shares = np.exp(logs).reshape(-1, N_GENES).cumsum(axis=1)
    places = (np.arange(URN) + 0.5) / URN
    urns = np.array([np.searchsorted(row, places * row[-1]).astype(np.int16) for row in shares])
    sizes = np.geomspace(1, 30, N_TYPES)
    types = rng.choice(N_TYPES, n_cells, p=rng.permutation(sizes / sizes.sum()))
    donors = rng.integers(N_DONORS, size=n_cells)

    named = {"type": types, "donor": donors}
    obs = {
        key: pd.Categorical(codes).rename_categories(f"{key}_{{}}".format)
        for key, codes in named.items()
    }
    empty = anndata.AnnData(
        obs=pd.DataFrame(obs, index=[f"c{n}" for n in range(n_cells)]),
        var=pd.DataFrame(index=[f"g{n}" for n in range(N_GENES)]),
    )
    empty.write_h5ad(path)
    with h5py.File(path, "a") as file:
        for start in range(0, n_cells, BLOCK):
            block = _drawn(urns, (types * N_DONORS + donors)[start : start + BLOCK], rng)
            if start:
                anndata.io.sparse_dataset(file["X"]).append(block)
            else:
                anndata.io.write_elem(file, "X", block)
    return path


def _drawn(urns: np.ndarray, kinds: np.ndarray, rng: np.random.Generator) -> sparse.csr_matrix:
    order = np.argsort(kinds)  # an urn at a time stays in the processor's cache
    depths = (COUNTS * rng.lognormal(-0.06, 0.35, len(kinds))).astype(int)
    genes = urns[kinds[order].repeat(depths), rng.integers(URN, size=depths.sum(), dtype=np.int32)]
    keys = np.sort(order.astype(np.int32).repeat(depths) * N_GENES + genes)
    firsts = np.flatnonzero(np.r_[True, keys[1:] != keys[:-1]])
    counts, keys = np.diff(firsts, append=len(keys)).astype(np.float32), keys[firsts]
    starts = np.searchsorted(keys, np.arange(len(kinds) + 1) * N_GENES)
    return sparse.csr_matrix((counts, keys % N_GENES, starts), shape=(len(kinds), N_GENES))
