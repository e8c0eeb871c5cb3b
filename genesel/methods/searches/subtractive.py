"""Knuth's subtractive generator, as .NET's System.Random has it when given a seed."""

import numpy as np

from genesel.kernels.arrays import Floats, Ints
from genesel.kernels.jit import kernel

_MODULUS = 2**31 - 1
_GOLDEN = 161803398
_LONG_LAG = 55
_SHORT_LAG = 34  # Knuth has 24; .NET differs


class Subtractive:
    def __init__(self, seed: int) -> None:
        state = np.zeros(_LONG_LAG, np.int64)
        state[-1] = previous = _GOLDEN - seed % _GOLDEN  # so that .NET's 32 bits never overflow
        current = 1
        for i in range(1, _LONG_LAG):
            state[21 * i % _LONG_LAG - 1] = current
            previous, current = current, (previous - current) % _MODULUS
        for i in list(range(_LONG_LAG)) * 4:
            state[i] = (state[i] - state[(i + 31) % _LONG_LAG]) % _MODULUS
        self._last = state

    def random(self, size: int) -> Floats:
        """The next results of NextDouble."""
        numbers = np.concatenate([self._last, np.empty(size, np.int64)])
        _continue(numbers)
        self._last = numbers[-_LONG_LAG:]
        return numbers[_LONG_LAG:] * (1 / _MODULUS)


@kernel
def _continue(numbers: Ints) -> None:
    for i in range(_LONG_LAG, len(numbers)):
        numbers[i] = (numbers[i - _LONG_LAG] - numbers[i - _SHORT_LAG]) % _MODULUS
