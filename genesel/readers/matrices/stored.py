"""A matrix as a file or a library keeps it, and the way from there to a `Matrix`."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal

import numpy as np

from genesel.core.errors import InputError
from genesel.core.matrix import Matrix, evenly
from genesel.kernels.arrays import Floats, Ints
from genesel.readers.files import check_size, reading

MOST_CELLS, MOST_GENES = 5_000_000, 500_000
MOST_TRANSPOSED = 1_000_000_000  # non-zeros stored by gene, which take 4 bytes each in memory
_HELD = 2**24  # a sparse matrix with no more values than this is read at once
_SPAN = 2**22  # values that are read together
_GAP = 2**13  # values that are quicker to read than to skip


@dataclass(frozen=True)
class Stored:
    """Samples by genes. It holds no open file, so it can be sent to another process."""

    source: Path
    layout: Literal["dense", "csr", "csc"]
    shape: tuple[int, int]
    # Gives what can be sliced: the array, or by name its `data`, `indices` and `indptr`.
    opener: Callable[[], AbstractContextManager[Any]]

    @contextmanager
    def opened(self) -> Iterator[Any]:
        with reading(self.source, "a matrix"), self.opener() as arrays:
            yield arrays

    def probe(self) -> tuple[Floats, float]:
        """Some non-zero values from all over it, and about how many it has."""
        with self.opened() as arrays:
            stored = arrays if self.layout == "dense" else arrays["data"]
            width = self.shape[1] if self.layout == "dense" else 1
            step = 1 + 2**14 // max(width, 1)
            starts = step * evenly(-(-len(stored) // step), 8)
            some = np.concatenate([[], *(np.ravel(stored[at : at + step]) for at in starts)])
            share = np.count_nonzero(some) / max(len(some), 1)
            return some[(some != 0) & ~np.isnan(some)], share * len(stored) * width

    def matrix(self) -> Matrix:
        """A small one in memory, and of a large one a view that gives sparse rows."""
        n_samples, n_genes = self.shape
        if self.layout == "dense":
            if n_samples * n_genes > 2 * _HELD and 4 * self.probe()[1] < n_samples * n_genes:
                return _DenseRows(self)
            check_size(self.source, *self.shape)
            with self.opened() as array:
                return np.ascontiguousarray(array[:], dtype=np.float64)
        if self.layout == "csc":
            return _by_sample(self).matrix()
        rows = _SparseRows(self, _offsets(self, n_samples))
        if rows.offsets[-1] > _HELD:
            return rows
        whole = rows.unchecked(slice(None))
        if np.isfinite(whole.data).all():
            return whole
        check_size(self.source, *self.shape)
        return whole.toarray()  # only a dense matrix may have gaps


def check_shape(source: Path, n_samples: int, n_genes: int) -> None:
    if n_samples > MOST_CELLS or n_genes > MOST_GENES:
        raise InputError(
            f"{source}: {n_samples:,} x {n_genes:,} is past the limit of {MOST_CELLS:,} samples or"
            f" cells and {MOST_GENES:,} genes. Of 10x's output, take the filtered matrix."
        )


def in_memory(source: Path, matrix: Any) -> Stored:
    """An array, or any of SciPy's sparse matrices. It is not changed."""
    if not hasattr(matrix, "tocsr"):
        array = np.asarray(matrix)
        return Stored(source, "dense", array.shape, partial(nullcontext, array))
    check_shape(source, *matrix.shape)
    matrix = matrix if matrix.format == "csc" else matrix.tocsr()
    parts = {"data": matrix.data, "indices": matrix.indices, "indptr": matrix.indptr}
    return Stored(source, matrix.format, matrix.shape, partial(nullcontext, parts))


def in_hdf5(source: Path, node: Any, layout: Any, shape: Any) -> Stored:
    """A data set, or a group with the parts of a sparse matrix."""
    values = node if layout == "dense" else node["data"]
    # The cache spares unpacking a chunk twice, but would make a plain file read whole chunks.
    cache = 2**26 if values.compression else 0
    opener = partial(_hdf5_node, source.resolve(), node.name, cache)
    return Stored(source, layout, (int(shape[0]), int(shape[1])), opener)


@contextmanager
def _hdf5_node(path: Path, key: str, cache: int) -> Iterator[Any]:
    import h5py

    with h5py.File(path, rdcc_nbytes=cache) as file:
        yield file[key]


