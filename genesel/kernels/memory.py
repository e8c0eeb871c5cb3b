"""Arrays that start on a cache line, where vectors load and store fastest."""

import numpy as np
from numpy.typing import NDArray

from genesel.kernels.jit import kernel

_LINE = 64  # bytes


def aligned(shape: tuple[int, ...], dtype: type) -> NDArray:
    """Zeros."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    memory = np.zeros(size + _LINE, np.uint8)
    return memory[-memory.ctypes.data % _LINE :][:size].view(dtype).reshape(shape)


@kernel
def aligned_words(count: int) -> NDArray[np.int64]:
    """For kernels, and not cleared."""
    memory = np.empty(count + _LINE // 8, np.int64)
    return memory[-np.int64(memory.ctypes.data) % _LINE // 8 :][:count]