@dataclass(frozen=True, eq=False)
class _SparseRows:
    stored: Stored
    offsets: Ints

    @property
    def shape(self) -> tuple[int, ...]:
        return self.stored.shape

    def __getitem__(self, rows: Any, /) -> Any:
        return _without_gaps(self.stored.source, self.unchecked(rows))

    def unchecked(self, rows: Any) -> Any:
        from scipy.sparse import csr_array

        starts, ends = self.offsets[:-1][rows], self.offsets[1:][rows]
        offsets = np.append(0, np.cumsum(ends - starts))
        values, columns = np.empty(offsets[-1]), np.empty(offsets[-1], np.int32)
        with self.stored.opened() as arrays:
            parts = [(arrays["data"], values), (arrays["indices"], columns)]
            for first, last in _spans(starts, ends):
                low, high = starts[first], ends[last - 1]
                place = slice(offsets[first], offsets[last])
                wanted: Any = slice(None)
                if high - low > place.stop - place.start:
                    edges = np.column_stack([starts[first:last], ends[first:last]]).ravel()
                    wanted = np.repeat(np.arange(len(edges) - 1) % 2 == 0, np.diff(edges))
                for part, out in parts:
                    out[place] = part[low:high][wanted]
            shape = len(starts), self.shape[1]
            narrow = offsets.astype(np.int32) if offsets[-1] < 2**31 else offsets
            block = csr_array((values, columns, narrow), shape)
            block.check_format()
        block.sum_duplicates()
        return block


@dataclass(frozen=True, eq=False)
class _DenseRows:
    """For a large matrix that is mostly zeros, yet was stored with them."""

    stored: Stored

    @property
    def shape(self) -> tuple[int, ...]:
        return self.stored.shape

    def __getitem__(self, rows: Any, /) -> Any:
        from scipy.sparse import csr_array, vstack

        wanted, width = np.arange(self.shape[0])[rows], self.shape[1]
        blocks = [csr_array((0, width))]
        with self.stored.opened() as array:
            for first, last in _spans(wanted * width, (wanted + 1) * width):
                some = wanted[first:last]
                blocks.append(csr_array(array[some[0] : some[-1] + 1][some - some[0]]))
        return _without_gaps(self.stored.source, vstack(blocks, "csr", np.float64))


def _spans(starts: Ints, ends: Ints) -> Iterator[tuple[int, int]]:
    """Ranges of rows that lie near enough to each other to be read in one go."""
    gaps = starts[1:] - ends[:-1]
    apart = (gaps < 0) | (gaps > _GAP) | (np.diff(starts // _SPAN) > 0)
    return pairwise([0, *(np.flatnonzero(apart) + 1).tolist(), len(starts)] if len(starts) else [])


def _without_gaps(source: Path, block: Any) -> Any:
    if not np.isfinite(block.data).all():
        raise InputError(f"{source}: a large sparse matrix may not hold NaN or infinite values.")
    return block


def _offsets(stored: Stored, count: int) -> Ints:
    with stored.opened() as arrays:
        offsets = np.asarray(arrays["indptr"][:], np.int64)
        ordered = len(offsets) == count + 1 and (np.diff(offsets, prepend=0) >= 0).all()
        if not ordered or offsets[-1] > len(arrays["data"]):
            raise ValueError("its parts do not fit its shape.")
    return offsets


def _by_sample(stored: Stored) -> Stored:
    """Turn a matrix that is stored gene by gene, in two passes and in the narrowest types."""
    n_samples, n_genes = stored.shape
    turned = Stored(stored.source, "csr", (n_genes, n_samples), stored.opener)
    genes = _SparseRows(turned, _offsets(stored, n_genes))
    if genes.offsets[-1] > MOST_TRANSPOSED:
        raise InputError(
            f"{stored.source}: more than {MOST_TRANSPOSED:,} values that are stored gene by gene"
            " (CSC). Save the matrix cell by cell (CSR), which is read without a limit."
        )
    cuts = np.flatnonzero(np.diff(genes.offsets[:-1] // _HELD)) + 1
    blocks = [slice(*ends) for ends in pairwise([0, *cuts.tolist(), n_genes])]
    sizes = np.zeros(n_samples, np.int64)
    for rows in blocks:
        sizes += np.bincount(genes.unchecked(rows).indices, minlength=n_samples)
    offsets = np.append(0, np.cumsum(sizes))
    values = np.empty(offsets[-1], np.uint16)
    columns = np.empty(offsets[-1], np.min_scalar_type(n_genes))
    free = offsets[:-1].copy()
    for rows in blocks:
        block = genes.unchecked(rows).tocsc()
        sizes = np.diff(block.indptr)
        places = np.repeat(free - block.indptr[:-1], sizes) + np.arange(block.nnz)
        values = _wide_enough(values, block.data)
        values[places], columns[places] = block.data, block.indices + rows.start
        free += sizes
    parts = {"data": values, "indices": columns, "indptr": offsets}
    return Stored(stored.source, "csr", stored.shape, partial(nullcontext, parts))


def _wide_enough(store: np.ndarray, values: Floats) -> np.ndarray:
    with np.errstate(invalid="ignore", over="ignore"):
        for kind in (store.dtype, np.promote_types(store.dtype, np.float32)):
            if np.array_equal(values.astype(kind), values):
                return store.astype(kind, copy=False)
    return store.astype(np.float64, copy=False)
